import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { deleteSkill } from '../../core/features/shelves/index.ts'
import type { Purged } from '../../core/features/upkeep/index.ts'
import { requireCandidate } from '../../core/library/candidate.ts'
import { readSelection } from '../../core/library/selection/selection.ts'
import { rootOfSkill } from '../../core/library/skills/locate.ts'
import { skillAt } from '../../core/library/skills/skill.ts'
import type { Context } from '../commands/context.ts'
import { type Subject, subjectOf } from '../commands/subject.ts'
import { ago, joinFacts, kindLabel } from '../dialogs/labels.ts'
import { pickOne } from '../dialogs/long-list.ts'
import { confirm, orCancel, showWarning } from '../dialogs/notifications.ts'
import { plainMessage } from '../dialogs/plain-text.ts'
import { DOCUMENT_SCHEME } from '../editor/documents.ts'
import { closeTabs, urisOf } from '../editor/tabs.ts'
import { relocateEach } from '../shelves/move.ts'
import { showResult } from '../transfer/progress.ts'

/** Erases a skill's history or a candidate, after a confirmation. Deleted skills and settled candidates can be picked too. */
export async function purge(context: Context, argument: unknown): Promise<void> {
  const subject = subjectOf(context, argument) ?? (await chooseSubject(context))
  const { name, unreached } = await (subject.path === undefined
    ? eraseCandidate(context, subject.candidateId)
    : eraseSkill(context, subject.path))
  // Any of our read-only documents may still show what was erased.
  await closeTabs((tab) => urisOf(tab).some(({ scheme }) => scheme === DOCUMENT_SCHEME))
  await context.model.refresh()
  const summary = t('Purged {0}. DSH’s own session logs are not touched, so if it held a secret, replace that secret.', name)
  showResult(context, summary, unreached)
}

async function eraseCandidate({ desk, worker }: Context, id: string): Promise<Purged & { name: string }> {
  const { name } = requireCandidate(desk, id)
  const detail = t('This erases the candidate, its other revisions and their saved turns. It cannot be undone.')
  if (!(await confirm(t('Purge {0}?', name), detail, t('Purge')))) throw new vscode.CancellationError()
  return { ...(await worker.run('purgeCandidate', id)), name }
}

async function eraseSkill(context: Context, path: string): Promise<Purged & { name: string }> {
  const { desk } = context
  const skill = skillAt(path, rootOfSkill(desk, path))
  const name = skill?.name ?? (await context.worker.run('deletedSkills', undefined)).get(path) ?? path
  const [withFiles, pastOnly] = [t('Delete and Purge'), t('Purge History Only')]
  const detail = t('This erases the skill’s versions, candidates, saved turns and uses. It cannot be undone.')
  const choices = skill ? [pastOnly, withFiles] : [t('Purge')]
  const question = plainMessage(t('Purge {0}?', name))
  const choice = await orCancel(vscode.window.showWarningMessage(question, { modal: true, detail }, ...choices))
  if (choice === withFiles) await relocateEach(context, [skill!], () => deleteSkill(desk, path))
  const isInjected = (): boolean => readSelection(desk).skills.some((each) => each.path === path)
  const wasInjected = isInjected()
  const purged = await context.worker.run('purgeSkill', path)
  if (choice === pastOnly && wasInjected && !isInjected()) {
    const openButton = { title: t('Open File'), command: 'skillDesk.open', arguments: [{ path }] }
    showWarning(
      t('{0} is no longer injected, because the text that you approved was erased. Read it, then inject it again.', name),
      openButton,
    )
  }
  const kept = choice === pastOnly ? [t('The skill itself is still at {0}.', path)] : []
  return { ...purged, name, unreached: [...purged.unreached, ...kept] }
}

async function chooseSubject({ model, worker }: Context): Promise<Subject> {
  const deleted = await worker.run('deletedSkills', undefined)
  const candidates = [...(await worker.run('unacceptedCandidates', undefined)), ...model.pending].reverse()
  const choices = [
    ...[...deleted].map(([path, name]) => ({ name, description: joinFacts(t('deleted'), path), subject: { path } })),
    ...candidates.map(({ id, name, kind, createdAt }) => ({
      name,
      description: joinFacts(t('candidate'), kindLabel(kind), ago(createdAt)),
      subject: { candidateId: id },
    })),
    ...model.skills.map(({ path, name }) => ({ name, description: path, subject: { path } })),
  ]
  return (await pickOne(choices, { placeholder: t('What should be erased from the history?') })).subject
}
