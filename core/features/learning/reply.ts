import { SKILL_FILE } from '../../library/skills/locate.ts'
import { CLIENT_CODE_FILE, HOST_CODE_FILE } from '../../library/skills/skill-code.ts'
import { isPortablePath } from '../../store/paths.ts'
import { quoteCutValues } from '../../text/front-matter/cut-values.ts'
import { repairSkill } from '../../text/front-matter/repair.ts'
import { parseSkill } from '../../text/front-matter/skill-file.ts'
import { readSkillSource } from '../../text/front-matter/skill-source.ts'
import { localPartOf } from '../../text/local-files.ts'
import { faultsOfDraftedTool } from '../tool-skills/index.ts'
import { applyModelEdits, readEdits } from './edits.ts'
import { splitFiles } from './reply-files.ts'
import { faultOfBody, withoutEndTokens, withoutJunk } from './reply-junk.ts'
import { splitSkills, unwrapSkill, withoutThoughts } from './unwrap.ts'
import type { WrittenFile } from './written-files.ts'

/** A skill that DSH would load, as the model wrote it: its masks are not yet resolved. */
export interface WrittenSkill {
  name: string
  description: string
  body: string
  text: string
  code: string | undefined
  /** Its other new or changed files. */
  files: WrittenFile[]
}

export interface Written {
  type: 'written'
  skills: [WrittenSkill, ...WrittenSkill[]]
  reason: string
  derivedFrom: string | undefined
  shelf?: 'project' | 'user' | undefined
  /** The pending or rejected candidate that this one corrects. */
  replaces?: string | undefined
}

/** A skill in use whose instructions the person corrected. */
export interface CorrectedSkill {
  name: string
  note: string
}

type Answer =
  | Written
  | { type: 'skip'; reason: string }
  | { type: 'same' | 'withdraw'; name: string; reason: string }
  | { type: 'promote'; name: string; reason: string; confidence: number | undefined }

export type Reply = Answer & { corrected?: CorrectedSkill[] }

