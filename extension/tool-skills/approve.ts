import * as vscode from 'vscode'
import { requireSkill } from '../../core/library/skill.ts'
import { isSameCode } from '../../core/library/skill-code.ts'
import { t } from '../../core/messages.ts'
import { Refusal } from '../../core/refusal.ts'
import { type Candidate, requirePending } from '../../core/review/candidate.ts'
import { sessionDestination } from '../../core/review/plan.ts'
import { approveCode } from '../../core/tool-skills/approval.ts'
import { describeCode } from '../../core/tool-skills/code-report.ts'
import { acceptAll } from '../review/accept.ts'
import { isPrivateFirst } from '../review/private-first.ts'
import { offerUndo } from '../shell/changes.ts'
import type { Context } from '../shell/context.ts'
import { answerTo, showInfo } from '../shell/notify.ts'
import { plainMessage } from '../shell/plain-text.ts'
import type { Subject } from '../shell/subject.ts'
import { chooseFolder, requireTrust, workspaceFolders } from '../shell/workspace.ts'
import { type Inspected, type Inspections, readInspected } from './inspection.ts'

interface Choice extends vscode.MessageItem {
  shelf?: 'session' | 'project'
}

function ask(name: string, inspected: Inspected[], choices: Choice[]): Promise<Choice> {
  const warning = t(
    'It will run with DSH’s rights, outside the agent’s sandbox: it can read and change your files, use the network and start programs.',
  )
  const detail = [warning, ...inspected.map(({ code }) => describeCode(code).join('\n'))].join('\n\n')
  return answerTo(
    vscode.window.showWarningMessage<Choice>(
      plainMessage(t('Approve this exact code of {0}?', name)),
      { modal: true, detail: plainMessage(detail) },
      ...choices,
    ),
  )
}

async function approveCandidate(context: Context, candidate: Candidate, inspected: Inspected[]): Promise<void> {
  const usual: Choice[] = [{ title: t('Approve') }]
  const hasSession = candidate.evidence.length > 0 && candidate.kind !== 'promote'
  const session: Choice[] = hasSession ? [{ title: t('Approve for Session'), shelf: 'session' }] : []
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
  // The question would cover code that the person has had no chance to read.
  if (seen === 'unseen') {
    const offer = { title: t('Approve Code…'), command: 'skillDesk.approveTool', arguments: [subject] }
    return showInfo(t('Read the code of {0}, then approve it.', name), offer)
  }
  if (seen === 'changed') throw new Refusal('changed', t('The code of {0} changed after it was shown. Inspect it again.', name))
  if (candidate) return approveCandidate(context, candidate, inspected)
  await ask(name, inspected, [{ title: t('Approve') }])
  const entry = await approveCode(desk, subject.path!, code.hashes)
  offerUndo(t('Approved the code of {0}.', name), [entry])
}
