import type { Found, SearchRequest } from '../worker/search-jobs.ts'
import type { Worker } from '../worker/worker.ts'

/** A warm index answers well within this. */
const PATIENCE_MS = 50

/** `found` is absent while the index is being built: show rough matches until it comes. */
type Show = (query: string, found: Found[] | undefined) => void

/** Searches as a person types. Only the latest query is answered. */
export class LiveSearch {
  private readonly worker: Pick<Worker, 'run'>
  private readonly search: Omit<SearchRequest, 'query'>
  private readonly show: Show
  private latest = 0
  /** The query whose real hits are on show. They stay there while a change is indexed. */
  private answered: string | undefined

  constructor(worker: Pick<Worker, 'run'>, search: Omit<SearchRequest, 'query'>, show: Show) {
    this.worker = worker
    this.search = search
    this.show = show
  }

  /** An empty query shows nothing, and gets the index ready. */
  async ask(query: string): Promise<void> {
    const turn = ++this.latest
    if (query !== this.answered) this.answered = undefined
    const isWanted = (): boolean => turn === this.latest && query !== ''
    const timer = setTimeout(() => isWanted() && query !== this.answered && this.show(query, undefined), PATIENCE_MS)
    const found = await this.worker.run('search', { ...this.search, query }).finally(() => clearTimeout(timer))
    if (!isWanted()) return
    this.answered = query
    this.show(query, found)
  }

  /** Drops the answer that is on its way. */
  dispose(): void {
    this.latest++
  }
}
