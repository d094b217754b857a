import type { ListedSkill } from '../../../text/stock-catalog.ts'
import { hitLine } from './described.ts'

/** What the catalog messages that are still in a conversation have told the model. */
export interface Told {
  /** The skills that the model takes to exist. */
  names: Set<string>
  /** The latest line that described each skill. */
  lines: Map<string, string>
  /** The skills that it was reminded of having loaded. */
  reminded: Set<string>
  /** The latest opening sentences, which say how complete the lists are. */
  introduction: string | undefined
}

export const INTRODUCTION_START = 'A skill holds instructions for a task.'
/** A message with these words replaces all before it. */
export const REPLACES_EARLIER = 'whatever was listed before'

type ListTag = 'skill_names' | 'removed_skills' | 'previously_loaded_skills'

/** A list of names in the form that `toldIn` reads. */
export function nameList(tag: ListTag, names: readonly string[]): string {
  return `<${tag}>${names.join(', ')}</${tag}>`
}

/** A description cannot pass for a list, since its tags are escaped and it has no line break. */
function namesIn(text: string, tag: ListTag): string[] {
  return new RegExp(`^<${tag}>(.+)</${tag}>$`, 'm').exec(text)?.[1]!.split(', ') ?? []
}

/** Reads catalog messages, oldest first. The conversation is the only record, so it holds after a resume, a fork or a compaction. */
export function toldIn(messages: readonly string[]): Told {
  const told: Told = { names: new Set(), lines: new Map(), reminded: new Set(), introduction: undefined }
  const forget = (name: string): void => {
    told.names.delete(name)
    told.lines.delete(name)
  }
  for (const text of messages) {
    const opening = text.split('\n', 2)[1] ?? ''
    if (opening.includes(REPLACES_EARLIER)) told.names.forEach(forget)
    if (opening.includes(REPLACES_EARLIER) || opening.startsWith(INTRODUCTION_START)) told.introduction = opening
    for (const [line, name] of text.matchAll(/^- `([^`]+)`: .*/gm)) {
      told.names.add(name!)
      told.lines.set(name!, line)
    }
    for (const name of namesIn(text, 'skill_names')) told.names.add(name)
    for (const name of namesIn(text, 'previously_loaded_skills')) told.reminded.add(name)
    namesIn(text, 'removed_skills').forEach(forget)
  }
  return told
}

/** Whether the model has the skill's present description, with whatever label. */
export function isDescribed({ name, description }: ListedSkill, { lines }: Told): boolean {
  return (['confident', 'approximate', 'weak'] as const).some(
    (match) => lines.get(name) === hitLine({ name, description, match }),
  )
}
