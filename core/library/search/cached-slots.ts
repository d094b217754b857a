import { collectInSlices } from '../../base/slices.ts'
import { type Desk, statePath } from '../../store/desk.ts'
import type { Analysis } from '../../text/ranking/analysis.ts'
import { SEGMENT_SKILLS, SegmentPacker, type Slot } from '../../text/ranking/segment.ts'
import { SegmentCache } from './segment-cache.ts'
import type { SlotSource } from './segment-file.ts'

/** Increase this number when the output of `analyse` or the stored form of a segment changes. */
export const INDEX_FORMAT = 3

const byFolder = new Map<string, { cache: SegmentCache; queue: Promise<unknown> }>()

/**
 * The slot of each file, from the cache called `name`. Only files that no process has analysed before are analysed, and the event
 * loop is never held for long. The cache may be damaged or deleted at any time.
 */
export function cachedSlots<File extends SlotSource>(
  desk: Desk,
  name: string,
  files: readonly File[],
  analyseFile: (file: File) => Analysis,
  signal?: AbortSignal,
): Promise<Slot[]> {
  const folder = statePath(desk, 'cache', 'search', `${INDEX_FORMAT}-${name}`)
  const shared = byFolder.get(folder) ?? { cache: new SegmentCache(folder), queue: Promise.resolve() }
  byFolder.set(folder, shared)
  // Calls are queued. Otherwise two callers would analyse the same files, and one could prune what the other just added.
  const slots = shared.queue.then(async () => {
    await collectInSlices(fill(shared.cache, files, analyseFile), signal)
    return files.map((file) => shared.cache.slotOf(file)!)
  })
  shared.queue = slots.catch(() => undefined)
  return slots
}

function* fill<File extends SlotSource>(
  cache: SegmentCache,
  files: readonly File[],
  analyseFile: (file: File) => Analysis,
): Generator<void> {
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
      packer.add(analyseFile(file))
      yield
    }
    const segment = packer.pack()
    yield
    cache.add({ segment, sources: batch.map(({ path, stamp }) => ({ path, stamp })) })
  }
}
