import { analyse, type Searchable } from './analysis.ts'
import { Engine } from './engine.ts'
import { packSegment, type Place, SEGMENT_SKILLS } from './segment.ts'

export type { Searchable }

/** Never changed: after an edit, make another. That costs the analysis of the edited skill and little else. */
export interface SkillIndex<S extends Searchable = Searchable> {
  skills: readonly S[]
  /** Runs alongside `skills`. */
  places: readonly Place[]
  engine: Engine
}

export interface IndexOptions {
  /** How much of a body is indexed: all by default, 0 for none. */
  bodyIndexChars?: number | undefined
}

const analysed = new WeakMap<Searchable, { inputs: unknown[]; place: Place }>()

/** Indexes skills that are in memory. An object that an earlier call saw, unchanged, is not analysed again. */
export function buildIndex<S extends Searchable>(
  skills: readonly S[],
  { bodyIndexChars = Infinity }: IndexOptions = {},
): SkillIndex<S> {
  const inputsOf = (skill: S): unknown[] => [skill.name, skill.description, skill.whenToUse, skill.body, bodyIndexChars]
  const isCurrent = (skill: S): boolean => inputsOf(skill).every((input, at) => analysed.get(skill)?.inputs[at] === input)
  const fresh = skills.filter((skill) => !isCurrent(skill))
  for (let start = 0; start < fresh.length; start += SEGMENT_SKILLS) {
    const batch = fresh.slice(start, start + SEGMENT_SKILLS)
    const segment = packSegment(batch.map((skill) => analyse(skill, bodyIndexChars)))
    batch.forEach((skill, slot) => analysed.set(skill, { inputs: inputsOf(skill), place: { segment, slot } }))
  }
  const places = skills.map((skill) => analysed.get(skill)!.place)
  return { skills: [...skills], places, engine: new Engine(places) }
}
