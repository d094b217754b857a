import { pathToFileURL } from 'node:url'
import type { BrowserContextOptions, Page } from 'playwright-core'
import type { TestHome } from '../home.ts'
import { packagedVsix } from '../packaged.ts'
import { launchBrowser } from './browser.ts'
import { type CodeServer, type CodeServerOptions, startCodeServer } from './code-server.ts'

export interface EditorOptions extends Partial<CodeServerOptions> {
  home: TestHome
  /** A folder or a `.code-workspace` file; `null` opens nothing. The default is the home's workspace. */
  open?: string | null
  /** Playwright's options, such as `viewport` and `reducedMotion`. */
  browser?: BrowserContextOptions
  /** Runs before the workbench loads, and may add to its address. */
  beforeLoad?: (page: Page, address: URL) => Promise<void>
}

export interface Editor {
  page: Page
  server: CodeServer
  stop(): Promise<void>
}

function workbenchAddress(server: CodeServer, open: string | null): URL {
  const address = new URL(server.url)
  if (open === null) address.searchParams.set('ew', 'true')
  else address.searchParams.set(open.endsWith('.code-workspace') ? 'workspace' : 'folder', open)
  return address
}

/** How the workbench at `address` names a path on its server. */
export function remoteAddress(address: URL, path: string): string {
  return `vscode-remote://${address.host}${pathToFileURL(path).pathname}`
}

/** Opens a real VS Code workbench in Chromium, by default with the packaged extension installed. */
export async function startEditor(options: EditorOptions): Promise<Editor> {
  const { home, open = home.workspace, extensions = [await packagedVsix()] } = options
  const server = await startCodeServer({ ...options, extensions, env: { ...home.env, ...options.env } })
  const browser = await launchBrowser()
  const stop = async (): Promise<void> => {
    await browser.close()
    await server.process.stop('SIGKILL')
  }
  try {
    const page = await browser.newPage({ viewport: { width: 1400, height: 850 }, ...options.browser })
    page.setDefaultTimeout(60_000)
    const address = workbenchAddress(server, open)
    await options.beforeLoad?.(page, address)
    await page.goto(address.href)
    await page.locator('.monaco-workbench .statusbar').waitFor({ timeout: 120_000 })
    return { page, server, stop }
  } catch (error) {
    await stop()
    throw error
  }
}
