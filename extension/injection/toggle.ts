import * as vscode from 'vscode'
import { describeMode, describeNotConnected } from '../../core/injection/describe.ts'
import type { Skill } from '../../core/library/skill.ts'
import { t } from '../../core/messages.ts'
import { Refusal } from '../../core/refusal.ts'
import { changeSelection, type SelectionChange } from '../../core/selection/change-selection.ts'
import { INJECTION_MODES } from '../../core/selection/selection.ts'
import type { Context } from '../shell/context.ts'
import { answerTo, connectOffer, showWarning } from '../shell/notify.ts'
import { requireTrust } from '../shell/workspace.ts'
import { injectionOf } from './state.ts'

/** An empty change is a retry: the write has a running plugin look everything up again. */
export async function applyChange(context: Context, change: SelectionChange): Promise<void> {
  await changeSelection(context.desk, change)
  await Promise.all([context.model.refresh('selection'), injectionOf(context).retry()])
  if (change.add?.length && !context.model.isConnected) showWarning(describeNotConnected(), connectOffer())
}

/** A skill that is selected already is left alone, since choosing it again would approve text that nobody has read. */
export async function setInjected(context: Context, skills: Skill[], isInjected: boolean): Promise<void> {
  const injection = injectionOf(context)
  await injection.refresh()
  if (!isInjected) return applyChange(context, { remove: skills.flatMap(({ path }) => injection.skillAt(path)?.name ?? []) })
  const added = skills.filter(({ path }) => !injection.skillAt(path))
  added.forEach(requireTrust)
  // Such a file would count as a user skill, and be injected everywhere as whoever last wrote it left it.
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
  const { label } = await answerTo(
    vscode.window.showQuickPick(rows, { placeHolder: t('When does DSH get the injected skills?') }),
  )
  await applyChange(context, { mode: label })
}
