import { existsSync } from 'node:fs'
import type * as z from 'zod/mini'
import { type Desk, statePath } from './desk.ts'
import { listFolder, removeFile } from './files.ts'
import { isAlive } from './processes.ts'
import { readState, writeState } from './state-file.ts'

/** Publishes a status that is valid only while this process (or `pid`) runs. `topic` must be safe in a file name. */
export function publishStatus(desk: Desk, topic: string, value: object, pid?: number): void {
  writeState(desk, statusPath(desk, topic, pid), value, { durable: false })
}

export function withdrawStatus(desk: Desk, topic: string): void {
  removeFile(statusPath(desk, topic))
}

export function hasPublished(desk: Desk, topic: string): boolean {
  return existsSync(statusPath(desk, topic))
}

function statusPath(desk: Desk, topic: string, pid = process.pid): string {
  return statePath(desk, 'running', `${pid}.${topic}.json`)
}

/** What each living process has published on `topic`. */
export function readStatuses<T>(desk: Desk, topic: string, schema: z.ZodMiniType<T>): (T & { pid: number })[] {
  return listFolder(statePath(desk, 'running')).flatMap((name) => {
    const pid = parseInt(name, 10)
    const status =
      name === `${pid}.${topic}.json` && isAlive(pid) ? readState(desk, statePath(desk, 'running', name), schema) : undefined
    return status ? { ...status, pid } : []
  })
}

/** Removes what this process, and any dead one, has published. Call at exit. */
export function withdrawStatuses(desk: Desk): void {
  for (const name of listFolder(statePath(desk, 'running'), /^\d+\./)) {
    const pid = parseInt(name, 10)
    if (pid === process.pid || !isAlive(pid)) removeFile(statePath(desk, 'running', name))
  }
}
