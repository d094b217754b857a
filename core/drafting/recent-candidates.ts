import { statSync } from 'node:fs'
import { Candidate, listPending } from '../review/candidate.ts'
import { type Desk, statePath } from '../state/desk.ts'
import { listFolder } from '../state/files.ts'
import { ID_NAME } from '../state/ids.ts'
import { readState } from '../state/state-file.ts'

/** The pending candidates, and at least those settled since `time`. The settled ones only grow, so older files are not read. */
export function listCandidatesSince(desk: Desk, time: number): Candidate[] {
  const recent = listFolder(statePath(desk, 'settled'), ID_NAME)
    .map((name) => statePath(desk, 'settled', name))
    .filter((path) => (modifiedAt(path) ?? 0) >= time)
  return [...listPending(desk), ...recent.flatMap((path) => readState(desk, path, Candidate) ?? [])]
}

export function modifiedAt(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs
}
