import * as vscode from 'vscode'
import { removeRequest } from '../../core/activity/requests.ts'
import { type EvolutionKind, requestDraft, requestEvolution, requestRevision } from '../../core/drafting/ask.ts'
import type { Skill } from '../../core/library/skill.ts'
import { t } from '../../core/messages.ts'
import { type Candidate, requirePending } from '../../core/review/candidate.ts'
import { saveEdits } from '../review/on-screen.ts'
import type { Context } from '../shell/context.ts'
import { answerTo, showInfo } from '../shell/notify.ts'
import { plainLabel } from '../shell/plain-text.ts'
import { listSessionItems } from '../shell/sessions.ts'
import { candidatesFrom, skillsFrom } from '../shell/subject.ts'
import { shelfLabel } from '../shell/wording.ts'
import { requireTrust } from '../shell/workspace.ts'
import { followOutcomes } from './outcomes.ts'

const EVOLUTIONS: EvolutionKind[] = ['merge', 'split', 'replace', 'compose']

/** Only DSH calls a model: each of these leaves it a request, which shows under Pending. */
export function registerRequests(context: Context): void {
  const asking = (name: string, ask: (args: unknown[]) => Promise<unknown>): void =>
    context.command(name, async (...args) => {
      await ask(args)
      await context.model.refresh('requests', 'plugins')
      if (context.model.plugins.length === 0) {
        showInfo(t('The request is waiting for DSH. It starts as soon as a DSH with the plugin runs.'))
      }
    })
  asking('revise', async (args) => revise(context, (await candidatesFrom(context, args))[0]))
  asking('draft', async ([row, selection]) => {
    // The view's own menu passes the focused row and the selection, though the person pointed at neither.
    const clicked = selection === undefined ? (row as { sessionId?: string } | undefined)?.sessionId : undefined
    return requestDraft(context.desk, clicked ?? (await chooseSessionToDraft(context)))
  })
  for (const kind of EVOLUTIONS) {
    asking(kind, async (args) => evolve(context, kind, await skillsFrom(context, args, ({ error }) => !error)))
  }

  context.command('cancelRequest', async (row, rows) => {
    for (const { requestId } of (rows ?? [row]) as { requestId?: string }[]) {
      if (requestId !== undefined) removeRequest(context.desk, requestId)
    }
    await context.model.refresh('requests')
  })
  followOutcomes(context)
}

async function revise(context: Context, { id }: Candidate): Promise<void> {
  const candidate = requirePending(context.desk, id)
  const instruction = await answerTo(
    vscode.window.showInputBox({
      title: plainLabel(t('Revise {0}', candidate.name)),
      prompt: t('The model redrafts it from the text on screen. This draft is kept.'),
      placeHolder: t('What should change?'),
      ignoreFocusOut: true,
    }),
  )
  await saveEdits(context, candidate)
  await requestRevision(context.desk, id, instruction)
}

async function chooseSessionToDraft(context: Context): Promise<string> {
  const known = listSessionItems(context)
  const other = { label: t('Another session…'), sessionId: undefined, alwaysShow: true }
  const options = { placeHolder: t('Draft a skill from which session’s last task?'), matchOnDescription: true }
  const { sessionId } = known.length ? await answerTo(vscode.window.showQuickPick([...known, other], options)) : other
  return (
    sessionId ??
    answerTo(
      vscode.window.showInputBox({
        prompt: t('The id of a DSH session, live or recorded.'),
        ignoreFocusOut: true,
      }),
    )
  )
}

async function evolve(context: Context, kind: EvolutionKind, chosen: [Skill, ...Skill[]]): Promise<void> {
  const needsPartners = (kind === 'merge' || kind === 'compose') && chosen.length === 1
  const skills = needsPartners ? [...chosen, ...(await choosePartners(context, chosen[0]))] : chosen
  skills.forEach(requireTrust)
  const instruction = await answerTo(
    vscode.window.showInputBox({
      title: plainLabel(skills.map(({ name }) => name).join(', ')),
      prompt: describeEvolution(kind),
      placeHolder: t('Anything that the model should know (optional)'),
      ignoreFocusOut: true,
    }),
  )
  await requestEvolution(
    context.desk,
    kind,
    skills.map(({ path }) => path),
    instruction,
  )
}

async function choosePartners({ model }: Context, first: Skill): Promise<Skill[]> {
  const items = model.skills
    .filter(({ path, error }) => path !== first.path && !error && !model.records.get(path)?.disabledFrom)
    .map((skill) => ({
      label: plainLabel(skill.name),
      description: plainLabel(shelfLabel(skill.root)),
      detail: plainLabel(skill.description),
      skill,
    }))
  const options = { canPickMany: true, matchOnDetail: true, placeHolder: t('Which skills go with {0}?', first.name) } as const
  return (await answerTo(vscode.window.showQuickPick(items, options))).map(({ skill }) => skill)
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
