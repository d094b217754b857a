import { setTimeout as sleep } from 'node:timers/promises'
import type { Page } from 'playwright-core'
import { summarize } from '../../support/bench.ts'
import { draftOf, propose } from '../../support/desk.ts'
import { codeLens, treeItem, webview } from '../../support/editor/workbench.ts'
import type { TestHome } from '../../support/home.ts'
import { waitFor } from '../../support/wait.ts'

const CANDIDATES = 20
const ACCEPTS = 5
/** Drafts come seconds apart, and VS Code holds back a tree change that follows another within 200 ms. */
const PAUSE_MS = 450

/** Runs in the page, and notes when each row of a tree and each active tab is first drawn, and the time of the latest click. */
export function noteDrawing(): void {
  const drawnAt: Record<string, number> = {}
  Object.assign(window, { drawnAt })
  window.addEventListener('mouseup', () => (drawnAt.click = Date.now()), true)
  new MutationObserver(() => {
    for (const label of document.querySelectorAll('.sidebar .customview-tree .label-name, .tab.active .label-name')) {
      drawnAt[label.textContent] ??= Date.now()
    }
  }).observe(document, { childList: true, subtree: true, characterData: true })
}

export function drawnAt(page: Page, label: string): Promise<number> {
  return waitFor(label, () => page.evaluate((key) => (window as unknown as { drawnAt: Record<string, number> }).drawnAt[key], label))
}

/** From a candidate's write to its row, at p95. */
export async function timeArrivals(page: Page, home: TestHome): Promise<number> {
  const delays: number[] = []
  for (let count = 0; count < CANDIDATES; count++) {
    const { name } = await propose(home, draftOf(`draft-${count}`))
    const writtenAt = Date.now()
    await sleep(PAUSE_MS)
    delays.push(await drawnAt(page, name) - writtenAt)
  }
  return summarize(delays).p95
}

export async function openFirstCandidate(page: Page): Promise<void> {
  await treeItem(page, /^draft-0/).click()
  await codeLens(page, 'Diff').waitFor()
  await webview(page).getByText('Competes with').waitFor()
  await webview(page).getByText('Looking…').waitFor({ state: 'detached' })
}

/** From the click on Accept to the next candidate's tab, as a median. */
export async function timeAccepts(page: Page): Promise<number> {
  const delays: number[] = []
  for (let count = 1; count <= ACCEPTS; count++) {
    await codeLens(page, /^Accept$/).click()
    delays.push(await drawnAt(page, `draft-${count} (new)`) - await drawnAt(page, 'click'))
    await sleep(1000)
  }
  return summarize(delays).median
}
