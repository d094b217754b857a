import { isDeepStrictEqual } from 'node:util'
import { collectInSlices } from '../../core/state/slices.ts'
import type { Entry } from './cards.ts'
import type { Card, ToPage } from './protocol.ts'

const BATCH = 1000

/** Keeps the page's cards equal to a list by sending what differs. */
export class CardFeed {
  /** What the page has, by card id. */
  entries = new Map<string, Entry>()
  private readonly post: (message: ToPage) => PromiseLike<unknown>
  private hasPosted = false

  constructor(post: (message: ToPage) => PromiseLike<unknown>) {
    this.post = post
  }

  async send(list: Iterable<Entry>, signal: AbortSignal): Promise<void> {
    const before = this.entries
    const after = new Map<string, Entry>()
    const changed: Card[] = []
    await collectInSlices(
      (function* () {
        for (const entry of list) {
          const known = before.get(entry.card.id)
          const isSame = known !== undefined && isDeepStrictEqual(known.card, entry.card)
          // Keeping the old objects lets the new ones die young, where they cost no memory.
          after.set(entry.card.id, isSame ? Object.assign(known, entry, { card: known.card }) : entry)
          if (!isSame) changed.push(entry.card)
          yield
        }
      })(),
      signal,
    )
    this.entries = after

    let removed = [...before.keys()].filter((id) => !after.has(id))
    // An empty library is news too, the first time.
    while (changed.length > 0 || removed.length > 0 || !this.hasPosted) {
      await this.post({ type: 'cards', changed: changed.splice(0, BATCH), removed })
      removed = []
      this.hasPosted = true
    }
  }
}
