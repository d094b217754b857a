// Takes the pictures in docs/images from the packaged extension in a real editor.
import type { Page, ViewportSize } from 'playwright-core'
import { type EditorOptions, startEditor } from '../test/support/editor/editor.ts'
import { openLibrary, speaking, ticket } from '../test/support/editor/library.ts'
import { codeLens, openSideBar, statusItem, treeItem, webview } from '../test/support/editor/workbench.ts'
import { createHome } from '../test/support/home.ts'
import { runChecked } from '../test/support/process.ts'
import { projectPath } from '../test/support/project.ts'
import { createDemoHome } from '../test/support/demo/demo-home.ts'
import { addHistory } from '../test/support/demo/history.ts'

const PAPER = 'Skill Desk Paper'
const INK = 'Skill Desk Ink'
const SMALL = { width: 1280, height: 690 }
const LARGE = { width: 1440, height: 900 }
const NARROW = { width: 580, height: 900 }
/** Breadcrumbs and the title would show the temporary home's path. */
const SETTINGS = {
  'breadcrumbs.enabled': false,
  'window.title': 'Skill Desk',
  'editor.wordWrap': 'on',
  'editor.scrollBeyondLastLine': false,
}

type Pose = (page: Page) => Promise<void>

async function shoot(
  name: string,
  theme: string,
  viewport: ViewportSize,
  pose: Pose,
  more?: Partial<EditorOptions>,
): Promise<void> {
  const { page, stop } = await startEditor({
    home,
    settings: { ...SETTINGS, 'workbench.colorTheme': theme },
    browser: { viewport, deviceScaleFactor: 2, reducedMotion: 'reduce' },
    ...more,
  })
  try {
    await statusItem(page).waitFor()
    await pose(page)
    await page.mouse.move(0, 0)
    await page.screenshot({ path: projectPath('docs/images', `${name}.png`) })
    console.log(`docs/images/${name}.png`)
  } finally {
    await stop()
  }
}

async function review(page: Page): Promise<void> {
  await openSideBar(page)
  await treeItem(page, /^release-notes/)
    .first()
    .click()
  await page.locator('.monaco-diff-editor .line-insert').first().waitFor()
  await codeLens(page, 'Reject').first().waitFor()
  await webview(page).getByText('No other skill.').waitFor()
}

function library(chosen: string | undefined, title?: string): Pose {
  return async (page) => {
    await page.keyboard.press('ControlOrMeta+B')
    await (await openLibrary(page, title)).locator('.cost-row').first().waitFor()
    if (chosen === undefined) return
    await ticket(webview(page), chosen).click()
    await webview(page).locator('.lineage').waitFor()
  }
}

await runChecked(process.execPath, [projectPath('esbuild.mjs')], { cwd: projectPath() })
const home = await createDemoHome()
await shoot('review-light', PAPER, SMALL, review)
await shoot('review-dark', INK, SMALL, review)
await shoot('library-empty', PAPER, SMALL, library(undefined), { home: createHome() })
await shoot('library-narrow', INK, NARROW, library('refresh-sample-data'))
await addHistory(home)
await shoot('library-light', PAPER, LARGE, library('safe-migration'))
await shoot('library-dark', INK, LARGE, library(undefined))
await shoot('library-zh', PAPER, LARGE, library('safe-migration', 'Skill Desk: 打开技能库'), { beforeLoad: speaking('zh-cn') })
