import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import type { Page } from 'playwright-core'
import { LIBRARY_SIZES, megabytes, ms, summarize, type Table, withCorpus } from '../support/bench.ts'
import { writeCorpusSkills } from '../support/corpus.ts'
import { draftOf, propose } from '../support/desk.ts'
import { startEditor } from '../support/editor/editor.ts'
import { codeLens, treeItem, webview } from '../support/editor/workbench.ts'
import { createHome } from '../support/home.ts'
import { projectPath } from '../support/project.ts'
import { waitFor } from '../support/wait.ts'

const TITLE = 'The extension, packaged, in a real editor'
const CANDIDATES = 20
/** Drafts come seconds apart, and VS Code holds back a tree change that follows another within 200 ms. */
const PAUSE_MS = 600

type Report = Record<'at' | 'startedAt' | 'activationMs' | 'stallMs' | 'rssBefore' | 'rss', number>

/** Runs in the page, and notes when each row of a tree is first drawn. */
function noteRows(): void {
  const drawnAt: Record<string, number> = {}
  Object.assign(window, { drawnAt })
  new MutationObserver(() => {
    for (const label of document.querySelectorAll('.sidebar .customview-tree .label-name')) drawnAt[label.textContent] ??= Date.now()
  }).observe(document, { childList: true, subtree: true, characterData: true })
}

function drawnAt(page: Page, label: string): Promise<number> {
  return waitFor(`the row ${label}`, () => page.evaluate((key) => (window as unknown as { drawnAt: Record<string, number> }).drawnAt[key], label))
}

async function measureEditor(size: number): Promise<Table['rows'][number]> {
  const home = createHome()
  const [firstName] = writeCorpusSkills(home.userRoot, size).map(({ name }) => name).sort()
  const reportPath = join(home.dir, 'probe.json')
  const report = (since: number): Promise<Report> => waitFor('the probe', () => {
    const latest = JSON.parse(readFileSync(reportPath, 'utf8')) as Report
    return latest.at > since && latest
  })
  const { page, stop } = await startEditor({
    home,
    env: { EDITOR_PROBE_REPORT: reportPath },
    async beforeLoad(page, address) {
      const probe = `vscode-remote://${address.host}${pathToFileURL(projectPath('test/bench/editor-probe')).pathname}`
      address.searchParams.set('payload', JSON.stringify([['extensionDevelopmentPath', probe]]))
      await page.addInitScript(noteRows)
    },
  })
  try {
    const filledAt = await drawnAt(page, firstName)
    const start = await report(filledAt + 500)
    await sleep(5000)
    const delays: number[] = []
    for (let count = 0; count < CANDIDATES; count++) {
      const { name } = await propose(home, draftOf(`draft-${count}`))
      const writtenAt = Date.now()
      await sleep(PAUSE_MS)
      delays.push(await drawnAt(page, name) - writtenAt)
    }
    await treeItem(page, /^draft-0/).click()
    await codeLens(page, 'Diff').waitFor()
    await webview(page).getByText('Competes with').waitFor()
    await webview(page).getByText('Looking…').waitFor({ state: 'detached' })
    const clickedAt = Date.now()
    await codeLens(page, /^Accept$/).click()
    await page.locator('.tab.active', { hasText: 'draft-1 (new)' }).waitFor()
    const acceptMs = Date.now() - clickedAt
    const end = await report(Date.now() + 1000)
    return {
      'Skills': size,
      'Activation': ms(start.activationMs),
      'Tree filled': ms(filledAt - start.startedAt - start.activationMs),
      'Longest block, filling': ms(start.stallMs),
      'Candidate to row, p95': ms(summarize(delays).p95),
      'Accept to next diff': ms(acceptMs),
      'Longest block, whole run': ms(end.stallMs),
      'Host memory, before': megabytes(start.rssBefore),
      'Host memory, peak': megabytes(end.rss),
    }
  } finally {
    await stop()
  }
}

export default withCorpus(TITLE, async () => {
  const rows = []
  for (const size of LIBRARY_SIZES) rows.push(await measureEditor(size))
  const note = 'Activation includes loading the code. "Tree filled" runs from then until the first skill is drawn, opening the side bar included. '
    + 'Blocks and memory are those of the whole extension host, with the built-in extensions. The search index is built during the run.'
  return [{ title: TITLE, rows, note }]
})
