import { analyseRequests } from './analysis.ts'
import { Engine } from './engine.ts'
import type { ExampleSlot } from './postings.ts'
import type { PastRequest } from './repeats.ts'
import { SEGMENT_SKILLS, SegmentPacker } from './segment.ts'
import type { Searchable, SkillIndex } from './skill-index.ts'
import { termIds } from './terms.ts'

/** Collects requests that skills are known to have served. */
export class ExampleList {
  readonly requests: PastRequest[] = []
  readonly #slots: ExampleSlot[] = []
  readonly #seen = new Set<string>()
  readonly #packer = new SegmentPacker()
  /** The skill of each request that is not packed yet. */
  #positions: number[] = []

  /** `search` is another wording of the request. A request that was cut ends in `…`, and `fingerprint` stands for all of it. */
  add(position: number, request: string, search = '', fingerprint?: string): void {
    const key = [position, request, search, fingerprint].join('\n')
    if (this.#seen.has(key)) return
    this.#seen.add(key)
    this.requests.push({ position, ids: request.endsWith('…') ? [] : termIds(request), fingerprint })
    // The start of a long request may be a template's, which says nothing of the skill.
    this.#packer.add(analyseRequests([fingerprint === undefined ? request : '', search], 'person'))
    if (this.#positions.push(position) === SEGMENT_SKILLS) this.#pack()
  }

  slots(): ExampleSlot[] {
    if (this.#positions.length > 0) this.#pack()
    return this.#slots
  }

  #pack(): void {
    const segment = this.#packer.pack()
    this.#slots.push(...this.#positions.map((position, slot) => ({ segment, slot, position })))
    this.#positions = []
  }
}

/** An index in which skills are also found by the words of their past requests and their cases. */
export function withExamples<S extends Searchable>(
  index: SkillIndex<S>,
  served: ExampleList,
  cases: readonly ExampleSlot[],
): SkillIndex<S> {
  const examples = [...cases, ...served.slots()]
  return examples.length === 0 ? index : { ...index, engine: new Engine(index.slots, examples), requests: served.requests }
}
