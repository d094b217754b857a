import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import {
  checkSessions,
  connect as connectHome,
  describeReport,
  disconnect as disconnectHome,
  findTakeOver,
  fixSessions,
  hasConnectRow,
  isCopyOutdated,
  offerTakeOver,
  profilesWithOwnCopy,
  takeOver,
  updateConnection,
  type Verdict,
} from '../../core/features/setup/index.ts'
import type { Context } from '../commands/context.ts'
import { connectButton, showInfo, showWarning } from '../dialogs/notifications.ts'
import { withProgress } from '../dialogs/progress.ts'
import type { DocumentKind } from '../editor/documents.ts'

export async function connect({ desk, extension }: Context): Promise<void> {
  const outcome = await connectHome(desk, extension.extensionPath)
  const message = {
    connected: t('Connected. Every DSH profile in {0} now loads the plugin.', desk.dshHome),
    updated: t('The plugin in {0} is updated. Restart any DSH that is running.', desk.dshHome),
    unchanged: t('DSH in {0} is already connected.', desk.dshHome),
  }[outcome]
  const offer = offerTakeOver(desk)
  if (!offer) return showInfo(message)
  const question = t('Take over the skills that skill-injector has selected ({0})?', offer.names.join(', '))
  showInfo(`${message} ${question}`, { title: t('Take Over'), command: 'skillDesk.takeOverInjector' })
}

export async function takeOverInjector({ desk }: Context): Promise<void> {
  const offer = findTakeOver(desk)
  if (!offer) return showInfo(t('skill-injector has no selection left to take over.'))
  await takeOver(desk, offer)
  const done = t(
    'Skill Desk now injects {0}. Remove skill-injector from DSH, or they are injected twice.',
    offer.names.join(', '),
  )
  if (offer.leftOut.length === 0) return showInfo(done)
  showWarning(`${done} ${t('Left out, as not a skill name or past the limit: {0}', offer.leftOut.join(', '))}`)
}

export function disconnect({ desk }: Context): void {
  const changed = disconnectHome(desk)
  const profiles = profilesWithOwnCopy(desk).join(', ')
  if (profiles) showWarning(t('These DSH profiles have a copy of their own, which "dsh plugin remove" takes out: {0}', profiles))
  else showInfo(changed ? t('Disconnected. Your skills, candidates and history are kept.') : t('DSH was not connected.'))
}

/** Keeps a connected DSH in step with an updated extension. A newer plugin, from another editor or the CLI, stays. */
export async function updateOlderPlugin(context: Context): Promise<void> {
  const { desk, extension, model } = context
  if (!isCopyOutdated(desk, extension.extensionPath) || !hasConnectRow(desk)) return
  await updateConnection(desk, extension.extensionPath)
  if (model.plugins.length > 0) showInfo(t('The plugin in {0} is updated. Restart any DSH that is running.', desk.dshHome))
}

export async function renderReport({ worker }: Context): Promise<string> {
  return `${describeReport(await worker.run('diagnose', undefined))}\n`
}

export async function doctor({ worker }: Context, report: DocumentKind<Record<string, string>>): Promise<void> {
  const sections = await withProgress(t('Checking the setup'), ({ signal }) => worker.run('diagnose', undefined, { signal }))
  report.refresh()
  await vscode.window.showTextDocument(report.uri(`${t('Skill Desk Doctor')}.txt`, {}))
  offerRemedy(sections.flatMap(({ verdicts }) => verdicts))
}

/** Warns about old sessions that DSH cannot open, because DSH's own error does not give the reason. */
export async function warnOfOldSessions({ desk }: Context): Promise<void> {
  offerRemedy(await checkSessions(desk))
}

export async function mendSessions({ desk }: Context): Promise<void> {
  const progress = { location: vscode.ProgressLocation.Window, title: t('Repairing sessions') }
  const verdicts = await vscode.window.withProgress(progress, () => fixSessions(desk))
  const show = verdicts.every(({ level }) => level === 'ok') ? showInfo : showWarning
  show(verdicts.flatMap(({ summary, advice = [] }) => [summary, advice].flat()).join(' '))
}

function offerRemedy(verdicts: Verdict[]): void {
  const buttons = {
    connect: connectButton(),
    'mend-sessions': { title: t('Repair Old Sessions'), command: 'skillDesk.mendSessions' },
  }
  const { summary = '', remedy } = verdicts.find((verdict) => verdict.remedy) ?? {}
  if (remedy) showWarning(summary, buttons[remedy])
}
