import { collectInSlices } from '../../base/slices.ts'
import type { UseOutcome } from '../../library/activity/use-outcomes.ts'
import { type Candidate, listPending, RULES_SKILL } from '../../library/candidate.ts'
import { indexLibrary } from '../../library/search/library-index.ts'
import { rootsOfSession } from '../../library/search/searched-roots.ts'
import { rootOfSkill } from '../../library/skills/locate.ts'
import { readRecord } from '../../library/skills/records.ts'
import { type Root, sessionRoots } from '../../library/skills/roots.ts'
import { readSkillCode } from '../../library/skills/skill-code.ts'
import { readSkillFile, type Skill, skillAt } from '../../library/skills/skill.ts'
import type { Desk } from '../../store/desk.ts'
import { searchSkills } from '../../text/ranking/search.ts'
import { buildIndex, type SkillIndex, slotsOf } from '../../text/ranking/skill-index.ts'
import { termIds } from '../../text/ranking/terms.ts'
import { findUsesIn } from './corrected-uses.ts'
import type { Drafter } from './drafter.ts'
import { isForPlace, type PastCandidate, readPastCandidates } from './past-candidates.ts'
import { findSettled } from './recent-candidates.ts'
import type { SavedTurn } from './saved-turns.ts'
import { filesToShow, type ShownFile } from './skill-files.ts'

/** A skill past this size is never shown, and so never updated. */
export const MAX_SHOWN_BYTES = 200_000
const NEAREST_BYTES = 24_000
const NEAREST_SKILLS = 6
const OTHER_SESSIONS_SKILLS = 4
const SLICE_SIZE = 8
const SHOWN_CANDIDATES = 12
const REMEMBERED_REJECTIONS = 500
const NEAREST_WHOLE_CANDIDATES = 3

export interface KnownSkill {
  skill: Skill
  id: string
  loaded: boolean
  pinned: boolean
  /** The whole SKILL.md, if the model is shown it. The model is never shown only a part. */
  text: string | undefined
  /** The skill's plugin.js, shown together with `text`. */
  code: string | undefined
  /** Its other files that the turn used, shown together with `text`. */
  files?: ShownFile[]
}

/** The skills and candidates that are relevant to a turn. */
export interface Surroundings {
  library: SkillIndex<Skill>
  /** The skills that the turn loaded, then the nearest. */
  known: KnownSkill[]
  /** Other sessions' skills that match the turn, by the id that the prompt gives each one. */
  otherSessions: Map<string, Skill>
  otherSessionsIndex: SkillIndex<Skill>
  /** Nearest first. */
  pending: PastCandidate[]
  /** The pending new skills that the model is shown whole, and so may correct. */
  correctable: PastCandidate[]
  rejected: PastCandidate[]
  /** The uses of skills that the person may have corrected. */
  uses: UseOutcome[]
}

export async function gatherSurroundings(drafter: Drafter, turn: SavedTurn): Promise<Surroundings> {
  const { desk, options, signal } = drafter
  const indexOf = async (roots: Root[]): Promise<SkillIndex<Skill>> =>
    indexLibrary(desk, await drafter.skillsIn(roots), { bodyIndexChars: options.bodyIndexChars, signal })
  const otherSessionsIndex = await indexOf(sessionRoots(desk).filter(({ sessionId }) => sessionId !== turn.sessionId))
  const library = await indexOf(rootsOfSession(desk, options, turn.sessionId, turn.cwd))
  const query = queryOf(turn)
  const others = searchSkills(otherSessionsIndex, query, { maxResults: OTHER_SESSIONS_SKILLS }).map(({ skill }) => skill)
  // Two sessions may each have a skill of the same name.
  const idOf = ({ name }: Skill, index: number): string =>
    others.findIndex((other) => other.name === name) < index ? `${name}@${index + 1}` : name
  const rejections = await findSettled(desk, {
    matches: ({ kind, settled }) => settled?.as === 'rejected' && (kind === 'new' || kind === 'update'),
    atMost: REMEMBERED_REJECTIONS,
  })
  const isForHere = (candidate: Candidate): boolean => isForPlace(candidate, turn.cwd)
  const pending = nearestFirst(await readInSlices(desk, listPending(desk).filter(isForHere)), query)
  return {
    library,
    known: findKnown(desk, library, turn, query),
    otherSessions: new Map(others.map((skill, index) => [idOf(skill, index), skill])),
    otherSessionsIndex,
    pending,
    correctable: findCorrectable(pending, turn),
    rejected: nearestFirst(await readInSlices(desk, rejections.filter(isForHere)), query),
    uses: await findUsesIn(desk, turn),
  }
}