const CORRECTED_LINE = /^[ \t>#*`_-]*CORRECTED[*`_]*[ \t]*[:：][ \t*`_"]*([a-z\d][a-z\d-]*)[ \t*`_":：,，–—-]*(.*)\n?/gm

/** The reply cannot be used. The message tells the model why. */
export class BadReply extends Error {}

export interface ReplyRules {
  /** The texts that the model saw whole, by name. */
  editable?: ReadonlyMap<string, string>
  /** Whether the model was asked for more than one skill. */
  several?: boolean
  /** The files that the agent wrote, which the reply may copy. */
  written?: WrittenFile[] | undefined
}

/** Parses a model's reply, and repairs formatting mistakes that have only one possible fix. */
export async function readReply(raw: string, rules: ReplyRules = {}): Promise<Reply> {
  const reply = withoutEndTokens(withoutThoughts(raw))
  const corrected = [...reply.matchAll(CORRECTED_LINE)].map(([, name, note]) => ({ name: name!, note: note!.trim() }))
  return { ...(await readAnswer(reply.replace(CORRECTED_LINE, ''), rules)), ...(corrected.length > 0 && { corrected }) }
}

async function readAnswer(reply: string, rules: ReplyRules): Promise<Answer> {
  const { editable = new Map<string, string>(), several = false, written = [] } = rules
  const main = splitFiles(reply)
  const [head = ''] = main.skill.split(/^<{5,} ?FIND/m, 1)
  const { preamble, skill } = unwrapSkill(head)
  const labels = `${preamble}\n${withoutJunk(skill ?? '').labels}`
  const reason = lineOf('REASON', labels)
  const about = {
    derivedFrom: nameIn(lineOf('DERIVED[- _]FROM', preamble)),
    shelf: (['project', 'user'] as const).find((shelf) => shelf === nameIn(lineOf('SHELF', labels))),
    replaces: nameIn(lineOf('(?:REPLACES|WITHDRAW)', preamble)),
  }
  const edited = nameIn(lineOf('EDIT', preamble))
  if (edited !== undefined && skill === undefined) {
    const text = edit(main.skill, editable.get(edited), main.files.length > 0)
    return { type: 'written', skills: [await checked(text, main.files, written)], reason: reason ?? '', ...about }
  }
  // If the reply also holds a skill, a verdict counts only at the start of the reply.
  const verdict = readVerdict(
    skill === undefined ? preamble : (/^\W*(?:SKIP|SAME|PROMOTE)\b.*/.exec(preamble)?.[0] ?? ''),
    reason,
  )
  if (verdict) return verdict

  const skills: WrittenSkill[] = []
  for (const part of several ? splitSkills(reply) : [reply]) {
    const { skill: text, files } = splitFiles(part)
    const found = unwrapSkill(text).skill
    if (found === undefined) continue
    const next = await checked(withoutJunk(found).text, files, written)
    // A skill that had such a fault before keeps it through an update.
    const fault = faultOfBody(editable.get(next.name) ?? '') ? undefined : faultOfBody(next.body)
    if (fault) throw new BadReply(fault)
    skills.push(next)
  }
  const [first, ...rest] = skills
  if (!first) throw new BadReply('The reply held neither a SKILL.md with front matter nor a SKIP line.')
  return { type: 'written', skills: [first, ...rest], reason: reason ?? sentenceIn(preamble), ...about }
}

function readVerdict(text: string, reason: string | undefined): Reply | undefined {
  const promoted = nameIn(lineOf('PROMOTE', text))
  if (promoted !== undefined) {
    const [, number, percent] = /(\d*\.?\d+) ?(%)?/.exec(lineOf('CONFIDENCE', text)?.replace(',', '.') ?? '') ?? []
    const confidence = number === undefined ? undefined : Number(number) / (percent ? 100 : 1)
    return { type: 'promote', name: promoted, reason: reason ?? '', confidence }
  }
  const withdrawn = nameIn(lineOf('WITHDRAW', text))
  if (withdrawn !== undefined) return { type: 'withdraw', name: withdrawn, reason: reason ?? '' }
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
  const text = preamble.replace(/^\W*(?:DERIVED|SHELF|REPLACES).*$|^=+.*=+$/gim, '').trim()
  return /[:：]$/.test(text) && text.length < 80 ? '' : text
}

function edit(reply: string, text: string | undefined, hasFiles: boolean): string {
  if (text === undefined) throw new BadReply('EDIT must name a skill that is shown in full.')
  const edits = readEdits(reply)
  if (!edits || (edits.length === 0 && !hasFiles))
    throw new BadReply('EDIT needs at least one block, and each block needs its FIND, ======= and END lines.')
  const result = applyModelEdits(text, edits)
  if ('fault' in result) throw new BadReply(result.fault)
  return result.text
}

function resolvedFile({ path, content }: WrittenFile, copyable: WrittenFile[]): WrittenFile {
  if (!isPortablePath(path) || localPartOf(path) || [SKILL_FILE.toLowerCase(), CLIENT_CODE_FILE].includes(path.toLowerCase()))
    throw new BadReply(`A skill cannot have a file at "${path}". Use a path such as scripts/run.sh, and no file of credentials.`)
  const source = /^COPY[:：]\s*`?(.*?)`?\s*$/.exec(content.split('\n')[0]!)?.[1]
  if (source === undefined) return { path, content }
  const plain = (each: string): string => each.replace(/^\.\//, '')
  const file = copyable.find((each) => plain(each.path) === plain(source))
  if (!file) throw new BadReply(`COPY names ${source}, which is not in the list of files that the agent wrote.`)
  return { path, content: file.content }
}

async function checked(written: string, given: WrittenFile[], copyable: WrittenFile[]): Promise<WrittenSkill> {
  const all = given.map((file) => resolvedFile(file, copyable))
  if (new Set(all.map(({ path }) => path.toLowerCase())).size < all.length) throw new BadReply('Give each file only once.')
  const code = all.find(({ path }) => path === HOST_CODE_FILE)?.content
  const files = all.filter(({ path }) => path !== HOST_CODE_FILE)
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
  return { name: parsed.fields.name, description: parsed.fields.description, body: parsed.body, text, code, files }
}
