import { existsSync, readFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { listFolder, PRIVATE_FILE, removeFile, removeTree, writeAtomically } from '../../store/files.ts'
import type { Slot } from '../../text/ranking/segment.ts'
import { decodeSegment, encodeSegment, type SlotSource, type StoredSegment } from './segment-file.ts'

/** Each edit leaves a small segment. When there are this many, they are merged. */
const MAX_SMALL_SEGMENTS = 8
const SMALL = 32

/** For files that a search can do without, such as the cache, which only saves time. */
export function ignoringErrors<T>(operation: () => T): T | undefined {
  try {
    return operation()
  } catch {
    return undefined
  }
}

/** The segments in one folder. Files are only added and removed, so processes share it without a lock. */
export class SegmentCache {
  readonly #folder: string
  readonly #segments = new Map<string, StoredSegment>()
  /** By path, then stamp. */
  readonly #slots = new Map<string, Map<string, Slot>>()

  constructor(folder: string) {
    this.#folder = folder
  }

  slotOf({ path, stamp }: SlotSource): Slot | undefined {
    return this.#slots.get(path)?.get(stamp)
  }

  /** Reads the segments that other processes have stored. Yields after each file. */
  *load(): Generator<void> {
    for (const name of ignoringErrors(() => listFolder(this.#folder)) ?? []) {
      if (this.#segments.has(name)) continue
      const stored = ignoringErrors(() => decodeSegment(name, readFileSync(join(this.#folder, name))))
      if (stored) this.#remember(name, stored)
      else this.#remove(name)
      yield
    }
  }

  add(stored: StoredSegment): void {
    const { name, bytes } = encodeSegment(stored)
    this.#remember(name, stored)
    ignoringErrors(() => writeAtomically(join(this.#folder, name), bytes, { mode: PRIVATE_FILE, durable: false }))
  }

  /** Drops mostly outdated segments, and the small ones if there are too many. Their skills are then analysed again. */
  *prune(current: readonly SlotSource[]): Generator<void> {
    this.#removeOlderFormats()
    const stamps = new Map(current.map(({ path, stamp }) => [path, stamp]))
    const small: string[] = []
    for (const [name, { segment, sources }] of this.#segments) {
      // A path that is not in this library may be in another project's.
      const live = sources.filter(
        (source) =>
          this.slotOf(source)?.segment === segment &&
          (stamps.has(source.path) ? stamps.get(source.path) === source.stamp : existsSync(source.path)),
      )
      if (live.length * 2 < sources.length) this.#remove(name)
      else if (sources.length < SMALL && live.every(({ path }) => stamps.has(path))) small.push(name)
      yield
    }
    if (small.length >= MAX_SMALL_SEGMENTS) for (const name of small) this.#remove(name)
  }

  /** A cache folder's name starts with its format number. Newer formats are kept, because a newer release may use them. */
  #removeOlderFormats(): void {
    const parent = dirname(this.#folder)
    ignoringErrors(() => {
      for (const name of listFolder(parent)) if (parseInt(name) < parseInt(basename(this.#folder))) removeTree(join(parent, name))
    })
  }

  #remember(name: string, stored: StoredSegment): void {
    this.#segments.set(name, stored)
    stored.sources.forEach(({ path, stamp }, slot) => {
      this.#slots.set(path, (this.#slots.get(path) ?? new Map<string, Slot>()).set(stamp, { segment: stored.segment, slot }))
    })
  }

  #remove(name: string): void {
    const stored = this.#segments.get(name)
    for (const source of stored?.sources ?? []) {
      if (this.slotOf(source)?.segment === stored?.segment) this.#slots.get(source.path)?.delete(source.stamp)
    }
    this.#segments.delete(name)
    ignoringErrors(() => removeFile(join(this.#folder, name)))
  }
}
