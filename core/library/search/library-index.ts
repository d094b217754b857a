import type { Desk } from '../../store/desk.ts'
import { analyse } from '../../text/ranking/analysis.ts'
import { Engine } from '../../text/ranking/engine.ts'
import type { Slot } from '../../text/ranking/segment.ts'
import { type IndexOptions, type Searchable, type SkillIndex, slotsOf } from '../../text/ranking/skill-index.ts'
import { cachedSlots } from './cached-slots.ts'
import { readFoundSkill } from './discover.ts'
import type { SlotSource } from './segment-file.ts'

/** If a skill has `path` and `stamp`, as a library's skills do, its body is read from that file. */
export type Indexable = Searchable & Partial<SlotSource>

let last: Pick<SkillIndex, 'slots' | 'engine'> | undefined

function isFile(skill: Indexable): skill is Searchable & SlotSource {
  return skill.path !== undefined && skill.stamp !== undefined
}

/** Indexes skills by their own words, bodies included. `withExperience` adds what else is known of them. */
export async function indexLibrary<S extends Indexable>(
  desk: Desk,
  skills: readonly S[],
  { bodyIndexChars = Infinity, signal }: IndexOptions & { signal?: AbortSignal | undefined } = {},
): Promise<SkillIndex<S>> {
  const files = (skills as readonly Indexable[]).filter(isFile)
  const cache = bodyIndexChars === Infinity ? 'all' : String(bodyIndexChars)
  // A broken skill is still found by its name and description.
  const onDisk = (
    await cachedSlots(desk, cache, files, (file) => analyse(readFoundSkill(file.path) ?? file, bodyIndexChars), signal)
  ).values()
  const inMemory = slotsOf(
    skills.filter((skill) => !isFile(skill)),
    bodyIndexChars,
  ).values()
  const slots = skills.map((skill) => (isFile(skill) ? onDisk : inMemory).next().value as Slot)
  // Sessions over one library share an engine, and the terms that it has loaded.
  if (last?.slots.length !== slots.length || slots.some((slot, at) => slot !== last?.slots[at]))
    last = { slots, engine: new Engine(slots) }
  return { skills: [...skills], ...last }
}
