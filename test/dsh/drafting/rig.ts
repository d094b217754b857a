import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Activity, readActivity } from '../../../core/library/activity/activity.ts'
import { listPending, candidateFile } from '../../../core/library/candidate.ts'
import { readIfPresent } from '../../../core/store/files.ts'
import { deskOf } from '../../support/desk.ts'
import type { TestHome } from '../../support/home.ts'
import { waitFor } from '../../support/wait.ts'

const NOT_AN_END = ['injected', 'loaded', 'invoked', 'picked', 'picked-none', 'endpoint-used', 'work-goes-on', 'waits-for-quiet']

export function pendingIn(home: TestHome) {
  const desk = deskOf(home)
  return listPending(desk).map((candidate) => ({ ...candidate, text: readFileSync(candidateFile(desk, candidate, candidate.proposals[0]!), 'utf8') }))
}

/** The activity lines that say what became of a turn or a request. */
export function outcomesIn(home: TestHome, sessionId?: string): Activity[] {
  return readActivity(deskOf(home)).filter((line) => !NOT_AN_END.includes(line.outcome) && (sessionId === undefined || line.sessionId === sessionId))
}

export function outcomeOf(home: TestHome, sessionId: string | undefined, count = 1): Promise<Activity> {
  return waitFor(`outcome ${count}`, () => outcomesIn(home, sessionId)[count - 1])
}

/** The files of the state folder that hold any of `texts`. The CLI's compiled code is left out, since it holds the masking rules. */
export function filesWith(home: TestHome, ...texts: string[]): string[] {
  return readdirSync(home.stateDir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.parentPath.includes(join('cache', 'code'))).map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => texts.some((text) => readIfPresent(path)?.includes(text)))
}

export function gate() {
  let open!: () => void
  const opened = new Promise<void>((resolve) => (open = resolve))
  return { open, opened }
}
