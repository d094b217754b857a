import { setImmediate as nextTick } from 'node:timers/promises'
import { type Candidate, candidateFile, listPending, listSettled } from '../../core/library/candidate.ts'
import type { Shelf } from '../../core/library/skills/roots.ts'
import { listDamagedFiles } from '../../core/store/damaged.ts'
import type { Desk } from '../../core/store/desk.ts'
import { columns, localTime } from '../../core/text/columns.ts'
import { describeDamage, type Invocation, type Output } from './command.ts'
import { riskLine } from './lines.ts'
import type { PlanEvidence } from './plan-evidence.ts'

interface Review extends PlanEvidence {
  /** Where `accept` puts it without a flag, or `null` if the person must choose. */
  shelf: Shelf | null
}

export async function list(invocation: Invocation): Promise<Output> {
  const { desk, switches } = invocation
  const wantsRejected = switches.has('rejected')
  const candidates = wantsRejected ? listSettled(desk).filter(({ settled }) => settled?.as === 'rejected') : listPending(desk)
  const reviews = wantsRejected ? [] : await reviewsOf(invocation, candidates)
  const rows = columns(
    candidates.map(({ id, kind, name, createdAt, evidence, reason, settled }) => [
      id,
      kind,
      name,
      localTime(createdAt),
      settled?.reason ?? evidence[0]?.task ?? reason,
    ]),
  )
  const table = rows
    .split('\n')
    .flatMap((row, index) => [
      row,
      ...(reviews[index]?.risks ?? []).map((risk) => `    ${riskLine(risk)}`),
      ...(reviews[index]?.trials ?? []).map(({ summary }) => `    Trial: ${summary}`),
    ])
    .join('\n')
  const empty = wantsRejected
    ? 'No candidate has been rejected.'
    : 'No candidate is waiting. "skill-desk activity" says what recent turns led to.'
  const damaged = listDamagedFiles(desk).map(describeDamage)
  return {
    text: [table || empty, ...damaged].join('\n'),
    data: candidates.map((candidate, index) => ({ ...summaryOf(desk, candidate), ...reviews[index] })),
  }
}

/** The review feature is slow to load, so it is imported only if there are candidates. */
async function reviewsOf(invocation: Invocation, candidates: Candidate[]): Promise<Review[]> {
  if (candidates.length === 0) return []
  const { planAccept } = await import('../../core/features/review/index.ts')
  const { evidenceReader } = await import('./plan-evidence.ts')
  const evidenceOn = evidenceReader(invocation)
  const reviews: Review[] = []
  for (const candidate of candidates) {
    // As a slash command this runs inside DSH, whose event loop must not be held.
    await nextTick()
    try {
      const plan = planAccept(invocation.desk, candidate, { findHolder: () => undefined })
      const { root, needsShelf } = plan.skills[0]!
      reviews.push({ ...(await evidenceOn(plan)), shelf: needsShelf ? null : root.shelf })
    } catch {
      reviews.push({ risks: [], trials: [], shelf: null }) // `show` and `accept` say what is wrong with its files.
    }
  }
  return reviews
}

/** A candidate as `--json` prints it. */
export function summaryOf(desk: Desk, candidate: Candidate): object {
  const { id, kind, name, origin, createdAt, reason, evidence, proposals, sources, settled } = candidate
  return {
    id,
    kind,
    name,
    origin,
    createdAt,
    reason,
    evidence,
    settled,
    task: evidence[0]?.task,
    sessionId: evidence[0]?.sessionId,
    files: proposals.map((proposal) => candidateFile(desk, candidate, proposal)),
    target: proposals[0]?.target?.path,
    sources: sources.map(({ path }) => path),
  }
}
