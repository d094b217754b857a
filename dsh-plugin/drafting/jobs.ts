import { messageOf, Refusal } from '../../core/base/refusal.ts'
import {
  draftEvolution,
  draftFromTurn,
  type DraftResult,
  evidenceOf,
  findReasonNotToDraft,
  isEvidence,
  readSavedTurn,
  releaseSavedTurn,
  reviseCandidate,
  type SavedTurn,
  saveTurn,
  sourceOf,
} from '../../core/features/learning/index.ts'
import type { Ask } from '../../core/library/activity/requests.ts'
import { listPending, requirePending } from '../../core/library/candidate.ts'
import { requireSkill } from '../../core/library/skills/skill.ts'
import { readRecordedSession } from '../dsh-versions/index.ts'
import { SessionSecrets } from '../runtime/session-secrets.ts'
import { countToolCalls } from '../runtime/skill-loads.ts'
import { ancestryOf, isSubagent } from '../runtime/subagents.ts'
import { readLog } from '../runtime/turns.ts'
import { isOnlyThanks } from './episode.ts'
import { drafterFor, type JobContext } from './model.ts'
import { SessionReader } from './session-reader.ts'
import { asOneTurn, type Work } from './works.ts'

/** How much work before and after the chosen turn a request by the person covers. */
const EARLIER_WORK = 3
const LATER_WORK = 5

export type DraftingAsk = Extract<Ask, { type: 'draft' | 'revise' | 'evolve' }>

export function isDraftingAsk(ask: Ask): ask is DraftingAsk {
  return ask.type === 'draft' || ask.type === 'revise' || ask.type === 'evolve'
}

/** The id of the saved turn of an automatic drafting request, or `undefined` if the user made the request. */
export function automaticTurnIdOf(ask: Ask): string | undefined {
  return ask.type === 'draft' ? ask.turnId : undefined
}

export async function runRequest(job: JobContext, ask: DraftingAsk): Promise<DraftResult | undefined> {
  const { desk } = job.runtime
  if (ask.type === 'draft') {
    return ask.turnId === undefined ? draftRecorded(job, ask) : draftSaved(job, ask.turnId)
  }
  if (ask.type === 'evolve') {
    const skills = ask.skills.map(({ path }) => requireSkill(desk, path))
    job.place = { skills: skills.map(({ name }) => name) }
    return draftEvolution(await drafterFor(job, undefined), { kind: ask.kind, skills, instruction: ask.instruction })
  }
  // If an earlier request already revised the candidate, this instruction applies to that revision.
  const candidate =
    listPending(desk).find(({ earlier }) => earlier.includes(ask.candidateId)) ?? requirePending(desk, ask.candidateId)
  job.place = { skills: [candidate.name] }
  // The prompt includes the source turn, so use the model that has already seen that turn.
  const route = readSavedTurn(desk, sourceOf(candidate)?.turnId)?.route
  return reviseCandidate(await drafterFor(job, route), candidate.id, ask.instruction)
}

async function draftSaved(job: JobContext, turnId: string): Promise<DraftResult | undefined> {
  const { desk, options } = job.runtime
  const turn = readSavedTurn(desk, turnId)
  // The turn was purged, or a process died after filing the candidate but before removing the request.
  if (!turn || (await isEvidence(desk, turnId))) return undefined
  job.place = placeOf(turn)
  return (
    (await findReasonNotToDraft(desk, options, job.payer === 'unattended')) ??
    draftFromTurn(await drafterFor(job, turn.route), turn, false)
  )
}

async function draftRecorded(job: JobContext, ask: Extract<Ask, { type: 'draft' }>): Promise<DraftResult | undefined> {
  const { sessionId, turn: number, hint } = ask
  const { ctx, runtime } = job
  const { desk, options } = runtime
  const { header, events } = await readRecordedSession(ctx, sessionId).catch((error: unknown) => {
    throw new Refusal('not-found', `DSH cannot read the session ${sessionId}: ${messageOf(error)}`)
  })
  if (isSubagent(header)) return { outcome: 'subagent-turn' }
  const { turns, route } = await readLog({ header, events })
  const reader = new SessionReader(runtime, sessionId)
  const works = await reader.catchUp(turns, () => ancestryOf(ctx, sessionId))
  const completed = works.filter(
    (each) => each.turns.at(-1)?.ending === 'completed' && each.turns.some((turn) => turn.number === (number ?? turn.number)),
  )
  const work = completed.findLast((each) => countToolCalls(asOneTurn(each.turns), options) > 0) ?? completed.at(-1)
  if (!work) throw new Refusal('not-found', `The session has no completed turn${number === undefined ? '' : ` ${number}`}.`)

  job.place = { sessionId, turn: work.turns[0]?.number }
  job.secrets = await new SessionSecrets(() => Promise.resolve(turns)).all()
  // The episode goes on to the end of the session, because the person may have corrected the work afterwards.
  const isPartOfIt = (each: Work): boolean => !each.ranRecipe && each.origin === 'person' && !isOnlyThanks(asOneTurn(each.turns))
  const at = works.indexOf(work)
  const later =
    number === undefined && !work.ranRecipe
      ? works
          .slice(at + 1)
          .filter(isPartOfIt)
          .slice(-LATER_WORK)
      : []
  const episode = [...works.slice(0, at).filter(isPartOfIt).slice(-EARLIER_WORK), work, ...later]
  const saved = await reader.read(episode.at(-1)!, { route, secrets: job.secrets, withSteps: true, leadUp: episode.slice(0, -1) })
  if (!saved) return { outcome: 'recipe-turn' }
  job.place = placeOf(saved)
  saveTurn(desk, saved)
  try {
    return await draftFromTurn(await drafterFor(job, route), saved, true, hint)
  } finally {
    await releaseSavedTurn(desk, saved.id)
  }
}

function placeOf(saved: SavedTurn): JobContext['place'] {
  const { sessionId, turn, task } = evidenceOf(saved)
  return { sessionId, turn, task }
}
