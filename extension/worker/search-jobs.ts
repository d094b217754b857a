import { flatMapInSlices } from '../../core/base/slices.ts'
import { disabledRoots } from '../../core/features/shelves/index.ts'
import { candidateFile, pendingReader } from '../../core/library/candidate.ts'
import { readFoundSkill } from '../../core/library/search/discover.ts'
import { withExperience } from '../../core/library/search/experience.ts'
import { indexLibrary } from '../../core/library/search/library-index.ts'
import { searchedRoots } from '../../core/library/search/searched-roots.ts'
import { sessionRoots } from '../../core/library/skills/roots.ts'
import { type Library, loadedSkills, scanLibrary } from '../../core/library/skills/scan.ts'
import type { Skill } from '../../core/library/skills/skill.ts'
import { parseSkill } from '../../core/text/front-matter/skill-file.ts'
import { nearCopies, type Overlap } from '../../core/text/ranking/overlap.ts'
import { type Hit, searchSkills } from '../../core/text/ranking/search.ts'
import type { SkillIndex } from '../../core/text/ranking/skill-index.ts'
import type { JobScope } from './protocol.ts'

const MAX_COMPETITORS = 5

export interface SearchRequest {
  /** An empty query only builds the index. */
  query: string
  maxResults: number
  withCandidates: boolean
}

export interface SearchHit extends Pick<Hit, 'match' | 'isRelated' | 'matchedTerms'> {
  /** A skill's path, or a candidate's id. */
  key: string
}

type Indexed = Skill | { candidateId: string; name: string; description: string }

interface Indexes {
  /** The skills that DSH loads. The CLI searches the same set. */
  loaded: SkillIndex<Indexed>
  /** The loaded skills plus all other skills and candidates. Absent if there are no others. */
  all: SkillIndex<Indexed> | undefined
}

const readPending = pendingReader()
let latest: { key: string; indexes: Promise<Indexes> } | undefined

/** Searches every skill, even broken, hidden and disabled ones. Loaded skills keep the order that the CLI gives them. */
export async function search(scope: JobScope, { query, maxResults, withCandidates }: SearchRequest): Promise<SearchHit[]> {
  const { loaded, all } = await indexesFor(scope, withCandidates)
  const options = { ...scope.options, maxResults, asYouType: true }
  const searchIn = async (index: SkillIndex<Indexed>): Promise<Hit<Indexed>[]> =>
    searchSkills(await withExperience(scope.desk, index), query, options)
  const ranked = await searchIn(loaded)
  const hits = all ? withOthers(ranked, await searchIn(all), new Set(loaded.skills)) : ranked
  return hits.map(({ skill, match, isRelated, matchedTerms }) => ({
    key: 'path' in skill ? skill.path : skill.candidateId,
    match,
    isRelated,
    matchedTerms,
  }))
}

/** Returns `amongAll`, with the hits on loaded skills reordered to follow `ranked`. */
function withOthers(ranked: Hit<Indexed>[], amongAll: Hit<Indexed>[], loaded: Set<Indexed>): Hit<Indexed>[] {
  const rest = ranked.values()
  return amongAll.map((hit) => (loaded.has(hit.skill) ? rest.next().value : hit)).filter((hit) => hit !== undefined)
}

function indexesFor(scope: JobScope, withCandidates: boolean): Promise<Indexes> {
  const key = JSON.stringify([scope.version, scope.desk, scope.options, withCandidates])
  if (latest?.key !== key) {
    latest = { key, indexes: indexShelves(scope, withCandidates) }
    latest.indexes.catch(() => (latest = undefined))
  }
  return latest.indexes
}

async function indexShelves({ desk, cwds, options }: JobScope, withCandidates: boolean): Promise<Indexes> {
  const candidates = await flatMapInSlices(withCandidates ? await readPending(desk) : [], (candidate) => {
    const description = readFoundSkill(candidateFile(desk, candidate, candidate.proposals[0]!))?.description ?? ''
    return [{ candidateId: candidate.id, name: candidate.name, description }]
  })
  const library = await scanLibrary(searchedRoots(desk, options, { cwds }))
  const shelved = await scanLibrary([...sessionRoots(desk), ...disabledRoots(desk)])
  const loaded = await indexLibrary<Indexed>(desk, loadedSkills(library), options)
  const everything = [...candidates, ...shelved.skills, ...library.skills]
  return { loaded, all: everything.length > loaded.skills.length ? await indexLibrary(desk, everything, options) : undefined }
}

/** Finds the skills that suit the same prompts as these texts, leaving out the paths in `except`. */
export async function findCompetitors(
  { desk, options }: JobScope,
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
