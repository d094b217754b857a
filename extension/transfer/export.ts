import { homedir } from 'node:os'
import { join } from 'node:path'
import * as vscode from 'vscode'
import { requireSkill, type Skill } from '../../core/library/skill.ts'
import { t } from '../../core/messages.ts'
import { Refusal } from '../../core/refusal.ts'
import { folderNameFor } from '../../core/shelves/placement.ts'
import { exportTo } from '../../core/transfer/export-skills.ts'
import type { Context } from '../shell/context.ts'
import { answerTo } from '../shell/notify.ts'
import { plainLabel } from '../shell/plain-text.ts'
import { subjectsOf } from '../shell/subject.ts'
import { showOutcome, withTransferProgress } from './progress.ts'

async function chooseSkills(context: Context, args: unknown[]): Promise<Skill[]> {
  // The view's own menu passes an empty place where no row has the focus.
  const named = subjectsOf(context, args[0] ? args : []).flatMap(({ path }) => path ?? [])
  if (args[0] && named.length > 0) return named.map((path) => requireSkill(context.desk, path))
  const items = context.model.skills
    .filter(({ root }) => root.source !== 'bundled')
    .map((skill) => ({
      label: plainLabel(skill.name),
      description: plainLabel(skill.description),
      picked: named.includes(skill.path),
      skill,
    }))
  if (items.length === 0) throw new Refusal('not-found', t('There is no skill to export.'))
  const options = { placeHolder: t('Export which skills?'), canPickMany: true, matchOnDescription: true } as const
  const chosen = await answerTo(vscode.window.showQuickPick(items, options))
  return chosen.map(({ skill }) => skill)
}

export async function exportSkills(context: Context, args: unknown[]): Promise<void> {
  const skills = await chooseSkills(context, args)
  if (skills.length === 0) return
  const defaultUri = vscode.Uri.file(join(homedir(), `${skills.length === 1 ? folderNameFor(skills[0]!.name) : 'skills'}.zip`))
  const { fsPath } = await answerTo(
    vscode.window.showSaveDialog({ defaultUri, filters: { Zip: ['zip'] }, saveLabel: t('Export') }),
  )
  // The dialog has already asked about replacing a file.
  const { leftOut, withSecrets } = await withTransferProgress(t('Exporting skills'), (options) =>
    exportTo(fsPath, skills, { ...options, overwrite: true }),
  )
  showOutcome(context, t('Exported to {0}.', fsPath), [
    ...withSecrets.map((path) => t('{0} seems to hold a secret. Look before you share the archive.', path)),
    ...leftOut.map(({ path, message }) => t('{0} was left out: {1}', path, message)),
  ])
}
