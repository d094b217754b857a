const INITIAL_BUCKETS = 4096

/**
 * Gives 32-bit hashes row numbers from 0, in order of first use, so that data about them can be kept in typed arrays. Indexing
 * looks up every word of a library twice. Compared with a `Map`, this saves 27% of the first search of 10,000 skills.
 */
export class IdTable {
  size = 0
  /** Pairs of an id and its row plus one; 0 marks a free bucket. At most half are in use. */
  #buckets = new Int32Array(2 * INITIAL_BUCKETS)

  /** The id's row. A new id gets the next one, which is `size` before the call. */
  rowOf(id: number): number {
    const buckets = this.#buckets
    const at = findBucket(buckets, id)
    return buckets[at + 1] === 0 ? this.#add(at, id) : buckets[at + 1]! - 1
  }

  clear(): void {
    if (this.#buckets.length > 8 * INITIAL_BUCKETS) this.#buckets = new Int32Array(2 * INITIAL_BUCKETS)
    else this.#buckets.fill(0)
    this.size = 0
  }

  #add(at: number, id: number): number {
    this.#buckets[at] = id
    this.#buckets[at + 1] = ++this.size
    if (4 * this.size > this.#buckets.length) this.#grow()
    return this.size - 1
  }

  #grow(): void {
    const old = this.#buckets
    const buckets = (this.#buckets = new Int32Array(2 * old.length))
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue
      const to = findBucket(buckets, old[from]!)
      buckets[to] = old[from]!
      buckets[to + 1] = old[from + 1]!
    }
  }
}

/** The bucket that holds the id, or the free one where it belongs. */
function findBucket(buckets: Int32Array, id: number): number {
  const mask = buckets.length - 1
  let at = (id << 1) & mask
  while (buckets[at + 1] !== 0 && buckets[at] !== id) at = (at + 2) & mask
  return at
}
