import { quoteCutValues } from '../../text/front-matter/cut-values.ts'
import { repairSkill } from '../../text/front-matter/repair.ts'
import { parseSkill } from '../../text/front-matter/skill-file.ts'
import { readSkillSource } from '../../text/front-matter/skill-source.ts'
import { faultsOfDraftedTool, splitToolReply } from '../tool-skills/index.ts'
import { applyModelEdits, readEdits } from './edits.ts'
import { splitSkills, unwrapSkill, withoutThoughts } from './unwrap.ts'

/** A skill that DSH would load, as the model wrote it: its masks are not yet resolved. */
export interface WrittenSkill {
  name: string
  description: string
  body: string
  text: string
  code: string | undefined
}

export interface Written {
  type: 'written'
  skills: [WrittenSkill, ...WrittenSkill[]]
  reason: string
  derivedFrom: string | undefined
}

export type Reply =
  | Written
  | { type: 'skip'; reason: string }
  | { type: 'same'; name: string; reason: string }
  | { type: 'promote'; name: string; reason: string; confidence: number | undefined }

/** The reply cannot be used. The message tells the model why. */
export class BadReply extends Error {}

export interface ReplyRules {
  /** The texts that the model saw whole, by name. */
  editable?: ReadonlyMap<string, string>
  /** Whether the model was asked for more than one skill. */
  several?: boolean
}

/** Parses a model's reply, and repairs formatting mistakes that have only one possible fix. */
export async function readReply(raw: string, { editable = new Map(), several = false }: ReplyRules = {}): Promise<Reply> {
  const reply = withoutThoughts(raw)
  const [head = ''] = reply.split(/^<{5,} ?FIND/m, 1)
  const { preamble, skill } = unwrapSkill(head)
  const reason = lineOf('REASON', preamble)
  const derivedFrom = nameIn(lineOf('DERIVED[- _]FROM', preamble))
  const edited = nameIn(lineOf('EDIT', preamble))
  if (edited !== undefined && skill === undefined) {
    return {
      type: 'written',
      skills: [await checked(edit(reply, editable.get(edited)), undefined)],
      reason: reason ?? '',
      derivedFrom,
    }
  }
  // If the reply also holds a skill, a verdict counts only at the start of the reply.
  const verdict = readVerdict(
    skill === undefined ? preamble : (/^\W*(?:SKIP|SAME|PROMOTE)\b.*/.exec(preamble)?.[0] ?? ''),
    reason,
  )
  if (verdict) return verdict

  const skills: WrittenSkill[] = []
  for (const part of several ? splitSkills(reply) : [reply]) {
    const { skill: text, code } = splitToolReply(part)
    const found = unwrapSkill(text).skill
    if (found !== undefined) skills.push(await checked(found, code))
  }
  const [first, ...rest] = skills
  if (!first) throw new BadReply('The reply held neither a SKILL.md with front matter nor a SKIP line.')
  return { type: 'written', skills: [first, ...rest], reason: reason ?? sentenceIn(preamble), derivedFrom }
}

function readVerdict(text: string, reason: string | undefined): Reply | undefined {
  const promoted = nameIn(lineOf('PROMOTE', text))
  if (promoted !== undefined) {
    const [, number, percent] = /(\d*\.?\d+) ?(%)?/.exec(lineOf('CONFIDENCE', text)?.replace(',', '.') ?? '') ?? []
    const confidence = number === undefined ? undefined : Number(number) / (percent ? 100 : 1)
    return { type: 'promote', name: promoted, reason: reason ?? '', confidence }
  }
  const same = nameIn(lineOf('SAME', text))
  if (same !== undefined) return { type: 'same', name: same, reason: reason ?? '' }
  const skipped = lineOf('SKIP', text) ?? /(?:^|\s)[*`]*SKIP\b[\s*`.:：–—-]*(.*)/.exec(text)?.[1]
  return skipped === undefined ? undefined : { type: 'skip', reason: skipped || (reason ?? '') }
}

/** The rest of the line that starts with `label` and a colon, with or without Markdown around the label. */
function lineOf(label: string, text: string): string | undefined {
  const [, marks = '', value] =
    new RegExp(`^([ \\t>#*\`_-]*)${label}[*\`_]*[ \\t]*[:：](?:\\*+|_+)?[ \\t]*(.*)$`, 'im').exec(text) ?? []
  return /[*`]/.test(marks) ? value?.replace(/(?<![*`])[*`]+\s*$/, '').trim() : value?.trim()
}

function nameIn(value: string | undefined): string | undefined {
  return /[a-z\d][a-z\d-]*(?:@[a-z\d]+)?/i.exec(value ?? '')?.[0].toLowerCase()
}

/** The model's text before the skill, unless it is only a short lead-in that ends in a colon. */
function sentenceIn(preamble: string): string {
  const text = preamble.replace(/^\W*DERIVED.*$|^=+.*=+$/gim, '').trim()
  return /[:：]$/.test(text) && text.length < 80 ? '' : text
}

function edit(reply: string, text: string | undefined): string {
  if (text === undefined) throw new BadReply('EDIT must name a skill that is shown in full.')
  const edits = readEdits(reply)
  if (!edits?.length) throw new BadReply('EDIT needs at least one block, and each block needs its FIND, ======= and END lines.')
  const result = applyModelEdits(text, edits)
  if ('fault' in result) throw new BadReply(result.fault)
  return result.text
}

async function checked(written: string, code: string | undefined): Promise<WrittenSkill> {
  const text = quoteCutValues(repairSkill(written))
  const parsed = parseSkill(text)
  if (!parsed.loads)
    throw new BadReply(
      `The SKILL.md would not load. ${readSkillSource(text)
        .errors.map(({ message }) => message)
        .join(' ')}`,
    )
  if (!parsed.body) throw new BadReply('The SKILL.md has no instructions after its front matter.')
  const faults = code === undefined ? [] : await faultsOfDraftedTool(code)
  if (faults.length) throw new BadReply(faults.join(' '))
  return { name: parsed.fields.name, description: parsed.fields.description, body: parsed.body, text, code }
}
