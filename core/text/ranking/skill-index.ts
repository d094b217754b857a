import { analyse, type Searchable } from './analysis.ts'
import { Engine } from './engine.ts'
import type { PastRequest } from './repeats.ts'
import { SEGMENT_SKILLS, SegmentPacker, type Slot } from './segment.ts'

export type { Searchable }

/** An index is immutable. After an edit, build a new one: only the edited skill is analysed again. */
export interface SkillIndex<S extends Searchable = Searchable> {
  skills: readonly S[]
  /** In the same order as `skills`. */
  slots: readonly Slot[]
  engine: Engine
  /** The requests that its skills have served, if `withExamples` added any. */
  requests?: readonly PastRequest[]
}

export interface IndexOptions {
  /** How much of a body is indexed: all by default, 0 for none. */
  bodyIndexChars?: number | undefined
}

const TEXTS = ['name', 'description', 'whenToUse', 'body'] as const
/** What a skill's analysis was made from, and where it is. */
const analysed = new WeakMap<Searchable, Searchable & { bodyIndexChars: number; slot: Slot }>()

function isAnalysed(skill: Searchable, bodyIndexChars: number): boolean {
  const seen = analysed.get(skill)
  return seen?.bodyIndexChars === bodyIndexChars && TEXTS.every((text) => seen[text] === skill[text])
}

/** Analyses skills that are in memory. An object that an earlier call saw, unchanged, is not analysed again. */
export function slotsOf(skills: readonly Searchable[], bodyIndexChars: number): Slot[] {
  const fresh = skills.filter((skill) => !isAnalysed(skill, bodyIndexChars))
  const packer = new SegmentPacker()
  for (let start = 0; start < fresh.length; start += SEGMENT_SKILLS) {
    const batch = fresh.slice(start, start + SEGMENT_SKILLS)
    for (const skill of batch) packer.add(analyse(skill, bodyIndexChars))
    const segment = packer.pack()
    batch.forEach((skill, slot) => {
      const { name, description, whenToUse, body } = skill
      analysed.set(skill, { name, description, whenToUse, body, bodyIndexChars, slot: { segment, slot } })
    })
  }
  return skills.map((skill) => analysed.get(skill)!.slot)
}

/** Indexes skills that are in memory. `indexLibrary` is for those on disk. */
export function buildIndex<S extends Searchable>(
  skills: readonly S[],
  { bodyIndexChars = Infinity }: IndexOptions = {},
): SkillIndex<S> {
  const slots = slotsOf(skills, bodyIndexChars)
  return { skills: [...skills], slots, engine: new Engine(slots) }
}
