import type { Desk } from '../../../store/desk.ts'
import { transact } from '../../../store/journal/transaction.ts'
import { addConnectEntries, removeConnectEntries } from './connect-entries.ts'
import { hasConnectRow, listProfiles } from './connection.ts'
import { removeListing } from './listing.ts'
import { homePatchPath, readPatchFile, writePatchFile } from './patch-file.ts'
import { removeCopy, writeCopy } from './plugin-copy.ts'

/** `updated` means that only the plugin's files changed, which a running DSH does not notice. */
export type ConnectOutcome = 'connected' | 'updated' | 'unchanged'

/** Installs the package in `source` for every DSH profile. */
export function connect(desk: Desk, source: string): Promise<ConnectOutcome> {
  return transact(desk, () => {
    const outcome = install(desk, source)
    // If the user uninstalled the plugin on the Plugins page, this makes it list itself again when DSH Web next starts.
    const uninstalled = listProfiles(desk).filter(({ listing }) => listing === 'uninstalled')
    for (const { folder } of uninstalled) removeListing(desk, folder)
    return outcome === 'unchanged' && uninstalled.length > 0 ? 'connected' : outcome
  })
}

/** Updates the plugin in a connected home. Unlike `connect`, it does not undo an uninstall on the Plugins page. */
export async function updateConnection(desk: Desk, source: string): Promise<void> {
  await transact(desk, () => install(desk, source))
}

function install(desk: Desk, source: string): ConnectOutcome {
  const path = homePatchPath(desk)
  const before = readPatchFile(path)
  const after = addConnectEntries(before, path)
  const wasConnected = hasConnectRow(desk)
  // A running DSH loads the row as soon as it is written, so the copy must be there first.
  const copied = writeCopy(desk, source)
  if (after !== before) writePatchFile(path, after)
  return !wasConnected ? 'connected' : copied || after !== before ? 'updated' : 'unchanged'
}

/** Reverses `connect` and returns whether anything changed. It uses neither the state nor its lock, which may be damaged. */
export function disconnect(desk: Desk): boolean {
  const path = homePatchPath(desk)
  const before = readPatchFile(path)
  const after = removeConnectEntries(before, path)
  if (after !== before) writePatchFile(path, after)
  const listed = listProfiles(desk).filter(({ folder }) => removeListing(desk, folder))
  return removeCopy(desk) || after !== before || listed.length > 0
}
