import { homedir } from 'node:os'
import { join } from 'node:path'
import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { Refusal } from '../../core/base/refusal.ts'
import { folderNameFor } from '../../core/library/changes/placement.ts'
import { requireSkill, type Skill } from '../../core/library/skills/skill.ts'
import type { Context } from '../commands/context.ts'
import { subjectsOf } from '../commands/subject.ts'
import { isLong, pickMany } from '../dialogs/long-list.ts'
import { askingAboutSecrets, orCancel } from '../dialogs/notifications.ts'
import { withProgress } from '../dialogs/progress.ts'
import { pathOf } from '../editor/path-of.ts'
import { showResult } from './progress.ts'

async function chooseSkills(context: Context, args: unknown[]): Promise<Skill[]> {
  // The view's title menu passes an empty argument if no row has the focus.
  const named = subjectsOf(context, args[0] ? args : []).flatMap(({ path }) => path ?? [])
  if (args[0] && named.length > 0) return named.map((path) => requireSkill(context.desk, path))
  const skills = context.model.skills.filter(({ root }) => root.source !== 'bundled')
  if (skills.length === 0) throw new Refusal('not-found', t('There is no skill to export.'))
  if (isLong(skills) && (await wantsAll(skills))) return skills
  return pickMany(
    skills,
    { placeholder: t('Export which skills?') },
    skills.filter(({ path }) => named.includes(path)),
  )
}

/** Offers to export all skills, because the select-all checkbox misses the rows that are cut from a long list. */
async function wantsAll(skills: Skill[]): Promise<boolean> {
  const all = t('All {0} Skills', skills.length)
  return (
    (await orCancel(vscode.window.showQuickPick([all, t('Choose Some…')], { placeHolder: t('Export which skills?') }))) === all
  )
}

export async function exportSkills(context: Context, args: unknown[]): Promise<void> {
  const skills = await chooseSkills(context, args)
  if (skills.length === 0) return
  const defaultUri = vscode.Uri.file(join(homedir(), `${skills.length === 1 ? folderNameFor(skills[0]!.name) : 'skills'}.zip`))
  const target = await orCancel(vscode.window.showSaveDialog({ defaultUri, filters: { Zip: ['zip'] }, saveLabel: t('Export') }))
  const archive = pathOf(target)
  const { leftOut, withSecrets } = await askingAboutSecrets(t('Export Anyway'), (allowSecrets) =>
    withProgress(t('Exporting skills'), (options) =>
      context.worker.run('export', { archive, paths: skills.map(({ path }) => path), allowSecrets }, options),
    ),
  )
  showResult(context, t('Exported to {0}.', archive), [
    ...withSecrets.map((path) => t('{0} seems to hold a secret. Look before you share the archive.', path)),
    ...leftOut.map(({ path, message }) => t('{0} was left out: {1}', path, message)),
  ])
}
