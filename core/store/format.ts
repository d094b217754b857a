import * as z from 'zod/mini'
import { type Desk, statePath } from './desk.ts'
import { readState, writeState } from './state-file.ts'

const Format = z.strictObject({})

/** Refuses state of a newer format. Returns whether any state exists yet. */
export function checkFormat(desk: Desk): boolean {
  return readState(desk, statePath(desk, 'format.json'), Format) !== undefined
}

export function markFormat(desk: Desk): void {
  writeState(desk, statePath(desk, 'format.json'), {})
}
