// Drafts an update of one skill at the person's request: a repair from its failures, or cases for it.
import type { UseOutcome } from '../../library/activity/use-outcomes.ts'
import type { Skill } from '../../library/skills/skill.ts'
import { CASES_FILE } from '../../text/cases.ts'
import { checkNotPinned, fileCandidate } from '../review/index.ts'
import type { ImprovementKind } from './ask.ts'
import { CASES_TASK, faultOfCases } from './drafted-cases.ts'
import {
  askWithRetry,
  baseOf,
  type Drafter,
  type DraftResult,
  finishSkill,
  isSameText,
  reasonLine,
  renamed,
  resultOf,
  shownText,
} from './drafter.ts'
import { checkShowable } from './evolve.ts'
import { evidenceOf } from './prepare-turn.ts'
import { isLong, section, tagsFor, turnPart } from './prompt-parts.ts'
import { copyRules, DATA_RULES, EDIT_RULES, FILE_RULES, ROLE, UPDATE_RULES, writingRules } from './prompt-rules.ts'
import { BadReply } from './reply.ts'
import { conversationOf, type SavedTurn } from './saved-turns.ts'
import { checkFilesWereShown, filesToShow } from './skill-files.ts'
import { toolOnlyUrlsIn } from './urls.ts'

const REPAIR_TASK = `The skill that you are shown keeps failing, or the person keeps correcting it. Repair it from the record of \
those uses, and put the fix into the file that is wrong. Where the record does not show what works, invent nothing: remove or \
narrow the step, or skip. ${UPDATE_RULES}`

const ANSWER = `# Your answer
With no code fence around it and nothing before or after it:
REASON: <one sentence for the reviewer>
<the whole new SKILL.md, or the line "EDIT: <skill name>" if only other files change>
If you cannot do it, answer instead:
SKIP: <why>`

export interface Improvement {
  kind: ImprovementKind
  skill: Skill
  /** The uses that went badly, and those of their turns that could still be read. */
  troubles: UseOutcome[]
  turns: SavedTurn[]
}

export async function draftImprovement(drafter: Drafter, { kind, skill, troubles, turns }: Improvement): Promise<DraftResult> {
  const { desk, options } = drafter
  checkNotPinned(desk, skill)
  const base = baseOf(skill)
  const { name } = skill
  checkShowable([base.text])
  const conversation = turns.map(conversationOf).join('\n')
  const files = filesToShow(
    desk,
    skill.folder,
    kind === 'cases' ? `${CASES_FILE}\n${base.text}` : `${base.text}\n${conversation}`,
  )
  const written = turns.flatMap((turn) => turn.written ?? [])
  const tag = tagsFor([base.text, files, troubles, conversation])
  const long = isLong(base.text, options.maxOutputTokens)
  const task = kind === 'cases' ? [CASES_TASK] : [REPAIR_TASK, writingRules(options.language)]
  const system = [ROLE, `# Your task\n${task.join('\n\n')}`, DATA_RULES, FILE_RULES, ANSWER, ...(long ? [EDIT_RULES] : [])]
  const user = [
    ...section('The skill', [
      tag('skill', shownText(drafter, base.text), { name, long }),
      ...files.map(({ path, text }) => tag('file', shownText(drafter, text), { skill: name, path })),
    ]),
    ...section(
      'What went wrong',
      troubles.map(({ failed, corrected }) => tag('use', corrected ?? `This failed: ${failed}`)),
    ),
    ...section(
      'The turns in which it did',
      turns.map((turn) => turnPart(tag, turn)),
    ),
    ...(written.length > 0 ? [copyRules(written.map(({ path }) => JSON.stringify(path)))] : []),
  ]
  const prompt = { system: system.join('\n\n'), user: user.join('\n\n'), maxTokens: options.maxOutputTokens }
  const reply = await askWithRetry(
    drafter,
    prompt,
    { editable: new Map([[name, shownText(drafter, base.text)]]), written },
    (each) => {
      if (each.type !== 'written') return
      checkFilesWereShown(each.skills[0], [skill.folder], files)
      const cases = each.skills[0].files.find(({ path }) => path === CASES_FILE)
      const fault = cases ? faultOfCases(cases) : kind === 'cases' && `The reply has no ${CASES_FILE}.`
      if (fault) throw new BadReply(fault)
    },
  )
  if (reply.type !== 'written') return { outcome: 'model-skipped', detail: reply.reason, skills: [name] }

  const origin = { bases: [base.text], conversation, cwd: turns.at(-1)?.cwd, files }
  const finished = finishSkill(drafter, { ...renamed(reply.skills[0], name), code: undefined }, origin)
  const text = kind === 'cases' || isSameText(finished.text, base.text) ? base.text : finished.text
  if (text === base.text && !finished.resources?.length) return { outcome: 'nothing-new', skills: [name] }
  const flagged = turns.flatMap(({ toolOnlyUrls }) => toolOnlyUrls)
  return resultOf(
    await fileCandidate(desk, {
      kind: 'update',
      origin: 'requested',
      reason: reasonLine(drafter, reply.reason),
      evidence: turns.map(evidenceOf),
      skills: [{ ...finished, text, target: base }],
      toolOnlyUrls: toolOnlyUrlsIn(text, flagged, turns.map(({ request }) => request).join('\n')),
    }),
  )
}
