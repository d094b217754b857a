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
} from '../../core/features/learning/index.ts'
import type { Ask } from '../../core/library/activity/requests.ts'
import { listPending, requirePending } from '../../core/library/candidate.ts'
import { requireSkill } from '../../core/library/skills/skill.ts'
import { readRecordedSession } from '../dsh-versions/index.ts'
import { SessionSecrets } from '../runtime/session-secrets.ts'
import { countToolCalls } from '../runtime/skill-loads.ts'
import { ancestryOf, isSubagent } from '../runtime/subagents.ts'
import { readLog } from '../runtime/turns.ts'
import { drafterFor, type JobContext } from './model.ts'
import { SessionReader } from './session-reader.ts'
import { asOneTurn } from './works.ts'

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
    return ask.turnId === undefined ? draftRecorded(job, ask.sessionId, ask.turn) : draftSaved(job, ask.turnId)
  }
  if (ask.type === 'evolve') {
    const skills = ask.skills.map(({ path }) => requireSkill(desk, path))
    job.place = { skills: skills.map(({ name }) => name) }
    return draftEvolution(await drafterFor(job, undefined), { kind: ask.kind, skills, instruction: ask.instruction })
  }
  // If an earlier request already revised the candidate, this instruction applies to that revision.
  const { id, name, evidence } =
    listPending(desk).find(({ earlier }) => earlier.includes(ask.candidateId)) ?? requirePending(desk, ask.candidateId)
  job.place = { skills: [name] }
  // The prompt includes the source turn, so use the model that has already seen that turn.
  const route = readSavedTurn(desk, evidence.find(({ turnId }) => turnId)?.turnId)?.route
  return reviseCandidate(await drafterFor(job, route), id, ask.instruction)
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

async function draftRecorded(job: JobContext, sessionId: string, number: number | undefined): Promise<DraftResult | undefined> {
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
  const saved = await reader.read(work, { route, secrets: job.secrets, withSteps: true })
  if (!saved) return { outcome: 'recipe-turn' }
  job.place = placeOf(saved)
  saveTurn(desk, saved)
  try {
    return await draftFromTurn(await drafterFor(job, route), saved, true)
  } finally {
    await releaseSavedTurn(desk, saved.id)
  }
}

function placeOf(saved: SavedTurn): JobContext['place'] {
  const { sessionId, turn, task } = evidenceOf(saved)
  return { sessionId, turn, task }
}
