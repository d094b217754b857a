import type { Options } from '../../core/options/options.ts'
import { indexLibrary } from '../../core/search/library-index.ts'
import { type Hit, searchSkills } from '../../core/search/search.ts'
import type { SkillIndex } from '../../core/search/skill-index.ts'
import type { Desk } from '../../core/state/desk.ts'
import type { Entry } from './cards.ts'

const MAX_RANKED = 200

interface Indexed {
  id: string
  name: string
  description: string
}
export type CardIndex = SkillIndex<Indexed>

export function indexCards(desk: Desk, entries: Iterable<Entry>, options: Options, signal: AbortSignal): Promise<CardIndex> {
  const indexed = [...entries].map((entry) => {
    const { id, name } = entry.card
    if ('candidate' in entry) return { id, name, description: entry.description }
    const { description, path, stamp } = entry.skill
    return { id, name, description, path, stamp }
  })
  return indexLibrary(desk, indexed, { ...options, signal })
}

/** Every card whose name holds the query, even in the middle of a word. */
export function matchNames(entries: Iterable<Entry>, query: string): string[] {
  const part = query.toLowerCase().replace(/^\//, '').replace(/\s+/g, '-')
  return [...entries].filter(({ card }) => card.name.toLowerCase().includes(part)).map(({ card }) => card.id)
}

/** The agent's own search, with the named cards first. A ticket has no room to say how weak a hit is, so only the best kind is kept. */
export function findCards(index: CardIndex, query: string, named: string[], options: Options): string[] {
  const hits = searchSkills(index, query, { ...options, maxResults: MAX_RANKED, asYouType: true })
  const idsOf = (found: Hit<Indexed>[]): string[] => found.map(({ skill }) => skill.id)
  const confident = idsOf(hits.filter((hit) => hit.confident))
  if (confident.length + named.length === 0) return idsOf(hits)
  const isNamed = new Set(named)
  return [...new Set([...confident.filter((id) => isNamed.has(id)), ...named, ...confident])]
}
