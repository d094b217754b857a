import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { Refusal } from '../../core/base/refusal.ts'
import { describeMode, describeNotConnected } from '../../core/features/offering/index.ts'
import { changeSelection, type SelectionChange } from '../../core/library/selection/change-selection.ts'
import { INJECTION_MODES } from '../../core/library/selection/selection.ts'
import type { Skill } from '../../core/library/skills/skill.ts'
import type { Context } from '../commands/context.ts'
import { connectButton, orCancel, showWarning } from '../dialogs/notifications.ts'
import { requireTrust, workspaceFolders } from '../editor/workspace.ts'
import { injectionOf } from './state.ts'

/** An empty change acts as a retry, because any write makes a running plugin resolve the selection again. */
export async function applyChange(context: Context, change: SelectionChange): Promise<void> {
  await changeSelection(context.desk, { ...change, cwds: workspaceFolders() })
  await Promise.all([context.model.refresh('selection'), injectionOf(context).retry()])
  if (change.add?.length && !context.model.isConnected) showWarning(describeNotConnected(), connectButton())
}

/** Skips skills that are already selected, because selecting one again would approve text that nobody has read. */
export async function setInjected(context: Context, skills: Skill[], isInjected: boolean): Promise<void> {
  const injection = injectionOf(context)
  await injection.refresh()
  if (!isInjected) return applyChange(context, { remove: skills.flatMap(({ path }) => injection.skillAt(path)?.name ?? []) })
  const added = skills.filter(({ path }) => !injection.skillAt(path))
  added.forEach(requireTrust)
  // A file outside the roots would count as a user skill, so any later edit to it would be injected everywhere unreviewed.
  const stray = added.find(({ root }) => root.source === 'custom')
  if (stray) throw new Refusal('invalid', t('{0} is not in a skill root. Import it first.', stray.name))
  await applyChange(context, { add: added.map(({ path }) => ({ path })) })
}

export async function chooseMode(context: Context): Promise<void> {
  const rows = INJECTION_MODES.map((mode) => ({
    label: mode,
    description: mode === context.model.selection.mode ? t('now') : undefined,
    detail: describeMode(mode),
  }))
  const { label } = await orCancel(
    vscode.window.showQuickPick(rows, { placeHolder: t('When does DSH get the injected skills?') }),
  )
  await applyChange(context, { mode: label })
}
