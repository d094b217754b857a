import { dirname, join, relative } from 'node:path'
import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { Refusal } from '../../core/base/refusal.ts'
import { renameSkill } from '../../core/features/shelves/index.ts'
import { requireSkill } from '../../core/library/skills/skill.ts'
import { faultOfName, properName, requireSkillName } from '../../core/text/front-matter/skill-name.ts'
import { offerUndo } from '../commands/changes.ts'
import type { Context } from '../commands/context.ts'
import { skillsFrom } from '../commands/subject.ts'
import { orCancel } from '../dialogs/notifications.ts'
import { plainLabel, plainMessage } from '../dialogs/plain-text.ts'
import { pathOf } from '../editor/path-of.ts'
import { allTabs, closeTabs, isAt, saveIfEdited } from '../editor/tabs.ts'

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
  const isOwn = (uri: vscode.Uri): boolean => isAt(folder ?? path, uri)
  await saveIfEdited(folder ?? path)
  const entry = await renameSkill(context.desk, path, name)
  const newPath = entry.skills[0]!.path
  const tabs = (newPath === path ? [] : allTabs()).flatMap((tab) =>
    tab.input instanceof vscode.TabInputText && isOwn(tab.input.uri) ? { tab, file: pathOf(tab.input.uri) } : [],
  )
  // The tab in front is opened last, so that it stays in front.
  for (const { tab, file } of tabs.toSorted((a, b) => Number(a.tab.isActive) - Number(b.tab.isActive))) {
    const moved = folder === undefined ? newPath : join(dirname(newPath), relative(folder, file))
    await vscode.window.showTextDocument(vscode.Uri.file(moved), { viewColumn: tab.group.viewColumn, preview: false })
  }
  await closeTabs(({ input }) => input instanceof vscode.TabInputText && tabs.some(({ file }) => file === pathOf(input.uri)))
  offerUndo(oldName === name ? t('Renamed its folder to {0}.', name) : t('Renamed {0} to {1}.', oldName, name), [entry])
}
