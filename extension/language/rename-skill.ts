import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { Refusal } from '../../core/base/refusal.ts'
import { renameSkill } from '../../core/features/shelves/index.ts'
import { requireSkill } from '../../core/library/skills/skill.ts'
import { faultOfName, properName, requireSkillName } from '../../core/text/front-matter/skill-name.ts'
import { followChanges, namesOf, offerUndo } from '../commands/changes.ts'
import type { Context } from '../commands/context.ts'
import { skillsFrom } from '../commands/subject.ts'
import { orCancel } from '../dialogs/notifications.ts'
import { plainLabel, plainMessage } from '../dialogs/plain-text.ts'
import { saveIfEdited } from '../editor/tabs.ts'
import { workspaceFolders } from '../editor/workspace.ts'

export async function askAndRename(context: Context, args: unknown[]): Promise<void> {
  const [skill] = await skillsFrom(context, args)
  if (skill.root.source === 'custom')
    throw new Refusal('invalid', t('{0} is not on a shelf. Use Rename Symbol on its name.', skill.name))
  const name = await orCancel(
    vscode.window.showInputBox({
      title: t('Rename Skill'),
      prompt: t('Its folder is renamed too. Its history and selection stay.'),
      value: properName(skill.name, undefined),
      validateInput: (typed) => plainLabel(plainMessage(faultOfName(typed.trim()) ?? '')),
    }),
  )
  await renameAndFollow(context, skill.path, name.trim())
}

/** Renames a skill through the journal, and moves the tabs of its files along. */
export async function renameAndFollow(context: Context, path: string, name: string): Promise<void> {
  requireSkillName(name)
  const { folder, name: oldName } = requireSkill(context.desk, path)
  await saveIfEdited(folder ?? path)
  const entry = await renameSkill(context.desk, path, name, { cwds: workspaceFolders() })
  await followChanges(context, [entry])
  const others = entry.skills.slice(1).map((skill) => ({ subject: skill.name }))
  const renamed = oldName === name ? t('Renamed its folder to {0}.', name) : t('Renamed {0} to {1}.', oldName, name)
  offerUndo(others.length > 0 ? `${renamed} ${t('Updated {0} for the new name.', namesOf(others))}` : renamed, [entry])
}
