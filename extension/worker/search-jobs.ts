import { parseSkill } from '../../core/format/skill-file.ts'
import { listRoots, sessionRoots } from '../../core/library/roots.ts'
import { type Library, loadedSkills, scanLibrary } from '../../core/library/scan.ts'
import type { Skill } from '../../core/library/skill.ts'
import { pendingReader, proposalFile } from '../../core/review/candidate.ts'
import { readFoundSkill } from '../../core/search/discover.ts'
import { indexLibrary } from '../../core/search/library-index.ts'
import { nearCopies, type Overlap } from '../../core/search/overlap.ts'
import { type Hit, searchSkills } from '../../core/search/search.ts'
import type { SkillIndex } from '../../core/search/skill-index.ts'
import { disabledRoots } from '../../core/shelves/move.ts'
import { flatMapInSlices } from '../model/slices.ts'
import type { Scope } from './protocol.ts'

const MAX_COMPETITORS = 5

export interface Search {
  /** An empty one only gets the index ready. */
  query: string
  maxResults: number
  withCandidates: boolean
}

export interface Found extends Pick<Hit, 'match' | 'matchedTerms'> {
  /** A skill's path, or a candidate's id. */
  key: string
}

type Indexed = Skill | { candidateId: string; name: string; description: string }

const readPending = pendingReader()
let latest: { key: string; index: Promise<SkillIndex<Indexed>> } | undefined

/** Searches every shelf, broken, hidden and disabled skills too. */
export async function search(scope: Scope, { query, maxResults, withCandidates }: Search): Promise<Found[]> {
  const hits = searchSkills(await indexFor(scope, withCandidates), query, { ...scope.options, maxResults, asYouType: true })
  return hits.map(({ skill, match, matchedTerms }) => ({
    key: 'path' in skill ? skill.path : skill.candidateId,
    match,
    matchedTerms,
  }))
}

function indexFor(scope: Scope, withCandidates: boolean): Promise<SkillIndex<Indexed>> {
  const key = JSON.stringify([scope.version, scope.desk, scope.options, withCandidates])
  if (latest?.key !== key) {
    latest = { key, index: indexShelves(scope, withCandidates) }
    latest.index.catch(() => (latest = undefined))
  }
  return latest.index
}

async function indexShelves({ desk, cwds, options }: Scope, withCandidates: boolean): Promise<SkillIndex<Indexed>> {
  const candidates = await flatMapInSlices(withCandidates ? await readPending(desk) : [], (candidate) => {
    const description = readFoundSkill(proposalFile(desk, candidate, candidate.proposals[0]!))?.description ?? ''
    return [{ candidateId: candidate.id, name: candidate.name, description }]
  })
  const { skills } = await scanLibrary([...sessionRoots(desk), ...listRoots(desk, { cwds }), ...disabledRoots(desk)])
  return indexLibrary<Indexed>(desk, [...candidates, ...skills], options)
}

/** The skills that would answer the same prompts as these texts, but for those at the paths `except`. */
export async function findCompetitors(
  { desk, options }: Scope,
  library: Library,
  { texts, except }: { texts: string[]; except: string[] },
): Promise<Overlap<Skill>[]> {
  const index = await indexLibrary(desk, loadedSkills(library), options)
  const overlaps = texts
    .flatMap((text) => {
      const parsed = parseSkill(text)
      return parsed.loads ? nearCopies(index, { ...parsed.fields, body: parsed.body }) : []
    })
    .filter(({ skill }) => !except.includes(skill.path))
  return [...new Map(overlaps.map((overlap) => [overlap.skill, overlap])).values()].slice(0, MAX_COMPETITORS)
}
