import { collectInSlices } from '../../base/slices.ts'
import { type Desk, statePath } from '../../store/desk.ts'
import { analyse } from '../../text/ranking/analysis.ts'
import { Engine } from '../../text/ranking/engine.ts'
import { SEGMENT_SKILLS, SegmentPacker, type Slot } from '../../text/ranking/segment.ts'
import { type IndexOptions, type Searchable, type SkillIndex, slotsOf } from '../../text/ranking/skill-index.ts'
import { readFoundSkill } from './discover.ts'
import { SegmentCache } from './segment-cache.ts'
import type { SlotSource } from './segment-file.ts'

/** Increase this number when the output of `analyse` or the stored form of a segment changes. */
export const INDEX_FORMAT = 3

/** If a skill has `path` and `stamp`, as a library's skills do, its body is read from that file. */
export type Indexable = Searchable & Partial<SlotSource>

interface Shared {
  cache: SegmentCache
  queue: Promise<unknown>
  last?: Pick<SkillIndex, 'slots' | 'engine'>
}
const byFolder = new Map<string, Shared>()

function isFile(skill: Indexable): skill is Searchable & SlotSource {
  return skill.path !== undefined && skill.stamp !== undefined
}

/**
 * Indexes skills with their bodies. Only files that no process has analysed before are read, and the event
 * loop is never held for long. The cache may be damaged or deleted at any time.
 */
export function indexLibrary<S extends Indexable>(
  desk: Desk,
  skills: readonly S[],
  { bodyIndexChars = Infinity, signal }: IndexOptions & { signal?: AbortSignal | undefined } = {},
): Promise<SkillIndex<S>> {
  const folder = statePath(desk, 'cache', 'search', `${INDEX_FORMAT}-${bodyIndexChars === Infinity ? 'all' : bodyIndexChars}`)
  const shared = byFolder.get(folder) ?? { cache: new SegmentCache(folder), queue: Promise.resolve() }
  byFolder.set(folder, shared)
  // Calls are queued. Otherwise two callers would analyse the same files, and one could prune what the other just added.
  const index = shared.queue.then(async () => {
    await collectInSlices(fill(shared.cache, (skills as readonly Indexable[]).filter(isFile), bodyIndexChars), signal)
    const inMemory = slotsOf(
      skills.filter((skill) => !isFile(skill)),
      bodyIndexChars,
    ).values()
    const slots = skills.map((skill) => (isFile(skill) ? shared.cache.slotOf(skill) : inMemory.next().value) as Slot)
    // Sessions over one library share an engine, and the terms that it has loaded.
    const { last } = shared
    const isSame = last?.slots.length === slots.length && slots.every((slot, at) => slot === last.slots[at])
    shared.last = isSame ? last : { slots, engine: new Engine(slots) }
    return { skills: [...skills], ...shared.last }
  })
  shared.queue = index.catch(() => undefined)
  return index
}

function* fill(cache: SegmentCache, files: (Searchable & SlotSource)[], bodyIndexChars: number): Generator<void> {
  const isCached = (file: SlotSource): boolean => cache.slotOf(file) !== undefined
  if (files.every(isCached)) return
  yield* cache.load()
  if (files.every(isCached)) return
  yield* cache.prune(files)

  const missing = files.filter((file) => !isCached(file))
  const packer = new SegmentPacker()
  for (let start = 0; start < missing.length; start += SEGMENT_SKILLS) {
    const batch = missing.slice(start, start + SEGMENT_SKILLS)
    for (const file of batch) {
      // A broken skill is still found by its name and description.
      packer.add(analyse(readFoundSkill(file.path) ?? file, bodyIndexChars))
      yield
    }
    const segment = packer.pack()
    yield
    cache.add({ segment, sources: batch.map(({ path, stamp }) => ({ path, stamp })) })
  }
}
