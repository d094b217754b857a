import * as z from 'zod/mini'
import { type Desk, statePath } from '../../store/desk.ts'
import { transact } from '../../store/journal/transaction.ts'
import { readState, writeState } from '../../store/state-file.ts'
import { readRecord } from './records.ts'

const Dismissed = z.strictObject({ overlaps: z.array(z.string()) })

/** Records that the person wants to keep both skills, however alike. The choice survives moves, renames and edits. */
export function dismissOverlap(desk: Desk, pathA: string, pathB: string): Promise<void> {
  return transact(desk, () => {
    const overlaps = new Set(readPairs(desk)).add(pairKey(desk, pathA, pathB))
    writeState(desk, statePath(desk, 'dismissed.json'), { overlaps: [...overlaps] })
  })
}

/** Returns a function that tells whether the overlap of two skills was dismissed. */
export function readDismissedOverlaps(desk: Desk): (pathA: string, pathB: string) => boolean {
  const pairs = new Set(readPairs(desk))
  return (pathA, pathB) => pairs.size > 0 && pairs.has(pairKey(desk, pathA, pathB))
}

function readPairs(desk: Desk): string[] {
  return readState(desk, statePath(desk, 'dismissed.json'), Dismissed)?.overlaps ?? []
}

function pairKey(desk: Desk, ...paths: string[]): string {
  return paths
    .map((path) => readRecord(desk, path).id)
    .sort()
    .join('+')
}
