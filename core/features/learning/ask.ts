import { isDeepStrictEqual } from 'node:util'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { type Ask, leaveRequest, listRequests, type Request } from '../../library/activity/requests.ts'
import { findTroubles } from '../../library/activity/suspects.ts'
import { listPending, requirePending, retiresSources, targetsOf } from '../../library/candidate.ts'
import { readRecord } from '../../library/skills/records.ts'
import { requireSkill, type Skill } from '../../library/skills/skill.ts'
import type { Desk } from '../../store/desk.ts'
import { maskSecrets } from '../../text/secrets/mask.ts'
import { checkNotPinned } from '../review/index.ts'
import { CASES_TASK } from './drafted-cases.ts'

export type EvolutionKind = Extract<Ask, { type: 'evolve' }>['kind']
export type ImprovementKind = Extract<Ask, { type: 'improve' }>['kind']

const MAX_INSTRUCTION_CHARS = 4000
const MAX_SOURCES = 8

/** Asks DSH for a candidate from a live or recorded session. `turn` defaults to the last turn that did some work. */
export async function requestDraft(desk: Desk, sessionId: string, turn?: number, hint = ''): Promise<Request> {
  if (!/^[^\p{Cc}]{1,200}$/u.test(sessionId.trim()))
    throw new Refusal('invalid', t('"{0}" is not a session id.', sessionId.slice(0, 200)))
  return leaveOnce(desk, {
    type: 'draft',
    sessionId: sessionId.trim(),
    ...(turn === undefined ? {} : { turn }),
    ...(hint.trim() && { hint: cleanInstruction(hint) }),
  })
}

/** Asks DSH to redraft a pending candidate, from its text as last saved. The earlier text is kept. */
export async function requestRevision(desk: Desk, candidateId: string, instruction: string): Promise<Request> {
  requirePending(desk, candidateId)
  if (!instruction.trim()) throw new Refusal('invalid', t('Say what should change.'))
  return leaveOnce(desk, { type: 'revise', candidateId, instruction: cleanInstruction(instruction) })
}

/** Asks DSH to merge, compose, split or replace the skills at `paths`. */
export async function requestEvolution(desk: Desk, kind: EvolutionKind, paths: string[], instruction = ''): Promise<Request> {
  const skills = [...new Set(paths)].map((path) => requireSkill(desk, path))
  if (kind === 'split' && skills.length !== 1) throw new Refusal('invalid', t('Choose one skill to split.'))
  if (skills.length < (kind === 'merge' || kind === 'compose' ? 2 : 1)) {
    throw new Refusal('invalid', kind === 'replace' ? t('Choose a skill to replace.') : t('Choose at least two skills.'))
  }
  if (skills.length > MAX_SOURCES) throw new Refusal('limit', t('The limit is {0} skills at a time.', MAX_SOURCES))
  if (retiresSources(kind)) for (const skill of skills) checkNotPinned(desk, skill)
  const extra = instruction.trim() ? { instruction: cleanInstruction(instruction) } : {}
  return leaveOnce(desk, { type: 'evolve', kind, skills: skills.map(({ path }) => ({ path })), ...extra })
}

/** Asks DSH to repair the skill at `path` from the uses that went badly, or to write cases for it. */
export async function requestImprovement(desk: Desk, kind: ImprovementKind, path: string): Promise<Request> {
  const skill = requireSkill(desk, path)
  checkCanTakeCandidate(desk, skill)
  if (kind === 'repair' && (await findTroubles(desk, skill)).length === 0)
    throw new Refusal(
      'not-found',
      t('No use of this version of {0} went badly, so there is nothing to repair it from.', skill.name),
    )
  return leaveOnce(desk, { type: 'improve', kind, path: skill.path })
}

/** Refuses a pinned skill, and one with a pending candidate, whose place a new candidate would take. */
export function checkCanTakeCandidate(desk: Desk, skill: Skill): void {
  checkNotPinned(desk, skill)
  const { id } = readRecord(desk, skill.path)
  if (listPending(desk).some((candidate) => targetsOf(candidate).some((target) => target.id === id)))
    throw new Refusal('busy', t('A candidate for {0} is waiting. Review that one first.', skill.name))
}

/** Asks DSH to add cases to a pending candidate. */
export function requestCasesForCandidate(desk: Desk, candidateId: string): Promise<Request> {
  requirePending(desk, candidateId)
  return leaveOnce(desk, { type: 'revise', candidateId, instruction: CASES_TASK, writesCases: true })
}

function cleanInstruction(instruction: string): string {
  if (instruction.length > MAX_INSTRUCTION_CHARS) {
    throw new Refusal('limit', t('The limit for an instruction is {0} characters.', MAX_INSTRUCTION_CHARS))
  }
  return maskSecrets(instruction.trim())
}

/** Reuses an identical waiting request, so a second click does not cause a second model call. */
export async function leaveOnce(desk: Desk, ask: Ask): Promise<Request> {
  // A claimed drafting request is not reused, because the session may have had another turn since.
  const repeats = (request: Request): boolean =>
    isDeepStrictEqual(request.ask, ask) && (ask.type !== 'draft' || request.claimedBy === undefined)
  return listRequests(desk).find(repeats) ?? leaveRequest(desk, ask)
}
