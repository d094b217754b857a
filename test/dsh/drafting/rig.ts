import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Activity, readActivity } from '../../../core/activity/activity.ts'
import { listPending, proposalFile } from '../../../core/review/candidate.ts'
import { locateDesk } from '../../../core/state/desk.ts'
import type { TestHome } from '../../support/home.ts'
import { waitFor } from '../../support/wait.ts'

const NOT_AN_END = ['injected', 'loaded', 'invoked', 'picked', 'picked-none', 'endpoint-used']

export function deskOf(home: TestHome) {
  return locateDesk({}, home.env)
}

export function pendingIn(home: TestHome) {
  const desk = deskOf(home)
  return listPending(desk).map((candidate) => ({ ...candidate, text: readFileSync(proposalFile(desk, candidate, candidate.proposals[0]!), 'utf8') }))
}

/** The activity lines that say what became of a turn or a request. */
export function outcomesIn(home: TestHome, sessionId?: string): Activity[] {
  return readActivity(deskOf(home)).filter((line) => !NOT_AN_END.includes(line.outcome) && (sessionId === undefined || line.sessionId === sessionId))
}

export function outcomeOf(home: TestHome, sessionId: string | undefined, count = 1): Promise<Activity> {
  return waitFor(`outcome ${count}`, () => outcomesIn(home, sessionId)[count - 1])
}

/** The text of every file in the state folder. */
export function allStoredText(home: TestHome): string {
  return readdirSync(home.stateDir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile()).map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8')).join('\n')
}

export function bash(command: string) {
  return { tool: 'bash', args: { command, description: 'Run it' } }
}

export function gate() {
  let open!: () => void
  const opened = new Promise<void>((resolve) => (open = resolve))
  return { open, opened }
}
