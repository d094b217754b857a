import { type Activity, toLine } from '../../library/activity/activity.ts'
import type { Options } from '../../library/options/options.ts'
import type { Root } from '../../library/skills/roots.ts'
import { HOST_CODE_FILE } from '../../library/skills/skill-code.ts'
import { readSkillFile, type Skill } from '../../library/skills/skill.ts'
import type { Desk } from '../../store/desk.ts'
import { setField } from '../../text/front-matter/edit-front-matter.ts'
import { repairSkill } from '../../text/front-matter/repair.ts'
import { parseSkill } from '../../text/front-matter/skill-file.ts'
import { maskDraftedText, maskSkill } from '../../text/secrets/mask-update.ts'
import { maskSecrets } from '../../text/secrets/mask.ts'
import { Placeholders, withoutRunValues } from '../../text/secrets/placeholders.ts'
import type { BaseSkill, Filing, NewCandidateSkill } from '../review/index.ts'
import { cutMiddle } from './cut-turn.ts'
import { withoutOwnPaths } from './own-paths.ts'
import { BadReply, readReply, type Reply, type ReplyRules, type WrittenSkill } from './reply.ts'
import type { ShownFile } from './skill-files.ts'

const MAX_REASON_CHARS = 500
const MAX_QUOTED_CHARS = 16_000

export interface Prompt {
  system: string
  user: string
  maxTokens: number
}

/** What drafting needs from the process that runs it. */
export interface Drafter {
  desk: Desk
  options: Options
  knownSecrets: string[]
  signal?: AbortSignal
  /** Throws if the model cannot be reached. */
  ask(prompt: Prompt): Promise<{ text: string; cutOff: boolean }>
  /** The skills that DSH loads from the roots. The list may be cached, so a skill may be out of date. */
  skillsIn(roots: Root[]): Promise<Skill[]>
  ancestryOf(sessionId: string): Promise<string[]>
}

/** The line for the activity log. */
export type DraftResult = Pick<Activity, 'outcome' | 'detail' | 'skills' | 'candidateId'>

/** Asks the model. If the reply is unusable, retries once and tells the model why. `check` may also throw `BadReply`. */
export async function askWithRetry(
  drafter: Drafter,
  prompt: Prompt,
  rules: ReplyRules,
  check: (reply: Reply) => void = () => {},
): Promise<Reply> {
  let last = ''
  const attempt = async (user: string): Promise<Reply> => {
    const { text, cutOff } = await drafter.ask({ ...prompt, user })
    last = cutOff ? '' : text
    if (cutOff)
      throw new BadReply(
        `The reply was cut off at the limit of ${prompt.maxTokens} tokens (maxOutputTokens). It must be shorter.`,
      )
    const reply = await readReply(text, rules)
    check(reply)
    return reply
  }
  try {
    return withOwnNames(await attempt(prompt.user), last)
  } catch (error) {
    if (!(error instanceof BadReply)) throw error
    const mask = (text: string): string => maskSecrets(text, drafter.knownSecrets)
    const quoted = last.trim() ? `Your last reply was:\n${cutMiddle(mask(last), MAX_QUOTED_CHARS)}\n\n` : ''
    const fault = `Your last reply could not be used. ${mask(error.message)}`
    return attempt(`${prompt.user}\n\n${quoted}${fault}\nGive the whole answer again, corrected.`)
  }
}

/** A name without a Latin letter is repaired to `skill-<digest>`, which means nothing, so the reply is worth a retry. */
function withOwnNames(reply: Reply, text: string): Reply {
  const isDigest = ({ name }: WrittenSkill): boolean =>
    /^skill-[a-z\d]+$/.test(name) && !text.toLowerCase().includes(name.slice('skill-'.length))
  if (reply.type === 'written' && reply.skills.some(isDigest))
    throw new BadReply('The name must be lowercase ASCII letters, digits and hyphens.')
  return reply
}

