import type { Options } from '../../core/library/options/options.ts'
import { isWorthJudging } from './episode.ts'
import type { Work } from './works.ts'

const MOST_GATHERED = 8
const MOST_IN_BACKGROUND = 2

/** The work of one session that is waiting to be judged, and the work before it. */
export class SessionEpisodes {
  /** Short or unfinished work that was not judged yet. */
  gathered: Work[] = []
  /** The last work before that. */
  background: Work[] = []
  /** The request that will judge the gathered work once the session is quiet. */
  requestId: string | undefined

  isWorthJudgingWith(work: Work, options: Options): boolean {
    return isWorthJudging([...this.gathered, work], this.background, options)
  }

  /** Adds work to the episode. Long work ends the episode, and so does the work that fills it. */
  join(work: Work, isShort: boolean): void {
    if (isShort && this.gathered.length < MOST_GATHERED) this.gathered.push(work)
    else this.end(work)
  }

  /** Moves the gathered work, and any that follows it, into the background. */
  end(...later: Work[]): void {
    const ended = [...this.gathered.splice(0), ...later].filter((work) => !work.ranRecipe)
    this.background = [...this.background, ...ended].slice(-MOST_IN_BACKGROUND)
  }
}
