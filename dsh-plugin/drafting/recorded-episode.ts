import { messageOf, Refusal } from '../../core/base/refusal.ts'
import { isOnlyThanks, releaseSavedTurn, type SavedTurn, saveTurn } from '../../core/features/learning/index.ts'
import { readTurns } from '../../core/library/sessions/turn.ts'
import type { Desk } from '../../core/store/desk.ts'
import { readRecordedSession } from '../dsh-versions/sessions.ts'
import { SessionSecrets } from '../runtime/session-secrets.ts'
import { ancestryOf, isSubagent } from '../runtime/subagents.ts'
import type { JobContext } from './model.ts'
import { SessionReader } from './session-reader.ts'
import { asOneTurn, type Work } from './works.ts'

/** How much work before the chosen turn an episode covers. */
const EARLIER_WORK = 3

export interface EpisodeChoice {
  sessionId: string
  /** Picks the work that the episode is about. It throws if there is none. */
  choose(works: Work[]): Work
  /** Picks from the work after that, in which the person may have corrected it. */
  later(works: Work[]): Work[]
}

/** Reads an episode from the log of a live or ended session, or says why it may not be used. It adds to the job's secrets. */
export async function readEpisode(job: JobContext, choice: EpisodeChoice): Promise<SavedTurn | 'subagent-turn' | 'recipe-turn'> {
  const { ctx, runtime } = job
  const { sessionId } = choice
  const { header, events } = await readRecordedSession(ctx, sessionId).catch((error: unknown) => {
    throw new Refusal('not-found', `DSH cannot read the session ${sessionId}: ${messageOf(error)}`)
  })
  if (isSubagent(header)) return 'subagent-turn'
  const { turns, route } = await readTurns({ header, events })
  const reader = new SessionReader(runtime, sessionId)
  const works = await reader.catchUp(turns, () => ancestryOf(ctx, sessionId))
  const work = choice.choose(works)
  job.secrets = [...job.secrets, ...(await new SessionSecrets(() => Promise.resolve(turns)).all())]
  const isPartOfIt = (each: Work): boolean => !each.ranRecipe && each.origin === 'person' && !isOnlyThanks(asOneTurn(each.turns))
  const at = works.indexOf(work)
  const later = work.ranRecipe ? [] : choice.later(works.slice(at + 1).filter(isPartOfIt))
  const episode = [...works.slice(0, at).filter(isPartOfIt).slice(-EARLIER_WORK), work, ...later]
  const saved = await reader.read(episode.at(-1)!, { route, secrets: job.secrets, withSteps: true, leadUp: episode.slice(0, -1) })
  return saved ?? 'recipe-turn'
}

/** Keeps the turns on disk while `draft` runs, and afterwards only if a candidate has them as its evidence. */
export async function whileSaved<T>(desk: Desk, turns: SavedTurn[], draft: () => Promise<T>): Promise<T> {
  for (const turn of turns) saveTurn(desk, turn)
  try {
    return await draft()
  } finally {
    for (const { id } of turns) await releaseSavedTurn(desk, id)
  }
}
