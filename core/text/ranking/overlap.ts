import { collectInSlices } from '../../base/slices.ts'
import { FULL_WEIGHT } from './analysis.ts'
import { Neighbours } from './neighbours.ts'
import { signatureAt, type Slot, weightAt } from './segment.ts'
import { similarityOf } from './signature.ts'
import { type Searchable, type SkillIndex, slotsOf } from './skill-index.ts'
import { termIds } from './terms.ts'

export interface Likeness {
  /** 0 for nothing in common, 1 for the same text. */
  similarity: number
  /** The same task under another name. Otherwise the two only compete for the same prompts. */
  nearCopy: boolean
}

export interface Overlap<S> extends Likeness {
  skill: S
}
export interface OverlappingPair<S> extends Likeness {
  a: S
  b: S
}

const OVERLAP = 0.4
const NEAR_COPY = 0.48
/** Long skills of one field share many words by chance, and a whole library has many such pairs. */
const NEAR_COPY_IN_LIBRARY = 0.53
/** From this similarity on, two skills are near-copies even if their names show different subjects. */
const SAME_TEXT = 0.8
/** Below this weight a skill mentions a term only in passing. */
const PASSING = 0.42 * FULL_WEIGHT

interface IndexedSkill {
  skill: Searchable
  slot: Slot
}

/** Skills from one template share most words. `debian-triage` has its own subject because `arch-triage` is not about Debian. */
function hasOwnSubject({ skill }: IndexedSkill, other: IndexedSkill): boolean {
  const described = termIds(skill.description)
  return termIds(skill.name).some((id) => described.includes(id) && weightAt(other.slot, id) < PASSING)
}

function likenessOf(a: IndexedSkill, b: IndexedSkill, least: number): Likeness | undefined {
  const similarity = similarityOf(signatureAt(a.slot), signatureAt(b.slot))
  if (similarity < least) return undefined
  return {
    similarity,
    nearCopy: similarity >= SAME_TEXT || (similarity >= NEAR_COPY && !hasOwnSubject(a, b) && !hasOwnSubject(b, a)),
  }
}

function indexedAt(index: SkillIndex, position: number): IndexedSkill {
  return { skill: index.skills[position]!, slot: index.slots[position]! }
}

function mostAlikeFirst(a: Likeness, b: Likeness): number {
  return Number(b.nearCopy) - Number(a.nearCopy) || b.similarity - a.similarity
}

/** The indexed skills that overlap `skill`, near-copies first. `skill` needs its body, unless it is in the index. */
export function nearCopies<S extends Searchable>(index: SkillIndex<S>, skill: Searchable): Overlap<S>[] {
  const own = (index.skills as readonly Searchable[]).indexOf(skill)
  const wanted = own >= 0 ? indexedAt(index, own) : { skill, slot: slotsOf([skill], Infinity)[0]! }
  return index.skills
    .flatMap((other, position) => {
      const likeness = position === own ? undefined : likenessOf(wanted, indexedAt(index, position), OVERLAP)
      return likeness ? [{ skill: other, ...likeness }] : []
    })
    .sort(mostAlikeFirst)
}

/** Each skill is compared only with the skills that a search for this many of its heaviest terms finds. */
const PROBE_TERMS = 8
const MAX_PAIRS_PER_SKILL = 3

/** The near-copies in a library, most alike first. It yields to the event loop and does not compare every pair. */
export async function overlappingPairs<S extends Searchable>(
  index: SkillIndex<S>,
  signal?: AbortSignal,
): Promise<OverlappingPair<S>[]> {
  const { skills, slots } = index
  const neighbours = new Neighbours(slots)
  const pairs = new Map<number, OverlappingPair<S>>()

  function probe(position: number): void {
    const skill = skills[position]!
    const terms = termIds(`${skill.name}\n${skill.description}`)
      .map((id) => ({ id, boost: weightAt(slots[position]!, id) ** 2 }))
      .sort((a, b) => b.boost - a.boost)
      .slice(0, PROBE_TERMS)
    const found = neighbours.of(terms).flatMap((other) => {
      const likeness =
        other === position ? undefined : likenessOf(indexedAt(index, position), indexedAt(index, other), NEAR_COPY_IN_LIBRARY)
      return likeness?.nearCopy ? [{ first: Math.min(position, other), second: Math.max(position, other), ...likeness }] : []
    })
    for (const { first, second, ...likeness } of found.sort(mostAlikeFirst).slice(0, MAX_PAIRS_PER_SKILL)) {
      pairs.set(first * skills.length + second, { a: skills[first]!, b: skills[second]!, ...likeness })
    }
  }

  function* probeEach(): Generator<void> {
    for (const position of skills.keys()) yield probe(position)
  }

  await collectInSlices(probeEach(), signal)
  return [...pairs.values()].sort(mostAlikeFirst)
}
