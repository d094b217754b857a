import { toLine } from '../../library/activity/activity.ts'
import { maskSecrets } from '../../text/secrets/mask.ts'
import { TOOL_RULES } from '../tool-skills/index.ts'
import { type Drafter, type Prompt, shownText } from './drafter.ts'
import type { PastCandidate } from './past-candidates.ts'
import { codePart, isLong, section, tagsFor, turnPart } from './prompt-parts.ts'
import { DATA_RULES, EDIT_RULES, ROLE, UPDATE_RULES, writingRules } from './prompt-rules.ts'
import type { SavedTurn } from './saved-turns.ts'
import { type KnownSkill, shownCandidates, type Surroundings } from './surroundings.ts'

const JUDGING_RULES = `# What is worth keeping
You are shown one finished turn: a person's request, the agent's tool calls with their output, and its answer. Propose something \
only if both hold:
1. This kind of task is likely to come again.
2. The turn shows something that the agent would not get right at once next time: a sequence that is not obvious, a convention \
of this project or person, a correction from the person, or a lasting pitfall and its fix.
Most turns are not worth a skill: questions, looking around, a fix to one bug, routine use of well-known tools, work that did not succeed.
If the turn only followed a skill, and the skill proved right, there is nothing to propose.
Do not propose again what the person rejected, in any wording, and apply their reasons to whatever else you propose.`

const ANSWERS = {
  skip: 'Nothing worth keeping, or a skill in the library has it all already:\nSKIP: <the reason, in one sentence>',
  new: 'A new skill:\nREASON: <one sentence for the reviewer: why this is worth keeping>\n<the whole SKILL.md>',
  update: `An update to a skill that is shown in full, which is better than a second skill for its task. One marked "pinned" may not be changed:
REASON: <one sentence: what changes, and what in the turn calls for it>
<the whole new SKILL.md, under the same name; never a change note or a diff>
${UPDATE_RULES}`,
  derived: `A new skill that is a variant of one shown to you, for a different purpose, so that the original must stay as it is:
DERIVED-FROM: <the existing skill's name>
REASON: <one sentence>
<the whole SKILL.md, under a new name>`,
  same: 'A waiting candidate already covers this task, even if you would word it otherwise:\nSAME: <its name>\nREASON: <one sentence>',
  promote: `This turn needed just what a skill of another session does:
PROMOTE: <its name>
CONFIDENCE: <0 to 1, that the skill as described would have served this turn; under 0.8, give another answer>
REASON: <one sentence>`,
}

const WAITING_UPDATE = 'This update of it is waiting for review. Yours would take its place, so keep what it adds:'
const ASKED =
  'The person has asked for a skill from this turn. Skip it only if it holds no procedure at all, or a skill covers it already.'

/** The pending update of a skill. A newer update replaces it, so the model must see it to keep its additions. */
export function waitingUpdateOf({ pending }: Surroundings, { id, text }: KnownSkill): PastCandidate | undefined {
  return text === undefined ? undefined : pending.find(({ change }) => change?.skillId === id)
}

export function turnPrompt(drafter: Drafter, turn: SavedTurn, around: Surroundings, { asked = false, note = '' } = {}): Prompt {
  const { language, maxOutputTokens } = drafter.options
  const { known, otherSessions, pending, rejected } = around
  const tag = tagsFor([turn.request, turn.steps, turn.answer, known.map(({ text, code }) => [text, code])])
  const line = (text: string, maxChars = 500): string => toLine(maskSecrets(text, drafter.knownSecrets), maxChars)
  const long = ({ text }: KnownSkill): boolean => text !== undefined && isLong(text, maxOutputTokens)
  const skillPart = (each: KnownSkill): string[] => {
    const { skill, pinned, text, code } = each
    const { name, description } = skill
    const waiting = waitingUpdateOf(around, each)
    return [
      text === undefined
        ? tag('summary', line(description), { name, pinned })
        : tag('skill', shownText(drafter, text), { name, pinned, long: long(each) }),
      ...(code === undefined ? [] : [codePart(tag, shownText(drafter, code))]),
      ...(waiting ? [WAITING_UPDATE, tag('update', shownText(drafter, waiting.text))] : []),
    ]
  }
  const candidatePart = ({ name, description, change, candidate }: PastCandidate): string =>
    tag(
      'candidate',
      [
        change ? `An update that adds: ${line(change.added)}` : line(description),
        ...(candidate.settled?.reason ? [`The person's reason: ${line(candidate.settled.reason)}`] : []),
      ].join('\n'),
      { name },
    )

  const answers = [
    ANSWERS.skip,
    ANSWERS.new,
    ...(known.length ? [known.some(long) ? `${ANSWERS.update}\n${EDIT_RULES}` : ANSWERS.update] : []),
    ...(known.length || otherSessions.size ? [ANSWERS.derived] : []),
    ...(pending.length ? [ANSWERS.same] : []),
    ...(otherSessions.size ? [ANSWERS.promote] : []),
  ]
  const system = [
    ROLE,
    JUDGING_RULES,
    DATA_RULES,
    writingRules(language),
    TOOL_RULES.trimEnd(),
    '# Your answer\nGive exactly one of these, with no code fence around it and nothing before or after it.',
    ...answers,
  ]
  const user = [
    ...section('Skills that the turn loaded', known.filter(({ loaded }) => loaded).flatMap(skillPart)),
    ...section('The nearest other skills in the library', known.filter(({ loaded }) => !loaded).flatMap(skillPart)),
    ...section(
      'Skills of other sessions, which this one cannot use',
      [...otherSessions].map(([name, skill]) => tag('summary', line(skill.description), { name })),
    ),
    ...section('Candidates waiting for review', shownCandidates(pending).map(candidatePart)),
    ...section('Candidates that the person rejected', shownCandidates(rejected).map(candidatePart)),
    ...section('The turn', [turnPart(tag, turn)]),
    ...(asked ? [ASKED] : []),
    ...(note ? [note] : []),
    'Now give your answer, in one of the forms listed.',
  ]
  return { system: system.join('\n\n'), user: user.join('\n\n'), maxTokens: maxOutputTokens }
}
