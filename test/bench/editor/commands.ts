import { join } from 'node:path'
import type { Page } from 'playwright-core'
import { writeCorpusSkills } from '../../support/corpus.ts'
import { dialogButton, quickInput, quickPickRow, runCommand } from '../../support/editor/workbench.ts'
import { type TestHome, writeFile } from '../../support/home.ts'
import { waitFor } from '../../support/wait.ts'

export const IMPORTED = 1000

export interface Scene {
  page: Page
  home: TestHome
  /** The name of a skill. */
  name: string
}

/** A notification, as it is read out to a screen reader. VS Code shows no toast for one that follows others closely. */
const notice = (page: Page, text: string) => page.locator('.monaco-alert', { hasText: text })

async function pickAndLeave({ page, name }: Scene, command: string): Promise<void> {
  await runCommand(page, `Skill Desk: ${command}`)
  await quickPickRow(page, name).first().waitFor()
  await quickInput(page).pressSequentially(name.slice(0, 12))
  await quickPickRow(page, name).first().waitFor()
  await page.keyboard.press('Escape')
}

async function openDocument({ page }: Scene, command: string, text: RegExp): Promise<void> {
  await runCommand(page, `Skill Desk: ${command}`)
  await page.locator('.view-line', { hasText: text }).first().waitFor()
}

/** Gives the other agent's folder skills that the library does not have. */
export function writeSkillsToImport(home: TestHome, size: number): void {
  for (const { path, name, text } of writeCorpusSkills(join(home.userHome, '.claude/skills'), Math.min(size, IMPORTED))) {
    writeFile(path, text.replace(/^name:.*$/m, `name: other-${name}`))
  }
}

/** The commands whose work grows with the library, each from the palette to its result. */
export const COMMANDS: Record<string, (scene: Scene) => Promise<void>> = {
  'Search Skills': (scene) => pickAndLeave(scene, 'Search Skills'),
  'Choose Skills to Inject': (scene) => pickAndLeave(scene, 'Choose Skills to Inject'),
  'Open Skill': (scene) => pickAndLeave(scene, 'Open Skill'),
  'Preview What the Model Sees': (scene) => openDocument(scene, 'Preview What the Model Sees', /Total:/),
  'Doctor': (scene) => openDocument(scene, 'Doctor', /Not\sconnected/),
  async 'Review Library'({ page }) {
    await runCommand(page, 'Skill Desk: Review Library')
    await page.getByPlaceholder('Choose a finding').locator('visible=true').or(notice(page, 'No skill is broken')).waitFor({ state: 'attached' })
    await page.keyboard.press('Escape')
  },
  async 'Check Library'({ page }) {
    await runCommand(page, 'Skill Desk: Check Library')
    await notice(page, 'Skills checked').waitFor({ state: 'attached' })
  },
  async 'Export Skills'({ page, name }) {
    await runCommand(page, 'Skill Desk: Export Skills')
    const all = quickPickRow(page, /All \d+ Skills/)
    await all.or(quickPickRow(page, name)).first().waitFor()
    if (await all.isVisible()) {
      await all.click()
    } else {
      await page.locator('.quick-input-header').getByRole('checkbox').click()
      await page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click()
    }
    await waitFor('the save dialog', async () => (await quickInput(page).inputValue()).endsWith('.zip'))
    await page.keyboard.press('Enter')
    // Some real skills have lines that look like secrets.
    const anyway = dialogButton(page, 'Export Anyway')
    await anyway.or(notice(page, 'Exported to')).first().waitFor({ state: 'attached' })
    if (await anyway.isVisible()) await anyway.click()
    await notice(page, 'Exported to').waitFor({ state: 'attached' })
  },
  async 'Import Skills'({ page }) {
    await runCommand(page, 'Skill Desk: Import Skills')
    await quickPickRow(page, '.claude/skills').click()
    await page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click()
    await notice(page, 'waiting for review').waitFor({ state: 'attached' })
  },
}
