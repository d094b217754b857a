import { transact } from '../journal/transaction.ts'
import type { Desk } from '../state/desk.ts'
import { addConnectEntries, removeConnectEntries } from './connect-entries.ts'
import { homePatchPath, readPatchFile, writePatchFile } from './patch-file.ts'
import { removeCopy, writeCopy } from './plugin-copy.ts'

/** `updated` means that only the plugin's files changed, which a running DSH does not notice. */
export type ConnectOutcome = 'connected' | 'updated' | 'unchanged'

/** Installs the package in `source` for every DSH profile. */
export function connect(desk: Desk, source: string): Promise<ConnectOutcome> {
  return transact(desk, () => {
    const path = homePatchPath(desk)
    const before = readPatchFile(path)
    const after = addConnectEntries(before, path)
    // A running DSH loads the row as soon as it is written, so the copy must be there first.
    const copied = writeCopy(desk, source)
    if (after === before) return copied ? 'updated' : 'unchanged'
    writePatchFile(path, after)
    return 'connected'
  })
}

/**
 * Reverses `connect`, and says whether there was anything to reverse. It leaves the state alone, lock included,
 * so that it works whatever condition that is in.
 */
export function disconnect(desk: Desk): boolean {
  const path = homePatchPath(desk)
  const before = readPatchFile(path)
  const after = removeConnectEntries(before, path)
  if (after !== before) writePatchFile(path, after)
  return removeCopy(desk) || after !== before
}
