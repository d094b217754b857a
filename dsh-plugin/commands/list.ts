import { type Candidate, listPending, listSettled, proposalFile } from '../../core/review/candidate.ts'
import type { Desk } from '../../core/state/desk.ts'
import { listDamagedFiles } from '../../core/state/damaged.ts'
import { columns, localTime } from './columns.ts'
import { describeDamage, type Invocation, type Output } from './command.ts'

export function list({ desk, switches }: Invocation): Output {
  const wantsRejected = switches.has('rejected')
  const candidates = wantsRejected ? listSettled(desk).filter(({ settled }) => settled?.as === 'rejected') : listPending(desk)
  const table = columns(
    candidates.map(({ id, kind, name, createdAt, evidence, reason, settled }) => [
      id,
      kind,
      name,
      localTime(createdAt),
      settled?.reason ?? evidence[0]?.task ?? reason,
    ]),
  )
  const empty = wantsRejected
    ? 'No candidate has been rejected.'
    : 'No candidate is waiting. "skill-desk activity" says what recent turns led to.'
  const damaged = listDamagedFiles(desk).map(describeDamage)
  return { text: [table || empty, ...damaged].join('\n'), data: candidates.map((candidate) => summaryOf(desk, candidate)) }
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
