// Settled candidates pile up without limit. To avoid blocking DSH, these functions read them in slices, newest first.
import { statSync } from 'node:fs'
import { collectInSlices } from '../../base/slices.ts'
import { Candidate, listPending, oldestFirst } from '../../library/candidate.ts'
import { type Desk, statePath } from '../../store/desk.ts'
import { listFolder } from '../../store/files.ts'
import { ID_NAME } from '../../store/ids.ts'
import { readState } from '../../store/state-file.ts'

interface Wanted {
  /** Older files are not read. */
  since?: number
  matches?(this: void, candidate: Candidate): boolean
  atMost?: number
}

/** The latest settled candidates that match, sorted oldest first. */
export async function findSettled(
  desk: Desk,
  { since = 0, matches = () => true, atMost = Infinity }: Wanted = {},
): Promise<Candidate[]> {
  const folder = statePath(desk, 'settled')
  const found: Candidate[] = []
  function* read(): Generator<void> {
    const files: { path: string; at: number }[] = []
    for (const name of listFolder(folder, ID_NAME)) {
      const path = statePath(desk, 'settled', name)
      const at = modifiedAt(path) ?? 0
      if (at >= since) files.push({ path, at })
      yield
    }
    for (const { path } of files.sort((a, b) => b.at - a.at)) {
      const candidate = readState(desk, path, Candidate)
      if (candidate && matches(candidate) && found.push(candidate) >= atMost) return
      yield
    }
  }
  if ((modifiedAt(folder) ?? -1) >= since) await collectInSlices(read())
  return found.sort(oldestFirst)
}

/** The pending candidates, and at least those settled since `time`. */
export async function listCandidatesSince(desk: Desk, time: number): Promise<Candidate[]> {
  // Pending candidates are read first, so a candidate that is settled meanwhile is not missed.
  const candidates = [...listPending(desk), ...(await findSettled(desk, { since: time }))]
  return [...new Map(candidates.map((candidate) => [candidate.id, candidate])).values()]
}

export function modifiedAt(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs
}
