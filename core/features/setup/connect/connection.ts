import { join } from 'node:path'
import type { YAMLMap } from 'yaml'
import { readPlugins } from '../../../library/activity/plugin-status.ts'
import type { Desk } from '../../../store/desk.ts'
import { listFolder } from '../../../store/files.ts'
import { hasConnectEntries, hasCurrentConnectEntries } from './connect-entries.ts'
import { linksToCopy, type Listing, listingIn, packageIn } from './listing.ts'
import { GROUP_ID, PACKAGE_NAME, PATCH_FILE, ROW_ID } from './names.ts'
import { homePatchPath, readPatchList } from './patch-file.ts'
import { mapsIn } from './patch-list.ts'
import { copyFolder, versionIn } from './plugin-copy.ts'

export interface Profile {
  name: string
  folder: string
  /** The version that `dsh plugin add` installed here. It runs in place of Connect's copy. */
  ownVersion: string | undefined
  listing: Listing
}

export function listProfiles(desk: Desk): Profile[] {
  const parent = join(desk.dshHome, 'profiles')
  return listFolder(parent)
    .filter((name) => name !== 'node_modules' && !name.startsWith('.'))
    .map((name) => {
      const folder = join(parent, name)
      const ownVersion = linksToCopy(desk, folder) ? undefined : versionIn(packageIn(folder))
      return { name, folder, ownVersion, listing: listingIn(folder) }
    })
}

export function profilesWithOwnCopy(desk: Desk): string[] {
  return listProfiles(desk)
    .filter(({ ownVersion }) => ownVersion !== undefined)
    .map(({ name }) => name)
}

/** Whether the home's patch file holds Connect's entries. Refuses a file that DSH could not read. */
export function hasConnectRow(desk: Desk): boolean {
  return hasConnectEntries(readPatchList(homePatchPath(desk)))
}

export function hasCurrentConnectRow(desk: Desk): boolean {
  return hasCurrentConnectEntries(readPatchList(homePatchPath(desk)))
}

/** The patch files of the home and its profiles in which the user added the plugin by hand, for example by file path. */
export function filesWithOwnRow(desk: Desk): string[] {
  const paths = [homePatchPath(desk), ...listProfiles(desk).map(({ folder }) => join(folder, PATCH_FILE))]
  return paths.filter((path) =>
    mapsIn(readPatchList(path).entries).some((patch) => mapsIn(patch.get('insert')).some(mountsPlugin)),
  )
}

/** Whether the file's last `disabled` for the plugin's row is true. `undefined` if there is none or it is an expression. */
export function isSwitchedOffIn(path: string): boolean | undefined {
  const switches = mapsIn(readPatchList(path).entries).filter((patch) => patch.get('id') === ROW_ID && patch.has('disabled'))
  const disabled = switches.at(-1)?.get('disabled')
  return typeof disabled === 'boolean' ? disabled : undefined
}

function mountsPlugin(row: YAMLMap): boolean {
  if (row.get('id') === GROUP_ID || row.get('disabled') === true) return false
  if (row.get('group') === true) return mapsIn(row.get('config')).some(mountsPlugin)
  return row.get('id') === ROW_ID || String(row.get('name')).split(/[\\/]/).includes(PACKAGE_NAME)
}

/** Whether a DSH is running the plugin, or the files on disk show that some profile would load it. */
export function isConnected(desk: Desk): boolean {
  try {
    if (readPlugins(desk).length > 0) return true
    if (isSwitchedOffIn(homePatchPath(desk))) return false
    if (profilesWithOwnCopy(desk).length > 0) return true
    return (versionIn(copyFolder(desk)) !== undefined && hasConnectRow(desk)) || filesWithOwnRow(desk).length > 0
  } catch {
    return false // A patch file is unreadable, which Connect and Doctor both explain.
  }
}
