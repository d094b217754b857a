import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import type { SubjectName } from '../../core/features/evidence/index.ts'
import {
  type EvolutionKind,
  findSessionId,
  requestCasesForCandidate,
  requestDraft,
  requestEvolution,
  requestImprovement,
  requestRevision,
} from '../../core/features/learning/index.ts'
import { type Candidate, requirePending } from '../../core/library/candidate.ts'
import { requireSkill, type Skill } from '../../core/library/skills/skill.ts'
import { listSessionItems } from '../commands/choose-session.ts'
import type { Context } from '../commands/context.ts'
import { shelfLabel } from '../dialogs/labels.ts'
import { pickMany } from '../dialogs/long-list.ts'
import { orCancel } from '../dialogs/notifications.ts'
import { plainLabel } from '../dialogs/plain-text.ts'
import { saveIfEdited } from '../editor/tabs.ts'
import { requireTrust } from '../editor/workspace.ts'
import { saveSubject } from '../evidence/subject.ts'
import { saveEdits } from '../review/on-screen.ts'

export async function revise(context: Context, { id }: Candidate): Promise<void> {
  const candidate = requirePending(context.desk, id)
  const instruction = await orCancel(
    vscode.window.showInputBox({
      title: plainLabel(t('Revise {0}', candidate.name)),
      prompt: t('The model rewrites the text that is on screen. That text is kept as an earlier revision.'),
      placeHolder: t('What should change?'),
      ignoreFocusOut: true,
    }),
  )
  await saveEdits(context, candidate)
  await requestRevision(context.desk, id, instruction)
}

export async function repair(context: Context, skill: Skill): Promise<void> {
  requireTrust(skill)
  await saveIfEdited(skill.path)
  await requestImprovement(context.desk, 'repair', skill.path)
}

export async function writeCases(context: Context, name: SubjectName): Promise<void> {
  await saveSubject(context, name)
  if (name.candidateId !== undefined) return void (await requestCasesForCandidate(context.desk, name.candidateId))
  requireTrust(requireSkill(context.desk, name.path))
  await requestImprovement(context.desk, 'cases', name.path)
}

export async function draft(context: Context, [row, selection]: unknown[]): Promise<void> {
  // The view's title menu passes the focused row and the selection, although the person clicked neither. Ignore them.
  const clicked = selection === undefined ? (row as { sessionId?: string } | undefined)?.sessionId : undefined
  const sessionId = clicked ?? (await chooseSessionToDraft(context))
  const prompt = t('What should the skill keep? Leave this empty to let the model decide.')
  const hint = await orCancel(vscode.window.showInputBox({ prompt, ignoreFocusOut: true }))
  await requestDraft(context.desk, sessionId, undefined, hint)
}

async function chooseSessionToDraft(context: Context): Promise<string> {
  const known = listSessionItems(context)
  const other = { label: t('Another session…'), sessionId: undefined, alwaysShow: true }
  const options = { placeHolder: t('Draft a skill from which session’s last task?'), matchOnDescription: true }
  const { sessionId } = known.length ? await orCancel(vscode.window.showQuickPick([...known, other], options)) : other
  const inputOptions = { prompt: t('The id of a DSH session, live or recorded.'), ignoreFocusOut: true }
  return sessionId ?? findSessionId(context.desk, await orCancel(vscode.window.showInputBox(inputOptions)))
}

export async function evolve(context: Context, kind: EvolutionKind, chosen: [Skill, ...Skill[]]): Promise<void> {
  const needsPartners = (kind === 'merge' || kind === 'compose') && chosen.length === 1
  const skills = needsPartners ? [...chosen, ...(await choosePartners(context, chosen[0]))] : chosen
  skills.forEach(requireTrust)
  const instruction = await orCancel(
    vscode.window.showInputBox({
      title: plainLabel(skills.map(({ name }) => name).join(', ')),
      prompt: describeEvolution(kind),
      placeHolder: t('Anything that the model should know (optional)'),
      ignoreFocusOut: true,
    }),
  )
  for (const { path } of skills) await saveIfEdited(path)
  await requestEvolution(
    context.desk,
    kind,
    skills.map(({ path }) => path),
    instruction,
  )
}

function choosePartners({ model }: Context, first: Skill): Promise<Skill[]> {
  const others = model.skills.filter(({ path, error }) => path !== first.path && !error && !model.records.get(path)?.disabledFrom)
  return pickMany(others, {
    placeholder: t('Which skills go with {0}?', first.name),
    rowOf: ({ name, root, description }) => ({
      label: plainLabel(name),
      description: plainLabel(shelfLabel(root)),
      detail: plainLabel(description),
    }),
  })
}

function describeEvolution(kind: EvolutionKind): string {
  switch (kind) {
    case 'merge':
      return t('The model drafts one skill to take the place of these.')
    case 'split':
      return t('The model drafts several skills to take the place of this one.')
    case 'replace':
      return t('The model drafts a better skill to take its place.')
    case 'compose':
      return t('The model drafts a skill that uses these together. They stay as they are.')
  }
}
