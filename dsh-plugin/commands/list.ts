import { type Candidate, listPending, listSettled, proposalFile } from '../../core/review/candidate.ts'
import type { Risk } from '../../core/review/risks.ts'
import type { Desk } from '../../core/state/desk.ts'
import { listDamagedFiles } from '../../core/state/damaged.ts'
import { collectInSlices } from '../../core/state/slices.ts'
import { columns, localTime } from './columns.ts'
import { describeDamage, type Invocation, type Output } from './command.ts'
import { riskLine } from './risk-line.ts'

export async function list({ desk, switches }: Invocation): Promise<Output> {
  const wantsRejected = switches.has('rejected')
  const candidates = wantsRejected ? listSettled(desk).filter(({ settled }) => settled?.as === 'rejected') : listPending(desk)
  const risks = wantsRejected ? [] : await risksOf(desk, candidates)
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
    .flatMap((row, index) => [row, ...(risks[index] ?? []).map((risk) => `    ${riskLine(risk)}`)])
    .join('\n')
  const empty = wantsRejected
    ? 'No candidate has been rejected.'
    : 'No candidate is waiting. "skill-desk activity" says what recent turns led to.'
  const damaged = listDamagedFiles(desk).map(describeDamage)
  return {
    text: [table || empty, ...damaged].join('\n'),
    data: candidates.map((candidate, index) => ({ ...summaryOf(desk, candidate), risks: risks[index] })),
  }
}

/** Planning reads skills, and that code is slow to load, so an empty list does without it. */
async function risksOf(desk: Desk, candidates: Candidate[]): Promise<Risk[][]> {
  if (candidates.length === 0) return []
  const [{ planAccept }, { findRisks }] = await Promise.all([
    import('../../core/review/plan.ts'),
    import('../../core/review/risks.ts'),
  ])
  function* read(): Generator<Risk[]> {
    for (const candidate of candidates) {
      try {
        yield findRisks(planAccept(desk, candidate, { findHolder: () => undefined }))
      } catch {
        yield [] // `show` and `accept` say what is wrong with its files.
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
    files: proposals.map((proposal) => proposalFile(desk, candidate, proposal)),
    target: proposals[0]?.target?.path,
    sources: sources.map(({ path }) => path),
  }
}
