import { collectInSlices } from '../../core/base/slices.ts'
import type { LibraryItem } from './cards.ts'
import type { Card, ToPage } from './protocol.ts'

const BATCH = 1000

/** Keeps the page's cards equal to a list by sending what differs. */
export class CardFeed {
  /** What the page has, by card id. */
  readonly items = new Map<string, LibraryItem>()
  private readonly post: (message: ToPage) => PromiseLike<unknown>
  private hasPosted = false

  constructor(post: (message: ToPage) => PromiseLike<unknown>) {
    this.post = post
  }

  async send(list: Iterable<LibraryItem>, signal: AbortSignal): Promise<void> {
    const changed: Card[] = []
    const listed = new Set(await collectInSlices(this.store(list, changed), signal))
    let removed = [...this.items.keys()].filter((id) => !listed.has(id))
    for (const id of removed) this.items.delete(id)

    // The first message is sent even for an empty library, so that the page knows that loading is done.
    while (changed.length > 0 || removed.length > 0 || !this.hasPosted) {
      await this.post({ type: 'cards', changed: changed.splice(0, BATCH), removed })
      removed = []
      this.hasPosted = true
    }
  }

  /** Stores each item and yields its id. An unchanged card keeps its old objects, so the new ones are garbage-collected early. */
  private *store(list: Iterable<LibraryItem>, changed: Card[]): Generator<string> {
    for (const item of list) {
      const known = this.items.get(item.card.id)
      if (known && JSON.stringify(known.card) === JSON.stringify(item.card)) {
        Object.assign(known, item, { card: known.card })
      } else {
        this.items.set(item.card.id, item)
        changed.push(item.card)
      }
      yield item.card.id
    }
  }
}
