import type { Engine } from './engine.ts'
import type { SkillIndex } from './skill-index.ts'

/** Keyed by engine, which indexes of the same skills share. The editor's index may hold several skills with one name. */
const positionsByName = new WeakMap<Engine, Map<string, number[]>>()

/** Longer than any name. A whole prompt is not worth normalising. */
const MAX_TYPED_NAME = 1000

/** What a person or a model typed, spelled as names are. An exact name stays as it is. */
export function asSkillName(typed: string): string {
  return typed
    .slice(0, MAX_TYPED_NAME)
    .normalize('NFKC')
    .trim()
    .toLowerCase()
    .replace(/^\//, '')
    .replace(/[\s_]+/g, '-')
}

function namesOf({ engine, skills }: SkillIndex): Map<string, number[]> {
  let names = positionsByName.get(engine)
  if (!names) {
    positionsByName.set(engine, (names = new Map<string, number[]>()))
    for (const [position, { name }] of skills.entries()) {
      if (names.has(name)) names.get(name)!.push(position)
      else names.set(name, [position])
    }
  }
  return names
}

/** The positions of the skills that a query names. `exact` is the whole query; `mentioned` adds hyphenated names inside it. */
export function namedIn(query: string, index: SkillIndex): { exact: number[]; mentioned: Set<number> } {
  const names = namesOf(index)
  const exact = names.get(asSkillName(query)) ?? []
  const words = query.includes('-') ? query.toLowerCase().split(/[^a-z\d-]+/) : []
  const within = words.filter((word) => word.includes('-')).flatMap((word) => names.get(word) ?? [])
  return { exact, mentioned: new Set([...exact, ...within]) }
}
