import { collectInSlices } from '../../core/base/slices.ts'
import type { Risk } from '../../core/features/review/index.ts'
import { type Candidate, candidateFile, listPending, listSettled } from '../../core/library/candidate.ts'
import type { Shelf } from '../../core/library/skills/roots.ts'
import { listDamagedFiles } from '../../core/store/damaged.ts'
import type { Desk } from '../../core/store/desk.ts'
import { columns, localTime, riskLine } from './columns.ts'
import { describeDamage, type Invocation, type Output } from './command.ts'

interface Review {
  risks: Risk[]
  /** Where `accept` puts it without a flag, or `null` if the person must choose. */
  shelf: Shelf | null
}

export async function list({ desk, switches }: Invocation): Promise<Output> {
  const wantsRejected = switches.has('rejected')
  const candidates = wantsRejected ? listSettled(desk).filter(({ settled }) => settled?.as === 'rejected') : listPending(desk)
  const reviews = wantsRejected ? [] : await reviewsOf(desk, candidates)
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
    .flatMap((row, index) => [row, ...(reviews[index]?.risks ?? []).map((risk) => `    ${riskLine(risk)}`)])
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
async function reviewsOf(desk: Desk, candidates: Candidate[]): Promise<Review[]> {
  if (candidates.length === 0) return []
  const { findRisks, planAccept } = await import('../../core/features/review/index.ts')
  function* read(): Generator<Review> {
    for (const candidate of candidates) {
      try {
        const plan = planAccept(desk, candidate, { findHolder: () => undefined })
        const { root, needsShelf } = plan.skills[0]!
        yield { risks: findRisks(desk, plan), shelf: needsShelf ? null : root.shelf }
      } catch {
        yield { risks: [], shelf: null } // `show` and `accept` say what is wrong with its files.
      }
    }
  }
  return collectInSlices(read())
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
