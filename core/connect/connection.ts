import { join } from 'node:path'
import type { Desk } from '../state/desk.ts'
import { listFolder } from '../state/files.ts'
import { hasConnectEntries } from './connect-entries.ts'
import { PACKAGE_NAME } from './names.ts'
import { homePatchPath, readPatchFile } from './patch-file.ts'
import { parsePatchList } from './patch-list.ts'
import { copyFolder, versionIn } from './plugin-copy.ts'

export interface Profile {
  name: string
  folder: string
  /** The version that `dsh plugin add` installed here. It runs in place of Connect's copy. */
  ownVersion: string | undefined
}

export function listProfiles(desk: Desk): Profile[] {
  const parent = join(desk.dshHome, 'profiles')
  return listFolder(parent)
    .filter((name) => name !== 'node_modules' && !name.startsWith('.'))
    .map((name) => {
      const folder = join(parent, name)
      return { name, folder, ownVersion: versionIn(join(folder, 'node_modules', PACKAGE_NAME)) }
    })
}

export function profilesWithOwnCopy(desk: Desk): string[] {
  return listProfiles(desk)
    .filter(({ ownVersion }) => ownVersion !== undefined)
    .map(({ name }) => name)
}

/** Whether the home's patch file holds Connect's entries. Refuses a file that DSH could not read. */
export function hasConnectRow(desk: Desk): boolean {
  const path = homePatchPath(desk)
  return hasConnectEntries(parsePatchList(readPatchFile(path), path))
}

/** Whether the plugin is installed for any profile, in either way. */
export function isConnected(desk: Desk): boolean {
  if (profilesWithOwnCopy(desk).length > 0) return true
  try {
    return versionIn(copyFolder(desk)) !== undefined && hasConnectRow(desk)
  } catch {
    return false // The patch file is unreadable, which Connect and Doctor both explain.
  }
}
