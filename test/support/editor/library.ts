import type { FrameLocator, Locator, Page } from 'playwright-core'
import { quickInput, quickPickRow, runCommand, statusItem, webview } from './workbench.ts'

/** Opens the Library and returns its page once the cards have arrived. */
export async function openLibrary(page: Page, title = 'Skill Desk: Open Library'): Promise<FrameLocator> {
  await statusItem(page).waitFor()
  await runCommand(page, title)
  const library = webview(page)
  await library.locator('.ticket, .notice h2').first().waitFor()
  return library
}

export function ticket(library: FrameLocator, name: string): Locator {
  return library.locator(`[role="option"][aria-label^=${JSON.stringify(`${name},`)}]`)
}

export async function chooseTheme(page: Page, name: string): Promise<void> {
  await page.locator('.statusbar').click({ position: { x: 600, y: 8 } })
  await runCommand(page, 'Preferences: Color Theme')
  await page.getByPlaceholder('Select Color Theme').waitFor()
  await quickInput(page).fill(name)
  await quickPickRow(page, name).first().click()
}

/**
 * An editor's `beforeLoad` that makes it speak `language` to extensions, by the global that a language pack sets.
 * VS Code's own menus stay English, since their translations come only with the pack.
 */
export function speaking(language: string): (page: Page) => Promise<void> {
  return async (page) => {
    await page.addInitScript((value) => Object.assign(globalThis, { _VSCODE_NLS_LANGUAGE: value }), language)
  }
}
