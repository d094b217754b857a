import { collectInSlices } from '../../core/base/slices.ts'
import type { LibraryItem } from './cards.ts'
import type { Card, ToPage } from './protocol.ts'

const BATCH = 1000

/** Keeps the page's cards equal to a list by sending what differs. */
export class CardFeed {
  /** What the page has, by card id. */
  readonly entries = new Map<string, LibraryItem>()
  private readonly post: (message: ToPage) => PromiseLike<unknown>
  private hasPosted = false

  constructor(post: (message: ToPage) => PromiseLike<unknown>) {
    this.post = post
  }

  async send(list: Iterable<LibraryItem>, signal: AbortSignal): Promise<void> {
    const changed: Card[] = []
    const listed = new Set(await collectInSlices(this.take(list, changed), signal))
    let removed = [...this.entries.keys()].filter((id) => !listed.has(id))
    for (const id of removed) this.entries.delete(id)

    // An empty library is news too, the first time.
    while (changed.length > 0 || removed.length > 0 || !this.hasPosted) {
      await this.post({ type: 'cards', changed: changed.splice(0, BATCH), removed })
      removed = []
      this.hasPosted = true
    }
  }

  /** Stores each entry and yields its id. An unchanged card keeps its objects, so that the new ones die young and cost no memory. */
  private *take(list: Iterable<LibraryItem>, changed: Card[]): Generator<string> {
    for (const entry of list) {
      const known = this.entries.get(entry.card.id)
      if (known && JSON.stringify(known.card) === JSON.stringify(entry.card)) {
        Object.assign(known, entry, { card: known.card })
      } else {
        this.entries.set(entry.card.id, entry)
        changed.push(entry.card)
      }
      yield entry.card.id
    }
  }
}
