import { toLine } from '../../library/activity/activity.ts'
import { RULES_SKILL } from '../../library/candidate.ts'
import { maskSecrets } from '../../text/secrets/mask.ts'
import { TOOL_RULES } from '../tool-skills/index.ts'
import { CORRECTION_RULES } from './corrected-uses.ts'
import { CASES_FOR_NEW_SKILL } from './drafted-cases.ts'
import { type Drafter, type Prompt, shownText } from './drafter.ts'
import type { PastCandidate } from './past-candidates.ts'
import { codePart, isLong, section, tagsFor, turnPart } from './prompt-parts.ts'
import { copyRules, DATA_RULES, EDIT_RULES, FILE_RULES, ROLE, UPDATE_RULES, writingRules } from './prompt-rules.ts'
import { conversationOf, type SavedTurn } from './saved-turns.ts'
import { isFromSession, type KnownSkill, shownCandidates, type Surroundings } from './surroundings.ts'

const JUDGING_RULES = `# What is worth keeping
You are shown a part of a conversation: a person's requests, the agent's tool calls with their output, and its answers. What \
is marked as judged before is only there to explain the rest. Propose something \
only if both hold:
1. This kind of task is likely to come again.
2. The turn shows something that the agent would not get right at once next time: a sequence that is not obvious, a convention \
of this project or person, a correction from the person, or a lasting pitfall and its fix.
Most turns are not worth a skill: questions, looking around, a fix to one bug, routine use of well-known tools, work that did not succeed.
What the person had to tell the agent is worth the most: a correction, a rule, a request to remember. Keep what they said last, \
never what they overruled. Do not repeat what the project's instructions already say.
A standing rule that belongs to no one task, such as "never use npm here", goes into the skill named ${RULES_SKILL}: a short list \
of rules, one per line. Update that skill if it is shown, and create it if not.
If the turn only followed a skill, and the skill proved right, there is nothing to propose.
Do not propose again what the person rejected, in any wording, and apply their reasons to whatever else you propose. If their \
reason asks for a repair and you can now make it, do, and add the line "REPLACES: <the rejected name>" after REASON.`

const ANSWERS = {
  skip: 'Nothing worth keeping, or a skill in the library has it all already:\nSKIP: <the reason, in one sentence>',
  new: 'A new skill:\nREASON: <one sentence for the reviewer: why this is worth keeping>\nSHELF: <"project" if it depends on this project, "user" if it holds in every project>\n<the whole SKILL.md>',
  update: `An update to a skill that is shown in full, which is better than a second skill for its task. One marked "pinned" may not be changed:
REASON: <one sentence: what changes, and what in the turn calls for it>
<the whole new SKILL.md, under the same name; never a change note or a diff>
${UPDATE_RULES}`,
  derived: `A new skill that is a variant of one shown to you, for a different purpose, so that the original must stay as it is:
DERIVED-FROM: <the existing skill's name>
REASON: <one sentence>
<the whole SKILL.md, under a new name>`,
  same: 'A waiting candidate already covers this task, even if you would word it otherwise:\nSAME: <its name>\nREASON: <one sentence>',
  correction: `A correction or addition to a waiting candidate that is shown in full. Never answer SAME if the turn contradicts it or adds to it:
REPLACES: <its name>
REASON: <one sentence>
<the whole new SKILL.md>`,
  withdraw:
    'A waiting candidate from this session has proved wrong, and nothing should take its place:\nWITHDRAW: <its name>\nREASON: <one sentence>',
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

export function turnPrompt(
  drafter: Drafter,
  turn: SavedTurn,
  around: Surroundings,
  { asked = false, note = '', hint = '', sessions = 1 } = {},
): Prompt {
  const { language, maxOutputTokens } = drafter.options
  const { known, otherSessions, pending, correctable, rejected } = around
  const tag = tagsFor([
    conversationOf(turn),
    turn.project,
    [...known, ...correctable].map(({ text }) => text),
    known.map(({ code, files }) => [code, files]),
  ])
  const line = (text: string, maxChars = 500): string => toLine(maskSecrets(text, drafter.knownSecrets), maxChars)
  const long = ({ text }: KnownSkill): boolean => text !== undefined && isLong(text, maxOutputTokens)
  const skillPart = (each: KnownSkill): string[] => {
    const { skill, pinned, text, code, files = [] } = each
    const { name, description } = skill
    const waiting = waitingUpdateOf(around, each)
    return [
      text === undefined
        ? tag('summary', line(description), { name, pinned })
        : tag('skill', shownText(drafter, text), { name, pinned, long: long(each) }),
      ...(code === undefined ? [] : [codePart(tag, shownText(drafter, code))]),
      ...files.map((file) => tag('file', shownText(drafter, file.text), { skill: name, path: file.path })),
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

  const isOwn = ({ candidate }: PastCandidate): boolean => isFromSession(candidate, turn.sessionId)
  const wholePart = (draft: PastCandidate): string =>
    tag('candidate', shownText(drafter, draft.text), { name: draft.name, 'in-full': true, 'from-this-session': isOwn(draft) })
  const waitingParts = [
    ...correctable.map(wholePart),
    ...shownCandidates(pending)
      .filter((each) => !correctable.includes(each))
      .map(candidatePart),
  ]

  const answers = [
    ANSWERS.skip,
    ANSWERS.new,
    ...(known.length ? [known.some(long) ? `${ANSWERS.update}\n${EDIT_RULES}` : ANSWERS.update] : []),
    ...(known.length || otherSessions.size ? [ANSWERS.derived] : []),
    ...(pending.length ? [ANSWERS.same] : []),
    ...(correctable.length ? [ANSWERS.correction] : []),
    ...(pending.some(isOwn) ? [ANSWERS.withdraw] : []),
    ...(otherSessions.size ? [ANSWERS.promote] : []),
  ]
  const inUse = [...new Set(around.uses.map(({ name }) => name))]
  const system = [
    ROLE,
    JUDGING_RULES,
    DATA_RULES,
    writingRules(language),
    FILE_RULES,
    CASES_FOR_NEW_SKILL,
    TOOL_RULES.trimEnd(),
    '# Your answer\nGive exactly one of these, with no code fence around it and nothing before or after it.',
    ...answers,
    ...(inUse.length > 0 ? [CORRECTION_RULES] : []),
  ]
  const user = [
    ...section('Skills that the turn loaded', known.filter(({ loaded }) => loaded).flatMap(skillPart)),
    ...section('The nearest other skills in the library', known.filter(({ loaded }) => !loaded).flatMap(skillPart)),
    ...section(
      'Skills of other sessions, which this one cannot use',
      [...otherSessions].map(([name, skill]) => tag('summary', line(skill.description), { name })),
    ),
    ...section('Candidates waiting for review', waitingParts),
    ...section('Candidates that the person rejected', shownCandidates(rejected).map(candidatePart)),
    ...section(
      'The project, and its instructions',
      turn.project ? [tag('project', turn.project.instructions, { name: turn.project.name })] : [],
    ),
    ...section('The skills in use', inUse),
    ...section('The turn', [turnPart(tag, turn)]),
    ...(turn.written ? [copyRules(turn.written.map(({ path }) => JSON.stringify(path)))] : []),
    ...(asked ? [ASKED] : []),
    ...(sessions > 1 ? [`Something like this came up in ${sessions} of the person's sessions.`] : []),
    ...section('What the person wants kept', hint ? [hint] : []),
    ...(note ? [note] : []),
    'Now give your answer, in one of the forms listed.',
  ]
  return { system: system.join('\n\n'), user: user.join('\n\n'), maxTokens: maxOutputTokens }
}
