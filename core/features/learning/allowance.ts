// Drafting that the user did not request has two limits per local day: candidates filed and model calls made.
import * as z from 'zod/mini'
import { MAX_PENDING_CANDIDATES } from '../../base/limits.ts'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { type Candidate, listPending } from '../../library/candidate.ts'
import type { Options } from '../../library/options/options.ts'
import { type Desk, statePath } from '../../store/desk.ts'
import { transact } from '../../store/journal/transaction.ts'
import { readState, writeState } from '../../store/state-file.ts'
import type { DraftResult } from './drafter.ts'
import { listCandidatesSince } from './recent-candidates.ts'

const CALLS_FOR_EACH_CANDIDATE = 5

type Limits = Pick<Options, 'maxProposalsPerDay' | 'maxCallsPerDay'>

const Calls = z.strictObject({ day: z.string(), all: z.int(), unattended: z.int() })
type Calls = z.infer<typeof Calls>

/** Returns the reason why automatic drafting must wait, if there is one. */
export async function findReasonNotToDraft(desk: Desk, limits: Limits, unattended: boolean): Promise<DraftResult | undefined> {
  if (listPending(desk).length >= MAX_PENDING_CANDIDATES) return { outcome: 'queue-full' }
  const { maxProposalsPerDay } = limits
  const isFull = countDraftedToday(await listCandidatesSince(desk, midnight())) >= maxProposalsPerDay
  const detail = isFull ? `maxProposalsPerDay: ${maxProposalsPerDay}` : reachedCallLimit(readCalls(desk), limits, unattended)
  return detail === undefined ? undefined : { outcome: 'allowance-spent', detail }
}

/** Returns the check for `admit`. It runs under the lock, so two processes cannot both file the day's last candidate. */
export async function allowanceCheck(desk: Desk, { maxProposalsPerDay }: Limits): Promise<() => void> {
  const known = await listCandidatesSince(desk, midnight())
  return () => {
    if (countDraftedToday([...known, ...listPending(desk)]) >= maxProposalsPerDay)
      throw new Refusal('limit', t('The daily limit of {0} candidates is reached.', maxProposalsPerDay))
  }
}

/** Counts a model call before it is made, so failed calls count too. Refuses if the daily limit is reached. */
export function spendCall(desk: Desk, limits: Limits, unattended: boolean): Promise<void> {
  return transact(desk, () => {
    const limit = reachedCallLimit(readCalls(desk), limits, unattended)
    if (limit !== undefined) throw new Refusal('limit', t('The daily limit of model calls is reached. {0}', limit))
    count(desk, 1, unattended)
  })
}

/** Takes back the count for a call that was never sent. */
export function refundCall(desk: Desk, unattended: boolean): Promise<void> {
  return transact(desk, () => count(desk, -1, unattended))
}

/** Unattended work may make half as many calls as the smaller limit, which leaves half of both limits for the user. */
function reachedCallLimit(calls: Calls, limits: Limits, unattended: boolean): string | undefined {
  const { maxProposalsPerDay, maxCallsPerDay = CALLS_FOR_EACH_CANDIDATE * maxProposalsPerDay } = limits
  const share = Math.floor(Math.min(maxProposalsPerDay, maxCallsPerDay) / 2)
  if (calls.all >= maxCallsPerDay) return `maxCallsPerDay: ${maxCallsPerDay}`
  return unattended && calls.unattended >= share
    ? t('Work that no person started can use {0} of those calls a day.', share)
    : undefined
}

function count(desk: Desk, change: number, unattended: boolean): void {
  const calls = readCalls(desk)
  const counted = {
    ...calls,
    all: Math.max(0, calls.all + change),
    unattended: Math.max(0, calls.unattended + (unattended ? change : 0)),
  }
  writeState(desk, callsPath(desk), counted, { durable: false })
}

function readCalls(desk: Desk): Calls {
  const day = new Date().toDateString()
  const calls = readState(desk, callsPath(desk), Calls)
  return calls?.day === day ? calls : { day, all: 0, unattended: 0 }
}

function callsPath(desk: Desk): string {
  return statePath(desk, 'drafting', 'calls.json')
}

/** Compares dates, so candidates dated in the future by a wrong clock do not count against today. */
function countDraftedToday(candidates: Candidate[]): number {
  const today = new Date().toDateString()
  const counts = ({ origin, kind, createdAt }: Candidate): boolean =>
    origin === 'drafted' && kind !== 'promote' && new Date(createdAt).toDateString() === today
  // A new skill and its corrections count once, since only one of them waits for review.
  return new Set(candidates.filter(counts).map(({ id, kind, earlier }) => (kind === 'new' ? (earlier[0] ?? id) : id))).size
}

function midnight(): number {
  return new Date().setHours(0, 0, 0, 0)
}
