import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { Refusal } from '../../core/base/refusal.ts'
import { sessionDestination } from '../../core/features/review/index.ts'
import { approveCode, describeCode } from '../../core/features/tool-skills/index.ts'
import { type Candidate, requirePending } from '../../core/library/candidate.ts'
import { isSameCode } from '../../core/library/skills/skill-code.ts'
import { requireSkill } from '../../core/library/skills/skill.ts'
import { canKeepForSession } from '../commands/actions.ts'
import { offerUndo } from '../commands/changes.ts'
import type { Context } from '../commands/context.ts'
import type { Subject } from '../commands/subject.ts'
import { orCancel, showInfo } from '../dialogs/notifications.ts'
import { plainMessage } from '../dialogs/plain-text.ts'
import { chooseFolder, requireTrust, workspaceFolders } from '../editor/workspace.ts'
import { acceptAll } from '../review/accept.ts'
import { isPrivateFirst } from '../review/private-first.ts'
import { type Inspected, type Inspections, readInspected } from './inspection.ts'

interface Choice extends vscode.MessageItem {
  shelf?: 'session' | 'project'
}

function ask(name: string, inspected: Inspected[], choices: Choice[]): Promise<Choice> {
  const warning = t(
    'It will run with DSH’s rights, outside the agent’s sandbox: it can read and change your files, use the network and start programs.',
  )
  const detail = [warning, ...inspected.map(({ code }) => describeCode(code).join('\n'))].join('\n\n')
  return orCancel(
    vscode.window.showWarningMessage<Choice>(
      plainMessage(t('Approve this exact code of {0}?', name)),
      { modal: true, detail: plainMessage(detail) },
      ...choices,
    ),
  )
}

async function approveCandidate(context: Context, candidate: Candidate, inspected: Inspected[]): Promise<void> {
  const usual: Choice[] = [{ title: t('Approve') }]
  const session: Choice[] = canKeepForSession(candidate) ? [{ title: t('Approve for Session'), shelf: 'session' }] : []
  const project: Choice[] = workspaceFolders().length > 0 ? [{ title: t('Approve for Project'), shelf: 'project' }] : []
  const { shelf } = await ask(candidate.name, inspected, [
    ...(isPrivateFirst(candidate) ? [...session, ...usual] : [...usual, ...session]),
    ...project,
  ])
  const destination = shelf === 'session' ? sessionDestination(candidate) : shelf && { shelf, cwd: await chooseFolder() }
  await acceptAll(context, [candidate], () => ({ destination, approveCode: inspected.map(({ code }) => code.hashes) }))
}

/** Shows the code, asks, and approves the very bytes that were shown. */
export async function approve(context: Context, inspections: Inspections, subject: Subject, origin: unknown): Promise<void> {
  const { desk } = context
  const candidate = subject.candidateId === undefined ? undefined : requirePending(desk, subject.candidateId)
  if (subject.path !== undefined) requireTrust(requireSkill(desk, subject.path))
  const inspected = readInspected(context, subject)
  const { name, code, approved } = inspected[0]!
  if (!candidate && isSameCode(approved, code.hashes))
    throw new Refusal('settled', t('The code of {0} is already approved.', name))
  const seen = inspections.compareWithShown(subject, inspected, origin)
  await inspections.show(subject, inspected)
  // Do not ask yet: the dialog would hide code that the person has had no chance to read.
  if (seen === 'unseen') {
    const approveButton = { title: t('Approve Code…'), command: 'skillDesk.approveTool', arguments: [subject] }
    return showInfo(t('Read the code of {0}, then approve it.', name), approveButton)
  }
  if (seen === 'changed') throw new Refusal('changed', t('The code of {0} changed after it was shown. Inspect it again.', name))
  if (candidate) return approveCandidate(context, candidate, inspected)
  await ask(name, inspected, [{ title: t('Approve') }])
  const entry = await approveCode(desk, subject.path!, code.hashes)
  offerUndo(t('Approved the code of {0}.', name), [entry])
}
