import type { FrameLocator, Page } from 'playwright-core'
import { measure, ms, summarize, type Table } from '../../support/bench.ts'
import { openLibrary } from '../../support/editor/library.ts'

const QUERIES = ['pdf', 'review code', 'test', 'deploy docker', '数据', 'git commit', 'slides', 'api', 'security', 'excel chart']

/** From the input event to the frames that show the first answer and the one from the whole index, timed inside the page. */
function timeSearch(library: FrameLocator, query: string): Promise<{ first: number; full: number }> {
  return library.getByRole('searchbox').evaluate((box: HTMLInputElement, text) => new Promise((resolve) => {
    const start = performance.now()
    let first: number | undefined
    window.addEventListener('message', ({ data }) => {
      if (data.type !== 'matches' || data.query !== text) return
      requestAnimationFrame(() => {
        first ??= performance.now() - start
        if (!data.isRough) resolve({ first, full: performance.now() - start })
      })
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

export async function measureLibraryPanel(page: Page): Promise<Table['rows'][number]> {
  const start = performance.now()
  const library = await openLibrary(page)
  const open = performance.now() - start
  const cold = await timeSearch(library, 'create slides')
  await library.locator('.cost-row').first().waitFor()
  const searches: number[] = []
  for (const query of QUERIES) searches.push((await timeSearch(library, query)).full)
  await library.getByRole('searchbox').fill('')
  const choose = await measure(async () => {
    await library.getByRole('listbox').press('ArrowRight')
    const name = await library.locator('.ticket[aria-selected="true"] .ticket-name').textContent()
    await library.getByRole('heading', { name: name!, exact: true }).waitFor()
  }, { runs: 8 })
  return {
    'Palette to tickets': ms(open),
    'First search, first results': ms(cold.first),
    'First search, with bodies': ms(cold.full),
    'Search, median': ms(summarize(searches).median),
    'Key to details, median': ms(choose.median),
    'Scroll frame, p95': ms(summarize(await timeScrolling(library)).p95),
    'Tickets in the page': await library.locator('.ticket').count(),
  }
}
