// Takes the pictures in docs/images from the packaged extension in a real editor.
import { dirname, join } from 'node:path'
import type { Page, ViewportSize } from 'playwright-core'
import { type EditorOptions, startEditor } from '../test/support/editor/editor.ts'
import { openLibrary, speaking, ticket } from '../test/support/editor/library.ts'
import { codeLens, openSideBar, statusItem, treeItem, webview } from '../test/support/editor/workbench.ts'
import { cliJson } from '../test/support/cli.ts'
import { createHome, type TestHome, writeFile, writeSkill } from '../test/support/home.ts'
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

async function reviewFiles(page: Page): Promise<void> {
  await openSideBar(page)
  const row = treeItem(page, /^backup-database · update/)
  await row.locator('.monaco-tl-twistie').click()
  await row.click()
  await page.locator('.view-line', { hasText: 'gzip' }).last().waitFor()
  await webview(page).getByText('backup.sh').waitFor()
  await treeItem(page, /^backup\.sh|^scripts\/backup\.sh/).waitFor()
  // These labels would show the temporary home's path.
  await page.addStyleTag({ content: '.multiDiffEntry .label-description { visibility: hidden }' })
}

/** A home in which the second import of a skill waits for review. */
async function createHomeWithFiles(): Promise<TestHome> {
  const home = createHome()
  const source = join(home.workspace, 'team-skills')
  const importWith = async (body: string, files: Record<string, string>): Promise<string> => {
    const path = writeSkill(source, 'backup-database', { description: 'Back up the database before a migration.', body })
    for (const [name, content] of Object.entries(files)) writeFile(join(dirname(path), name), content)
    await cliJson(home, ['import', source])
    return (await cliJson<{ id: string }[]>(home, ['list']))[0]!.id
  }
  await cliJson(home, ['connect'])
  const step = '1. Run `scripts/backup.sh <database>`.'
  await cliJson(home, ['accept', await importWith(step, { 'scripts/backup.sh': '#!/bin/sh\npg_dump "$1" > "$1.sql"\n' })])
  await importWith(`${step}\n2. Test it: see \`references/restore.md\`.`, {
    'scripts/backup.sh': '#!/bin/sh\npg_dump "$1" | gzip > "$1.sql.gz"\n',
    'references/restore.md': 'Restore into an empty database, and count the rows.\n',
  })
  return home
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
await shoot('review-files', PAPER, SMALL, reviewFiles, { home: await createHomeWithFiles() })
await shoot('library-empty', PAPER, SMALL, library(undefined), { home: createHome() })
await shoot('library-narrow', INK, NARROW, library('refresh-sample-data'))
await addHistory(home)
await shoot('library-light', PAPER, LARGE, library('safe-migration'))
await shoot('library-dark', INK, LARGE, library(undefined))
await shoot('library-zh', PAPER, LARGE, library('safe-migration', 'Skill Desk: 打开技能库'), { beforeLoad: speaking('zh-cn') })
