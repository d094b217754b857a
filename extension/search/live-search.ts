import type { SearchHit, SearchRequest } from '../worker/search-jobs.ts'
import type { Worker } from '../worker/worker.ts'

/** Rough matches are shown if the search takes longer than this. A built index answers much sooner. */
const ROUGH_MATCH_DELAY_MS = 50

/** `found` is absent while the index is being built: show rough matches until it comes. */
type Show = (query: string, found: SearchHit[] | undefined) => void

/** Searches as a person types. Only the latest query is answered. */
export class LiveSearch {
  private readonly worker: Pick<Worker, 'run'>
  private readonly search: Omit<SearchRequest, 'query'>
  private readonly show: Show
  private latest = 0
  /** The query whose real hits are shown. They stay visible while a change is being indexed. */
  private answered: string | undefined

  constructor(worker: Pick<Worker, 'run'>, search: Omit<SearchRequest, 'query'>, show: Show) {
    this.worker = worker
    this.search = search
    this.show = show
  }

  /** An empty query shows nothing, and gets the index ready. */
  async ask(query: string): Promise<void> {
    const searchId = ++this.latest
    if (query !== this.answered) this.answered = undefined
    const isWanted = (): boolean => searchId === this.latest && query !== ''
    const timer = setTimeout(() => isWanted() && query !== this.answered && this.show(query, undefined), ROUGH_MATCH_DELAY_MS)
    const found = await this.worker.run('search', { ...this.search, query }).finally(() => clearTimeout(timer))
    if (!isWanted()) return
    this.answered = query
    this.show(query, found)
  }

  /** Discards the result of any running search. */
  dispose(): void {
    this.latest++
  }
}
