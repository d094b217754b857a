import type { FrameLocator } from 'playwright-core'
import { LIBRARY_SIZES, measure, ms, summarize, type Table, timeOnce, withCorpus } from '../support/bench.ts'
import { writeCorpusSkills } from '../support/corpus.ts'
import { startEditor } from '../support/editor/editor.ts'
import { openLibrary } from '../support/editor/library.ts'
import { openSideBar, treeItem } from '../support/editor/workbench.ts'
import { createHome } from '../support/home.ts'

const TITLE = 'The Library panel'
const QUERIES = ['pdf', 'review code', 'test', 'deploy docker', '数据', 'git commit', 'slides', 'api', 'security', 'excel chart']

/** From the input event to the frame that shows the answer, timed inside the page. */
function timeSearch(library: FrameLocator, query: string): Promise<number> {
  return library.getByRole('searchbox').evaluate((box: HTMLInputElement, text) => new Promise<number>((resolve) => {
    const start = performance.now()
    window.addEventListener('message', ({ data }) => {
      if (data.type === 'matches' && data.query === text && !data.namesOnly) requestAnimationFrame(() => resolve(performance.now() - start))
    })
    box.value = text
    box.dispatchEvent(new InputEvent('input'))
  }), query)
}

/** The length of each frame of a fast scroll, a row of tickets a frame. */
function timeScrolling(library: FrameLocator): Promise<number[]> {
  return library.getByRole('listbox').evaluate(async (grid) => {
    const frames: number[] = []
    let previous = await new Promise<number>(requestAnimationFrame)
    while (frames.length < 120) {
      grid.scrollTop += 112
      const now = await new Promise<number>(requestAnimationFrame)
      frames.push(now - previous)
      previous = now
    }
    return frames
  })
}

async function measureSize(size: number): Promise<Table['rows'][number]> {
  const home = createHome()
  const [first] = writeCorpusSkills(home.userRoot, size).map(({ name }) => name).sort()
  const { page, stop } = await startEditor({ home })
  try {
    await openSideBar(page)
    await treeItem(page, first).first().waitFor()
    let library!: FrameLocator
    const open = await timeOnce(async () => { library = await openLibrary(page) })
    const firstSearch = await timeSearch(library, 'skill')
    const searches: number[] = []
    for (const query of QUERIES) searches.push(await timeSearch(library, query))
    await library.getByRole('searchbox').fill('')
    const choose = await measure(async () => {
      await library.getByRole('listbox').press('ArrowRight')
      const name = await library.locator('.ticket[aria-selected="true"] .ticket-name').textContent()
      await library.getByRole('heading', { name: name!, exact: true }).waitFor()
    }, { runs: 8 })
    return {
      'Skills': size,
      'Palette to tickets': ms(open),
      'First full search': ms(firstSearch),
      'Search, median': ms(summarize(searches).median),
      'Key to details, median': ms(choose.median),
      'Scroll frame, p95': ms(summarize(await timeScrolling(library)).p95),
      'Tickets in the page': await library.locator('.ticket').count(),
    }
  } finally {
    await stop()
  }
}

export default withCorpus(TITLE, async () => {
  const rows: Table['rows'] = []
  for (const size of LIBRARY_SIZES) rows.push(await measureSize(size))
  const note = 'In code-server and headless Chromium without a GPU. The first search waits for an index that no process has built before. '
    + 'Opening and choosing include Playwright’s own round trips.'
  return [{ title: TITLE, rows, note }]
})
