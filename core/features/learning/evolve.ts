import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { type CandidateKind, type Evidence, retiresSources } from '../../library/candidate.ts'
import { listResources } from '../../library/skills/resources.ts'
import type { Skill } from '../../library/skills/skill.ts'
import { estimateTokens } from '../../text/tokens.ts'
import { checkNotPinned, type Clash, fileCandidate, inheritFiles } from '../review/index.ts'
import { allowanceCheck } from './allowance.ts'
import type { EvolutionKind } from './ask.ts'
import {
  askWithRetry,
  baseOf,
  type Drafter,
  type DraftResult,
  finishSkill,
  isSameText,
  reasonLine,
  resultOf,
  shownText,
} from './drafter.ts'
import { section, tagsFor } from './prompt-parts.ts'
import { DATA_RULES, ROLE, SEVERAL_RULES, writingRules } from './prompt-rules.ts'
import { BadReply, type Reply } from './reply.ts'
import { MAX_SHOWN_BYTES } from './surroundings.ts'

const SHOWN_TASKS = 12
const SHOWN_FILES = 40

const TASKS: Record<EvolutionKind, string> = {
  merge: `Merge the skills that you are shown into one, which takes their place. Say once what they share, and lose no step, \
pitfall or trigger of any. Keep the name of the one that fits best, so that its slash command goes on working.`,
  split: `Split the skill that you are shown into two or more, one for each kind of task, which take its place. Every step goes \
to the part that needs it, and no part depends on another. Their descriptions must not match the same requests. The main part \
keeps the name if that still fits.`,
  replace: `Write one skill that takes the place of what you are shown: the same purpose, done better, or as the person's \
instruction says. Keep every fact that still holds, and the name unless it no longer fits.`,
  compose: `Write one new skill, under a new name, for the larger task that uses the skills that you are shown together. They \
stay as they are: do not copy their steps, but say which to load by name, in what order, and what passes from one to the next.`,
}

const CARRY_OVER_RULES = `Carry over front matter keys such as disable-model-invocation, user-invocable and metadata, taking the stricter \
where they differ. Keep the skills' language, and every mention of their files, which move with them.`

const ANSWER = `# Your answer
With no code fence around it and nothing before or after it:
REASON: <one sentence for the reviewer>
<the whole SKILL.md>
If the skills are better left as they are, answer instead:
SKIP: <why>`

export interface Evolution {
  kind: EvolutionKind
  skills: Skill[]
  instruction?: string | undefined
  /** Set if the evolution was suggested by how the skills are used, not requested by the user. */
  grounds?: { reason: string; evidence: Evidence[] }
}

/** Drafts a merge, split, replace or compose candidate. */
export async function draftEvolution(drafter: Drafter, { kind, skills, instruction, grounds }: Evolution): Promise<DraftResult> {
  const { desk, options } = drafter
  if (retiresSources(kind)) for (const skill of skills) checkNotPinned(desk, skill)
  const sources = skills.map(baseOf)
  const bases = sources.map(({ text }) => text)
  checkShowable(bases)

  const tag = tagsFor([bases, grounds])
  const tasks = [...new Set(grounds?.evidence.map(({ task }) => task))].filter(Boolean).slice(-SHOWN_TASKS)
  const several = kind === 'split'
  const task = `# Your task\n${TASKS[kind]} ${CARRY_OVER_RULES}`
  const system = [ROLE, task, DATA_RULES, writingRules(options.language), ANSWER, ...(several ? [SEVERAL_RULES] : [])]
  const user = [
    ...section(
      `The skills to ${kind}`,
      skills.map(({ name, folder }, index) =>
        tag('skill', shownText(drafter, bases[index] ?? ''), {
          name,
          files: listOfFiles(listResources(folder)),
        }),
      ),
    ),
    ...section(
      'Files that clash',
      retiresSources(kind) ? inheritFiles(skills).clashes.map((clash) => tag('clash', clashRule(clash))) : [],
    ),
    ...section(
      'Requests that they were loaded for',
      tasks.map((task) => tag('request', task)),
    ),
    grounds ? `Nobody has asked for this. It is suggested because: ${grounds.reason}` : 'The person has asked for this.',
    ...section("The person's instruction", instruction ? [instruction] : []),
  ]
  const maxTokens = retiresSources(kind) ? outputTokensFor(sources, options.maxOutputTokens) : options.maxOutputTokens
  const reply = await askWithRetry(
    drafter,
    { system: system.join('\n\n'), user: user.join('\n\n'), maxTokens },
    { several },
    (each) => checkEvolution(kind, sources, each),
  )
  const names = skills.map(({ name }) => name)
  if (reply.type !== 'written') return { outcome: 'model-skipped', detail: reply.reason, skills: names }

  // A source that stays in the library is not a base, so its masked secrets are not restored in the new skill.
  const origin = { bases: retiresSources(kind) ? bases : [], conversation: tasks.join('\n'), instruction }
  const written = reply.skills.map((skill) => finishSkill(drafter, skill, origin))
  if (kind === 'replace' && bases.length === 1 && isSameText(written[0]?.text ?? '', bases.join())) {
    return { outcome: 'nothing-new', skills: names }
  }
  return resultOf(
    await fileCandidate(desk, {
      kind,
      origin: grounds ? 'drafted' : 'requested',
      reason: reasonLine(drafter, `${grounds?.reason ?? ''} ${reply.reason}`),
      evidence: grounds?.evidence ?? [],
      skills: written,
      sources,
      admit: grounds && (await allowanceCheck(desk, options)),
    }),
  )
}

function clashRule({ path, renamed }: Clash): string {
  const names = renamed.map((each) => `the one from ${each.skill} becomes ${each.path}`).join(', and ')
  return `The skills have different files named ${path}: ${names}. Never write ${path} itself. In each step, name the file that the step needs.`
}

function listOfFiles(paths: string[]): string {
  return [...paths.slice(0, SHOWN_FILES), ...(paths.length > SHOWN_FILES ? [`and ${paths.length - SHOWN_FILES} more`] : [])].join(
    ', ',
  )
}

/** Throws `BadReply` if the skills in the reply do not fit the candidate's kind. */
export function checkEvolution(kind: CandidateKind, sources: { name: string }[], reply: Reply): void {
  if (reply.type !== 'written') return
  const names = new Set(reply.skills.map(({ name }) => name))
  if (kind === 'split' && (names.size < 2 || names.size < reply.skills.length)) {
    throw new BadReply(`A split needs two or more skills, each with a name of its own. ${SEVERAL_RULES}`)
  }
  const taken = kind === 'compose' || kind === 'new' ? sources.find(({ name }) => names.has(name)) : undefined
  if (taken) throw new BadReply(`"${taken.name}" stays as it is, so the new skill needs another name.`)
}

export function checkShowable(texts: string[]): void {
  if (texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0) > 2 * MAX_SHOWN_BYTES) {
    const kilobytes = (2 * MAX_SHOWN_BYTES) / 1000
    throw new Refusal(
      'limit',
      t('The limit for the text that the model is shown is {0} KB, and it is never shown a part of a skill.', kilobytes),
    )
  }
}

/** Raises the output token limit, if needed, so that the model can write these skills out in full. */
export function outputTokensFor(skills: { text: string }[], maxOutputTokens: number): number {
  return Math.max(maxOutputTokens, Math.ceil(1.3 * skills.reduce((sum, { text }) => sum + estimateTokens(text), 0)))
}