/** This session's own drafts come first, then the project's rules, then the nearest. */
function findCorrectable(pending: PastCandidate[], { sessionId }: SavedTurn): PastCandidate[] {
  const drafts = pending.filter(({ candidate }) => candidate.kind === 'new' && candidate.origin !== 'imported')
  const own = drafts.filter(({ candidate }) => isFromSession(candidate, sessionId))
  const rules = drafts.filter(({ name }) => name === RULES_SKILL)
  let room = NEAREST_BYTES
  return [...new Set([...own, ...rules, ...drafts.slice(0, NEAREST_WHOLE_CANDIDATES)])].filter(
    ({ text }) => text.length <= room && (room -= text.length) >= 0,
  )
}

export function isFromSession({ evidence }: Candidate, sessionId: string): boolean {
  return evidence.some((item) => item.sessionId === sessionId)
}

export function shownCandidates(drafts: PastCandidate[]): PastCandidate[] {
  return drafts.slice(0, SHOWN_CANDIDATES)
}

export function knownSkill(desk: Desk, skill: Skill, { loaded = false, whole = true } = {}): KnownSkill {
  const { id, pinned = false } = readRecord(desk, skill.path)
  if (!whole) return { skill, id, loaded, pinned, text: undefined, code: undefined }
  return { skill, id, loaded, pinned, text: readSkillFile(skill.path).toString(), code: showableCode(skill.folder) }
}

export function showableCode(folder: string | undefined): string | undefined {
  const host = readSkillCode(folder)?.host
  return host && host.length <= NEAREST_BYTES ? host.toString() : undefined
}

function queryOf({ earlier, request, steps, answer }: SavedTurn): string {
  const inputs = steps.slice(0, 12).map(({ input }) => input.replace(/^\w+: /gm, '').slice(0, 80))
  return [...earlier, request.slice(0, 1000), answer.slice(0, 300), ...inputs].join('\n')
}

function findKnown(desk: Desk, library: SkillIndex<Skill>, turn: SavedTurn, query: string): KnownSkill[] {
  const loaded = turn.loaded.flatMap(
    ({ name, path }) =>
      (path === undefined ? undefined : skillAt(path, rootOfSkill(desk, path))) ??
      library.skills.find((skill) => skill.name === name) ??
      [],
  )
  const hits = searchSkills(library, query, { maxResults: NEAREST_SKILLS }).filter(
    ({ skill: { name, path, root } }) => !loaded.some((skill) => skill.name === name) && skillAt(path, root),
  )
  const isListed = (name: string): boolean => [...loaded, ...hits.map(({ skill }) => skill)].some((skill) => skill.name === name)
  const rules = library.skills.filter(({ name, path, root }) => name === RULES_SKILL && !isListed(name) && skillAt(path, root))
  const calls = [...(turn.leadUp ?? []), ...turn.steps].map(({ input }) => input).join('\n')
  const withFiles = (known: KnownSkill): KnownSkill =>
    known.text !== undefined && (known.loaded || calls.includes(known.skill.name))
      ? { ...known, files: filesToShow(desk, known.skill.folder, calls) }
      : known
  const asked = new Set(termIds(query))
  const withRoom =
    (room: number): ((skill: Skill) => boolean) =>
    ({ bytes }) =>
      bytes <= room && (room -= bytes) >= 0
  const [fitsLoaded, fitsNearest] = [withRoom(MAX_SHOWN_BYTES), withRoom(NEAREST_BYTES)]
  return [
    ...loaded.map((skill) => knownSkill(desk, skill, { loaded: true, whole: fitsLoaded(skill) })),
    ...rules.map((skill) => knownSkill(desk, skill, { whole: fitsNearest(skill) })),
    ...hits.map(({ skill, isRelated }) => {
      const isPlausible = isRelated || termIds(skill.name).some((term) => asked.has(term))
      return knownSkill(desk, skill, { whole: isPlausible && fitsNearest(skill) })
    }),
  ].map(withFiles)
}

/** Also analyses each text in its slice, so that indexing hundreds of them later is fast. */
async function readInSlices(desk: Desk, candidates: Candidate[]): Promise<PastCandidate[]> {
  function* read(): Generator<PastCandidate[]> {
    for (let start = 0; start < candidates.length; start += SLICE_SIZE) {
      const drafts = readPastCandidates(desk, candidates.slice(start, start + SLICE_SIZE))
      slotsOf(drafts, Infinity)
      yield drafts
    }
  }
  return (await collectInSlices(read())).flat()
}

/** The best matches, then the rest, newest first. The rest are kept because search misses candidates in another language. */
function nearestFirst(drafts: PastCandidate[], query: string): PastCandidate[] {
  const nearest = searchSkills(buildIndex(drafts), query, { maxResults: SHOWN_CANDIDATES / 2 }).map(({ skill }) => skill)
  return [...new Set([...nearest, ...drafts.toReversed()])]
}
