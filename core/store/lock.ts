import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { t } from '../base/messages.ts'
import { Refusal } from '../base/refusal.ts'
import { type Desk, statePath } from './desk.ts'
import { listFolder, PRIVATE_FOLDER, removeFile } from './files.ts'
import { newId } from './ids.ts'
import { isAlive, ownStartTime } from './processes.ts'

const WAIT_MS = 30_000
/** A ticket expires even if its process id is in use, because ids are reused and only Linux lets us detect that. */
const TICKET_LIFETIME_MS = 10 * 60_000

/**
 * Runs `work` while no other process changes the state. Each process creates a uniquely named ticket, and holds the lock if it
 * then finds no other live ticket. Unlike with a single lock file, removing a dead process's ticket can never remove a live one.
 */
export async function withLock<T>(desk: Desk, work: () => T): Promise<T> {
  const folder = statePath(desk, 'lock')
  const deadline = Date.now() + WAIT_MS
  for (let attempt = 1; ; attempt++) {
    const ticket = `${process.pid}-${Date.now()}-${newId()}-${ownStartTime()}`
    mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER })
    writeFileSync(join(folder, ticket), '')
    let holder: string | undefined
    try {
      holder = listFolder(folder, /^\d+-/).find((other) => other !== ticket && keepIfLive(folder, other))
      if (holder === undefined) return work()
    } finally {
      removeFile(join(folder, ticket))
    }
    if (Date.now() > deadline)
      throw new Refusal('busy', t('Process {0} is still changing the library. Try again.', parseInt(holder, 10)))
    await sleep(1 + Math.random() * Math.min(5 * attempt, 50))
  }
}

function keepIfLive(folder: string, ticket: string): boolean {
  const [pid, filedAt, , birth] = ticket.split('-')
  // `work` is synchronous, so another ticket with our process id was left by an earlier process.
  const live = Number(pid) !== process.pid && isAlive(Number(pid), birth) && Date.now() - Number(filedAt) < TICKET_LIFETIME_MS
  if (!live) removeFile(join(folder, ticket))
  return live
}
