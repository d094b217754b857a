import { basename } from 'node:path'
import type { FrameLocator, Locator, Page } from 'playwright-core'
import { waitFor } from '../wait.ts'

type Text = string | RegExp

/** Skill Desk's status bar item. It appears once the extension is active. */
export function statusItem(page: Page): Locator {
  return page.locator('.statusbar-item[id^="skill-desk.dsh-skill-desk"]').first()
}

export async function openSideBar(page: Page): Promise<void> {
  const tab = page.locator('.activitybar').getByRole('tab', { name: 'Skill Desk' })
  if (await tab.getAttribute('aria-selected') !== 'true') await tab.click()
}

export function treeItem(page: Page, name: Text): Locator {
  return page.locator('.sidebar').getByRole('treeitem', { name })
}

export function codeLens(page: Page, title: Text): Locator {
  return page.locator('.codelens-decoration a', { hasText: title })
}

/** A closed quick pick keeps its rows, and the next one reuses them for other items: a click must not wait on one of those. */
export function quickPickRow(page: Page, text: Text): Locator {
  return page.locator('.quick-input-list .monaco-list-row:visible', { hasText: text })
}

export function quickInput(page: Page): Locator {
  return page.locator('.quick-input-box input')
}

export function toast(page: Page, text: Text): Locator {
  return page.locator('.notification-toast', { hasText: text })
}

export function dialogButton(page: Page, name: Text): Locator {
  return page.locator('.monaco-dialog-box').getByRole('button', { name })
}

export function webview(page: Page): FrameLocator {
  return page.frameLocator('iframe.webview.ready').frameLocator('#active-frame')
}

/** Runs a command from the palette by its visible title, such as "Skill Desk: Open Library". */
export async function runCommand(page: Page, title: string): Promise<void> {
  await pickFromQuickOpen(page, `>${title}`, title)
}

export async function openFile(page: Page, path: string): Promise<void> {
  await pickFromQuickOpen(page, path, basename(path))
  await page.locator('.tab.active', { hasText: basename(path) }).waitFor()
}

/** A tab that is still opening or closing takes the focus, which shuts the list at any moment before the click. */
async function pickFromQuickOpen(page: Page, typed: string, row: string): Promise<void> {
  await waitFor(`"${row}" in the palette`, async () => {
    await page.keyboard.press('F1')
    await quickInput(page).fill(typed, { timeout: 5000 })
    // The rows from before the typing have no highlight, and are about to be reused for other items.
    await quickPickRow(page, row).filter({ has: page.locator('.highlight') }).first().click({ timeout: 10_000, noWaitAfter: true })
    return true
  })
}

/** The labels of the tree's rows, from the top. */
export function treeLabels(page: Page): Promise<string[]> {
  return page.locator('.sidebar .customview-tree').getByRole('treeitem').evaluateAll((rows) => rows.map((row) => row.ariaLabel?.trim() ?? ''))
}
