import { Languages } from './languages.ts'
import { type ExampleSlot, Postings } from './postings.ts'
import type { Slot } from './segment.ts'

/** The terms of a list of skills. Indexes of the same skills share one engine, and what it has gathered. */
export class Engine {
  readonly postings: Postings
  readonly #usages = new WeakMap<Int32Array, number>()
  #languages: Languages | undefined

  constructor(slots: readonly Slot[], examples: readonly ExampleSlot[] = []) {
    this.postings = new Postings(slots, examples)
  }

  get languages(): Languages {
    return (this.#languages ??= new Languages(this.postings))
  }

  has(id: number): boolean {
    return this.postings.of(id).length > 0
  }

  /** The share of the skills of the term's language that use it. */
  usage(id: number, isUnspaced: boolean): number {
    const entries = this.postings.of(id)
    let usage = this.#usages.get(entries)
    if (usage === undefined) this.#usages.set(entries, (usage = this.languages.usage(entries, isUnspaced)))
    return usage
  }

  rarity(id: number, isUnspaced: boolean): number {
    return this.languages.rarity(this.usage(id, isUnspaced), isUnspaced)
  }
}
