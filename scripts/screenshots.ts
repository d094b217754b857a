// Takes the pictures in docs/images from the packaged extension in a real editor.
import { dirname, join } from 'node:path'
import type { Page, ViewportSize } from 'playwright-core'
import { type EditorOptions, startEditor } from '../test/support/editor/editor.ts'
import { openLibrary, speaking, ticket } from '../test/support/editor/library.ts'
import { codeLens, openSideBar, statusItem, treeItem, webview } from '../test/support/editor/workbench.ts'
import { cliJson } from '../test/support/cli.ts'
import { baseAt, draftOf, propose } from '../test/support/desk.ts'
import { createHome, skillText, type TestHome, writeFile, writeSkill } from '../test/support/home.ts'
import { runChecked } from '../test/support/process.ts'
import { projectPath } from '../test/support/project.ts'
import { createDemoHome } from '../test/support/demo/demo-home.ts'
import { addSuspect, addTrial } from '../test/support/demo/evidence.ts'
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
  await webview(page).getByText('Listed first.').first().waitFor()
}

async function trial(page: Page): Promise<void> {
  await review(page)
  await webview(page).getByText('Show runs').click()
  await codeLens(page, 'Compare the Two Runs').first().waitFor()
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

/** A home in which an update of three files waits for review. */
async function createHomeWithFiles(): Promise<TestHome> {
  const home = createHome()
  const [name, description] = ['backup-database', 'Back up the database before a migration.']
  const step = '1. Run `scripts/backup.sh <database>`.'
  const path = writeSkill(home.userRoot, name, { description, body: step })
  writeFile(join(dirname(path), 'scripts/backup.sh'), '#!/bin/sh\npg_dump "$1" > "$1.sql"\n')
  const text = skillText(name, { description, body: `${step}\n2. Test it: see \`references/restore.md\`.` })
  const resources = [
    { path: 'scripts/backup.sh', content: '#!/bin/sh\npg_dump "$1" | gzip > "$1.sql.gz"\n' },
    { path: 'references/restore.md', content: 'Restore into an empty database, and count the rows.\n' },
  ]
  const skills = [{ name, text, resources, target: baseAt(path) }]
  await cliJson(home, ['connect'])
  await propose(home, draftOf(name, { kind: 'update', reason: 'The last backup filled the disk.', skills }))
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
await addSuspect(home)
await addTrial(home)
await shoot('trial', PAPER, SMALL, trial)
await shoot('outcomes', PAPER, LARGE, library('check-orders'))
await shoot('review-light', PAPER, SMALL, review)
await shoot('review-dark', INK, SMALL, review)
await shoot('review-files', PAPER, SMALL, reviewFiles, { home: await createHomeWithFiles() })
await shoot('library-empty', PAPER, SMALL, library(undefined), { home: createHome() })
await shoot('library-narrow', INK, NARROW, library('refresh-sample-data'))
await addHistory(home)
await shoot('library-light', PAPER, LARGE, library('safe-migration'))
await shoot('library-dark', INK, LARGE, library(undefined))
await shoot('library-zh', PAPER, LARGE, library('safe-migration', 'Skill Desk: 打开技能库'), { beforeLoad: speaking('zh-cn') })
