import { collectInSlices, flatMapInSlices } from '../../base/slices.ts'
import { type Desk, statePath } from '../../store/desk.ts'
import { folderStamp } from '../../store/files.ts'
import { ExampleList, withExamples } from '../../text/ranking/examples.ts'
import type { ExampleSlot } from '../../text/ranking/postings.ts'
import type { Searchable, SkillIndex } from '../../text/ranking/skill-index.ts'
import { listUseLogs, readLatestLoads } from '../activity/uses.ts'
import { findCandidate } from '../candidate.ts'
import { recordReader, type SkillRecord } from '../skills/records.ts'
import { caseSlots } from './case-slots.ts'
import { learnedStamp, readLearnedRequests } from './learned-requests.ts'
import type { Indexable } from './library-index.ts'

export interface LibraryIndex<S extends Searchable> extends SkillIndex<S> {
  /** The skills that were loaded most often of late, the most used first. */
  mostUsed?: S[]
}

/** What seldom changes, and takes a look at every skill to find. */
interface Background {
  cases: ExampleSlot[]
  /** By the id of a skill's record. */
  positions: Map<string, number>
  draftedFrom: { position: number; text: string }[]
}

interface Stamped<T> {
  stamp: string
  value: Promise<T>
}

const MOST_USED = 15
/** Nothing reports an edit by hand of a skill's cases, so they are looked at again after this long. */
const BACKGROUND_MS = 60_000

const backgrounds = new WeakMap<SkillIndex, Stamped<Background>>()
const experienced = new WeakMap<SkillIndex, Stamped<LibraryIndex<Searchable>>>()

function cached<T>(cache: WeakMap<SkillIndex, Stamped<T>>, index: SkillIndex, stamp: string, read: () => Promise<T>): Promise<T> {
  if (cache.get(index)?.stamp !== stamp) {
    const value = read()
    cache.set(index, { stamp, value })
    value.catch(() => cache.delete(index))
  }
  return cache.get(index)!.value
}

function requestsBehind(desk: Desk, { origin }: SkillRecord): string[] {
  const evidence = (origin && findCandidate(desk, origin.candidateId)?.evidence) ?? []
  return [origin?.task ?? '', ...evidence.filter(({ objects }) => !objects).map(({ task }) => task)].filter(Boolean)
}

async function readBackground(desk: Desk, skills: readonly Indexable[], hasHistory: boolean): Promise<Background> {
  const recordOf = recordReader(desk)
  const known = await flatMapInSlices(hasHistory ? [...skills.entries()] : [], ([position, { path }]) => {
    const record = path === undefined ? undefined : recordOf(path)
    return record ? [{ position, id: record.id, requests: requestsBehind(desk, record) }] : []
  })
  return {
    cases: await caseSlots(desk, skills),
    positions: new Map(known.map(({ id, position }) => [id, position])),
    draftedFrom: known.flatMap(({ position, requests }) => requests.map((text) => ({ position, text }))),
  }
}

async function mostUsedPositions(desk: Desk, { positions }: Background): Promise<number[]> {
  const counts = new Map<number, number>()
  // Newest first, so that the latest of equally used skills comes first.
  for (const { skillId } of (await readLatestLoads(desk)).toReversed()) {
    const position = positions.get(skillId)
    if (position !== undefined) counts.set(position, (counts.get(position) ?? 0) + 1)
  }
  return [...counts.keys()].sort((a, b) => counts.get(b)! - counts.get(a)!).slice(0, MOST_USED)
}

async function addExperience<S extends Indexable>(
  desk: Desk,
  index: SkillIndex<S>,
  background: Background,
): Promise<LibraryIndex<S>> {
  const examples = new ExampleList()
  function* addEach(): Generator<void> {
    for (const { position, text } of background.draftedFrom) yield examples.add(position, text)
    for (const { skillId, name, task, search, fingerprint } of readLearnedRequests(desk)) {
      const position =
        skillId === undefined ? index.skills.findIndex((skill) => skill.name === name) : background.positions.get(skillId)
      if (position !== undefined && position >= 0) yield examples.add(position, task, search, fingerprint)
    }
  }
  await collectInSlices(addEach())
  const mostUsed = (await mostUsedPositions(desk, background)).map((position) => index.skills[position]!)
  return { ...withExamples(index, examples, background.cases), mostUsed }
}

/**
 * Adds to an index what is known of its skills beyond their own words: their cases, the requests that they were drafted from or
 * loaded for, and how much they are used. Call it before each search. While nothing has changed, that costs a few `stat` calls.
 */
export async function withExperience<S extends Indexable>(desk: Desk, index: SkillIndex<S>): Promise<LibraryIndex<S>> {
  const [records, learned] = [folderStamp(statePath(desk, 'records')), folderStamp(statePath(desk, 'learned'))]
  const hasHistory = records !== undefined || learned !== undefined || listUseLogs(desk).length > 0
  const stamp = [
    hasHistory,
    records,
    folderStamp(statePath(desk, 'journal')),
    Math.floor(performance.now() / BACKGROUND_MS),
  ].join()
  const background = await cached(backgrounds, index, stamp, () => readBackground(desk, index.skills, hasHistory))
  const withAll = cached(experienced, index, stamp + learnedStamp(desk), () => addExperience(desk, index, background))
  return withAll as Promise<LibraryIndex<S>>
}
