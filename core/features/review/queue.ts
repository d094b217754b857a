import { readdirSync } from 'node:fs'
import { Candidate, listPending, oldestFirst, projectOfCandidate, targetsOf } from '../../library/candidate.ts'
import { type Desk, statePath } from '../../store/desk.ts'
import { unlessMissing } from '../../store/files.ts'
import { ID_NAME } from '../../store/ids.ts'
import { readState } from '../../store/state-file.ts'

/** Indexes pending candidates by what they change, so that filing thousands stays fast. Their evidence may be out of date. */
export class Queue {
  readonly #desk: Desk
  /** By file name. */
  readonly #waiting = new Map<string, Candidate>()
  readonly #filesByClaim = new Map<string, string[]>()

  constructor(desk: Desk) {
    this.#desk = desk
  }

  get size(): number {
    return this.#waiting.size
  }

  /** Syncs with the disk, yielding after each candidate. A candidate's targets never change, so each is read only once. */
  *refresh(): Generator<void> {
    const folder = statePath(this.#desk, 'pending')
    const files = new Set(unlessMissing(() => readdirSync(folder)))
    for (const file of this.#waiting.keys()) if (!files.delete(file)) this.#waiting.delete(file)
    for (const file of files) {
      const candidate = ID_NAME.test(file) && readState(this.#desk, statePath(this.#desk, 'pending', file), Candidate)
      if (candidate) yield this.add(candidate)
    }
  }

  add(candidate: Candidate): void {
    const file = `${candidate.id}.json`
    this.#waiting.set(file, candidate)
    for (const claim of claimsOf(candidate)) this.#filesByClaim.set(claim, [...(this.#filesByClaim.get(claim) ?? []), file])
  }

  remove({ id }: Candidate): void {
    this.#waiting.delete(`${id}.json`)
  }

  /** Oldest first. */
  list(): Candidate[] {
    return [...this.#waiting.values()].sort(oldestFirst)
  }

  /** Finds the oldest pending candidate that shares a target or a new skill's name with `fresh`. */
  rivalOf(fresh: Candidate): Candidate | undefined {
    const files = claimsOf(fresh).flatMap((claim) => this.#filesByClaim.get(claim) ?? [])
    return files.flatMap((file) => this.#waiting.get(file) ?? []).sort(oldestFirst)[0]
  }
}

/** Lists the pending candidates that superseded a settled candidate, or that would change one of the same skills. */
export function pendingRivalsOf(desk: Desk, candidate: Candidate): Candidate[] {
  const claims = claimsOf(candidate)
  const isRival = (other: Candidate): boolean =>
    other.earlier.includes(candidate.id) || claimsOf(other).some((claim) => claims.includes(claim))
  return listPending(desk).filter(isRival)
}

function claimsOf(candidate: Candidate): string[] {
  const newFolders = candidate.proposals
    .filter(({ target }) => !target)
    .map(({ folder }) => `folder ${folder} ${projectOfCandidate(candidate) ?? ''}`)
  return [...targetsOf(candidate).map(({ id }) => `skill ${id}`), ...newFolders]
}
