import * as z from 'zod/mini'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { toLine } from '../../library/activity/activity.ts'
import { taskLine } from '../../library/activity/log-activity.ts'
import { describeSuspicion, findSuspectSkills } from '../../library/activity/suspects.ts'
import { type Candidate, type Evidence, findCandidate, listPending, targetsOf } from '../../library/candidate.ts'
import { readRecord } from '../../library/skills/records.ts'
import { readSkillFile, type Skill } from '../../library/skills/skill.ts'
import type { Desk } from '../../store/desk.ts'
import { maskSecrets } from '../../text/secrets/mask.ts'
import { addEvidence, fileCandidate } from '../review/index.ts'
import type { DraftResult } from './drafter.ts'
import { findSettled } from './recent-candidates.ts'

const LEAST_CONFIDENCE = 0.8
const MAX_REASON_CHARS = 500
const Reason = z.string().check(z.regex(/\S/))
const Confidence = z.number().check(z.gte(LEAST_CONFIDENCE), z.lte(1))

/** A model's unchecked claim that this session needs another session's skill. */
export interface PromotionClaim {
  /** The model's id for the skill, which should be a key of `offered`. */
  id: string
  reason: unknown
  confidence: unknown
  /** The session skills that the model was shown, by the id that the prompt gave each one. */
  offered: ReadonlyMap<string, Skill>
  /** The turn that needs the skill. Its `task` is already masked. */
  evidence: Evidence
  /** Returns the session, then the sessions that it is a fork or a subagent of. */
  ancestryOf(sessionId: string): Promise<string[]>
}

/** Checks the claim and files a `promote` candidate, or adds evidence to a pending one. A refusal is returned, not thrown. */
export async function filePromotion(desk: Desk, claim: PromotionClaim): Promise<DraftResult> {
  const skills = [claim.offered.get(claim.id)?.name ?? toLine(maskSecrets(claim.id), 64)]
  try {
    const { id, reason } = await promote(desk, claim)
    return { outcome: 'promotion-proposed', skills, detail: reason, candidateId: id }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    return { outcome: 'promotion-refused', skills, detail: error.message }
  }
}

async function promote(desk: Desk, claim: PromotionClaim): Promise<Candidate> {
  const { skill, owner, reason } = await check(claim)
  const { id, origin } = readRecord(desk, skill.path)
  const promotes = (candidate: Candidate): boolean =>
    candidate.kind === 'promote' && targetsOf(candidate).some((base) => base.id === id)
  if ((await findSettled(desk)).some((candidate) => candidate.settled?.as === 'rejected' && promotes(candidate))) {
    throw new Refusal('settled', t('Its promotion was rejected before.'))
  }
  const suspicion = (await findSuspectSkills(desk, [skill])).get(skill.path)
  if (suspicion) throw new Refusal('invalid', `${t('It is suspect.')} ${describeSuspicion(suspicion)}`)
  const needed = { ...claim.evidence, note: reason }
  const waiting = listPending(desk).find(promotes)
  if (waiting) return addEvidence(desk, waiting.id, [needed])

  const first = findCandidate(desk, origin?.candidateId ?? '')?.evidence.find(({ sessionId }) => sessionId === owner) ?? {
    at: origin?.at ?? new Date(skill.modifiedAt).toISOString(),
    sessionId: owner,
    task: origin?.task ?? taskLine(maskSecrets(skill.description)),
  }
  const text = readSkillFile(skill.path).toString()
  const { name, path } = skill
  const skills = [{ name, text, target: { name, path, text } }]
  const { candidate } = await fileCandidate(desk, {
    kind: 'promote',
    origin: 'drafted',
    reason,
    evidence: [first, needed],
    skills,
  })
  if (candidate.kind !== 'promote') throw new Refusal('busy', t('Another candidate for it is waiting; review that one first.'))
  return candidate
}

async function check(claim: PromotionClaim): Promise<{ skill: Skill; owner: string; reason: string }> {
  const skill = claim.offered.get(claim.id)
  const owner = skill?.root.sessionId
  if (!skill || owner === undefined) throw new Refusal('invalid', t('The model named a skill that was not on the offered list.'))
  const [ours, theirs] = await Promise.all([claim.ancestryOf(claim.evidence.sessionId), claim.ancestryOf(owner)])
  if (ours.some((session) => theirs.includes(session))) {
    throw new Refusal('invalid', t('This is the same session, or a fork or a subagent of it, so the need is not independent.'))
  }
  const reason = Reason.safeParse(claim.reason).data
  if (reason === undefined) throw new Refusal('invalid', t('The model gave no reason.'))
  if (!Confidence.safeParse(claim.confidence).success) {
    throw new Refusal('invalid', t('The model’s confidence was not between {0} and 1.', LEAST_CONFIDENCE))
  }
  return { skill, owner, reason: toLine(maskSecrets(reason), MAX_REASON_CHARS) }
}