export function baseOf({ name, path }: Skill): BaseSkill {
  return { name, path, text: readSkillFile(path).toString() }
}

/** An existing text as the model sees it. */
export function shownText({ knownSecrets }: Drafter, text: string): string {
  return maskSkill(text, knownSecrets)
    .replace(/^\uFEFF/, '')
    .replaceAll('\r\n', '\n')
}

/** What a skill was drafted from. */
export interface DraftingInput {
  /** The existing texts that the new skill changes. */
  bases: string[]
  /** The conversation text that the model was shown. */
  conversation: string
  /** The user's instruction. Values in it belong in the skill, so they do not become placeholders. */
  instruction?: string | undefined
  cwd?: string | undefined
  /** The files beside SKILL.md that the model was shown. */
  files?: ShownFile[] | undefined
}

/** Prepares the model's skill for storage: removes secrets and values of one run, but keeps what its bases already held. */
export function finishSkill(
  { knownSecrets }: Drafter,
  skill: WrittenSkill,
  { bases: texts, conversation, instruction = '', cwd, files = [] }: DraftingInput,
): NewCandidateSkill & { text: string } {
  const placeholders = new Placeholders(conversation)
  const bases = [...texts, ...files.map(({ text }) => text)]
  const held = bases.join('\n')
  const finish = (text: string): string =>
    placeholders.putIn(
      withoutOwnPaths(maskDraftedText(text, bases, knownSecrets, conversation), cwd, held),
      `${held}\n${instruction}`,
    )
  // A mask at the start of a plain YAML value would read as a list.
  const text = repairSkill(finish(skill.text))
  const parsed = parseSkill(text)
  if (!parsed.loads) throw new BadReply(`With its secrets masked, the SKILL.md would not load. ${parsed.error.message}`)
  const changed = skill.files.flatMap(({ path, content: written }) => {
    const [old, content] = [files.find((file) => file.path === path), finish(written)]
    if (old && isSameText(old.text, content)) return []
    const withLineEnds = old?.text.includes('\r\n') ? content.replace(/\r?\n/g, '\r\n') : content
    return { path, content: withLineEnds, executable: old?.executable ?? content.startsWith('#!') }
  })
  const resources = [...(skill.code === undefined ? [] : [{ path: HOST_CODE_FILE, content: finish(skill.code) }]), ...changed]
  return { name: parsed.fields.name, text, resources, placeholders: placeholders.names }
}

/** Drops code that the model repeated unchanged, so that it does not need a new approval. */
export function withoutSameCode(drafter: Drafter, skill: WrittenSkill, code: string | undefined): WrittenSkill {
  return code !== undefined && isSameText(skill.code ?? '', shownText(drafter, code)) ? { ...skill, code: undefined } : skill
}

export function renamed(skill: WrittenSkill, name: string): WrittenSkill {
  return { ...skill, name, text: setField(skill.text, 'name', name) }
}

/** The model's reason as one line, without secrets or values of one run. */
export function reasonLine({ knownSecrets }: Drafter, reason: string): string {
  return toLine(withoutRunValues(maskSecrets(reason, knownSecrets)), MAX_REASON_CHARS)
}

export function isSameText(a: string, b: string): boolean {
  const plain = (text: string): string =>
    text
      .split('\n')
      .map((line) => line.trimEnd())
      .filter(Boolean)
      .join('\n')
      .trim()
  return plain(a) === plain(b)
}

export function resultOf({ outcome, candidate }: Filing): DraftResult {
  const found = { skills: candidate.proposals.map(({ folder }) => folder), candidateId: candidate.id }
  if (outcome === 'objection') return { ...found, outcome: 'objection-added', detail: candidate.evidence.at(-1)?.note }
  if (outcome === 'evidence') return { ...found, outcome: 'evidence-added' }
  return { ...found, outcome: 'drafted', detail: candidate.reason || undefined }
}
