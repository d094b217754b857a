import { Refusal } from '../../core/base/refusal.ts'
import {
  draftEvolution,
  draftFromTurn,
  draftImprovement,
  type DraftResult,
  EPISODE_REACH,
  evidenceOf,
  findReasonNotToDraft,
  isEvidence,
  noteLearned,
  readSavedTurn,
  reviseCandidate,
  type SavedTurn,
  sourceOf,
} from '../../core/features/learning/index.ts'
import type { Ask } from '../../core/library/activity/requests.ts'
import { findTroubles } from '../../core/library/activity/suspects.ts'
import { listPending, requirePending } from '../../core/library/candidate.ts'
import { countToolCalls } from '../../core/library/sessions/tool-calls.ts'
import { PURGED_TITLE, readSessionInfo } from '../../core/library/skills/session-info.ts'
import { requireSkill } from '../../core/library/skills/skill.ts'
import { drafterFor, type JobContext } from './model.ts'
import { readEpisode, whileSaved } from './recorded-episode.ts'
import { asOneTurn } from './works.ts'

/** How much work after the chosen turn a request by the person covers. */
const LATER_WORK = 5
const REPAIRED_TURNS = 3

export type DraftingAsk = Extract<Ask, { type: 'draft' | 'revise' | 'evolve' | 'improve' }>

export function isDraftingAsk(ask: Ask): ask is DraftingAsk {
  return ask.type === 'draft' || ask.type === 'revise' || ask.type === 'evolve' || ask.type === 'improve'
}

/** The id of the saved turn of an automatic drafting request, or `undefined` if the user made the request. */
export function automaticTurnIdOf(ask: Ask): string | undefined {
  return ask.type === 'draft' ? ask.turnId : undefined
}

export async function runRequest(job: JobContext, ask: DraftingAsk): Promise<DraftResult | undefined> {
  const { desk } = job.runtime
  if (ask.type === 'draft') {
    if (ask.turnId !== undefined) return draftSaved(job, ask.turnId)
    const result = await draftRecorded(job, ask)
    if (ask.past) noteLearned(desk, { sessionId: ask.sessionId, turn: ask.turn, messageIds: ask.past.messageIds })
    return result
  }
  if (ask.type === 'improve') return improve(job, ask)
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
    draftFromTurn(await drafterFor(job, turn.route), turn)
  )
}

async function draftRecorded(job: JobContext, ask: Extract<Ask, { type: 'draft' }>): Promise<DraftResult | undefined> {
  const { sessionId, turn: number, hint, past } = ask
  const { desk, options } = job.runtime
  const saved = await readEpisode(job, {
    sessionId,
    choose(works) {
      const completed = works.filter(
        (each) => each.turns.at(-1)?.ending === 'completed' && each.turns.some((turn) => turn.number === (number ?? turn.number)),
      )
      const work = completed.findLast((each) => countToolCalls(asOneTurn(each.turns), options) > 0) ?? completed.at(-1)
      if (!work) throw new Refusal('not-found', `The session has no completed turn${number === undefined ? '' : ` ${number}`}.`)
      job.place = { sessionId, turn: work.turns[0]?.number }
      return work
    },
    later: (works) => (past ? works.slice(0, EPISODE_REACH) : number === undefined ? works.slice(-LATER_WORK) : []),
  })
  if (typeof saved === 'string') return { outcome: saved }
  job.place = placeOf(saved)
  return whileSaved(desk, [saved], async () => draftFromTurn(await drafterFor(job, saved.route), saved, { hint, past }))
}

async function improve(job: JobContext, { kind, path }: Extract<Ask, { type: 'improve' }>): Promise<DraftResult> {
  const { desk } = job.runtime
  const skill = requireSkill(desk, path)
  job.place = { skills: [skill.name] }
  const troubles = kind === 'repair' ? await findTroubles(desk, skill) : []
  const turns: SavedTurn[] = []
  for (const { sessionId, turn, corrected } of troubles.slice(-REPAIRED_TURNS)) {
    if (readSessionInfo(desk, sessionId)?.title === PURGED_TITLE) continue
    const saved = await readEpisode(job, {
      sessionId,
      choose: (works) => works.find((work) => work.turns.some(({ number }) => number === turn)) ?? works.at(-1)!,
      later: (works) => works.slice(0, corrected === undefined ? 0 : EPISODE_REACH),
      // Without its log, the model is still told what went wrong.
    }).catch(() => undefined)
    if (typeof saved === 'object') turns.push(saved)
  }
  return whileSaved(desk, turns, async () =>
    draftImprovement(await drafterFor(job, turns.at(-1)?.route), { kind, skill, troubles, turns }),
  )
}

function placeOf(saved: SavedTurn): JobContext['place'] {
  const { sessionId, turn, task, cwd } = evidenceOf(saved)
  return { sessionId, turn, task, cwd }
}
