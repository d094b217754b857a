import { accessSync, constants, existsSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { t } from '../../../base/messages.ts'
import { VERSION } from '../../../base/version.ts'
import { readLastRun, readPlugins } from '../../../library/activity/plugin-status.ts'
import type { Desk } from '../../../store/desk.ts'
import { isInside } from '../../../store/paths.ts'
import { filesWithOwnRow, hasConnectRow, isSwitchedOffIn, listProfiles, type Profile } from '../connect/connection.ts'
import { PATCH_FILE, ROW_ID } from '../connect/names.ts'
import { homePatchPath, readPatchList } from '../connect/patch-file.ts'
import { mapsIn } from '../connect/patch-list.ts'
import { copyFolder, versionIn } from '../connect/plugin-copy.ts'
import { findTakeOver } from '../connect/take-over.ts'
import { failure, ok, type Verdict, warning } from './verdict.ts'

function needsConnect(verdict: Verdict): Verdict {
  return { ...verdict, advice: t('Run "Connect to DSH" in the editor, or "skill-desk connect".'), remedy: 'connect' }
}

export function checkHome({ dshHome }: Desk, cwds: string[]): Verdict[] {
  const pointElsewhere = t('If DSH lives elsewhere, set DSH_HOME, or skillDesk.dshHome in the editor. Otherwise run DSH once.')
  if (!existsSync(dshHome)) return [warning(t('{0} does not exist.', dshHome), pointElsewhere)]
  accessSync(dshHome, constants.W_OK)
  const agentWritable = [...cwds, tmpdir()].find((folder) => isInside(folder, dshHome))
  const exposed =
    agentWritable === undefined
      ? []
      : [
          warning(
            t('The home is inside {0}, where an agent can write without asking and so bypass your review.', agentWritable),
            t('Keep the home out of the temporary folder, and start DSH in a folder that does not contain it.'),
          ),
        ]
  return [
    existsSync(join(dshHome, 'profiles')) ? ok(dshHome) : warning(t('DSH has never run with {0}.', dshHome), pointElsewhere),
    ...exposed,
  ]
}

export function checkConnection(desk: Desk): Verdict[] {
  const profiles = listProfiles(desk)
  const withCopy = profiles.filter(({ ownVersion }) => ownVersion !== undefined)
  const ownRows = filesWithOwnRow(desk)
  const installs = [
    ...withCopy.map(({ name }) => ok(t('Installed in the profile "{0}" by "dsh plugin add".', name))),
    ...ownRows.map((path) => ok(t('Loaded by a row of your own in {0}.', path))),
  ]
  const hasOwnRow = ({ folder }: Profile): boolean =>
    ownRows.includes(homePatchPath(desk)) || ownRows.includes(join(folder, PATCH_FILE))
  const without = profiles.filter((profile) => !withCopy.includes(profile) && !hasOwnRow(profile))
  if (hasConnectRow(desk)) {
    if (versionIn(copyFolder(desk)) === undefined)
      return [needsConnect(failure(t('The plugin is missing from {0}.', copyFolder(desk)))), ...installs]
    return [ok(t('Connected for every profile.')), ...installs, ...without.flatMap(checkProfilePatch)]
  }
  if (installs.length > 0)
    return [
      ...installs,
      ...without.map(({ name }) => needsConnect(warning(t('The profile "{0}" does not have the plugin.', name)))),
    ]
  if (readPlugins(desk).length > 0)
    return [
      needsConnect(warning(t('A running DSH was given the plugin, as by --patch. One started without that will not have it.'))),
    ]
  return [needsConnect(failure(t('Not connected, so DSH drafts and injects nothing.')))]
}

/** DSH applies a profile's patches before the home's, so they cannot reach the row that Connect adds. */
function checkProfilePatch({ folder }: Profile): Verdict[] {
  const path = join(folder, PATCH_FILE)
  if (!mapsIn(readPatchList(path).entries).some((entry) => entry.get('id') === ROW_ID)) return []
  return [
    warning(
      t('The options for Skill Desk in {0} have no effect.', path),
      t("Move them to the end of the home's cordis.patch.yml."),
    ),
  ]
}

/** Reports where the plugin is installed but switched off. */
export function checkSwitches(desk: Desk): Verdict[] {
  const offByPatch = (path: string): Verdict =>
    failure(t('Skill Desk is switched off in {0}.', path), t('Take "disabled: true" off the row skill-desk there.'))
  const inHome = isSwitchedOffIn(homePatchPath(desk))
  if (inHome) return [offByPatch(homePatchPath(desk))]
  return listProfiles(desk).flatMap(({ name, folder, listing, ownVersion }) => {
    const patch = join(folder, PATCH_FILE)
    if (listing === 'off')
      return failure(
        t('Skill Desk is switched off in the profile "{0}".', name),
        t('Open DSH Web’s Plugins page and switch it on.'),
      )
    if (listing === 'uninstalled') return needsConnect(failure(t('Skill Desk was uninstalled from the profile "{0}".', name)))
    return ownVersion !== undefined && inHome === undefined && isSwitchedOffIn(patch) ? offByPatch(patch) : []
  })
}

export function checkRuns(desk: Desk): Verdict[] {
  const running = readPlugins(desk)
  if (running.length > 0)
    return running.map(({ pid, startedAt }) =>
      ok(t('Running in DSH (process {0}) since {1}.', pid, new Date(startedAt).toLocaleString())),
    )
  const last = readLastRun(desk)
  if (last) return [ok(t('Not running now. It last started at {0}.', new Date(last.startedAt).toLocaleString()))]
  return [warning(t('The plugin has never run with this home.'), t('Start DSH once it is connected.'))]
}

export function checkInjector(desk: Desk): Verdict[] {
  const names = findTakeOver(desk)?.names.join(', ')
  if (!names) return []
  return [
    warning(
      t('skill-injector has skills selected that Skill Desk does not inject: {0}', names),
      t('Run "Connect to DSH" in the editor, or "skill-desk connect --take-over", and then remove skill-injector.'),
    ),
  ]
}

export function checkVersions(desk: Desk): Verdict[] {
  const differs = (version: string | undefined): version is string => version !== undefined && version !== VERSION
  const copy = versionIn(copyFolder(desk))
  return [
    ok(`Skill Desk ${VERSION}`),
    ...(differs(copy) ? [needsConnect(warning(t('The connected plugin is version {0}.', copy)))] : []),
    ...listProfiles(desk).flatMap(({ name, ownVersion }) =>
      differs(ownVersion)
        ? warning(
            t('The profile "{0}" has version {1} of its own.', name, ownVersion),
            t('Add this version with "dsh plugin --profile {0} add", or remove that one and connect.', name),
          )
        : [],
    ),
    ...readPlugins(desk)
      .filter(({ version }) => differs(version))
      .map(({ pid, version }) => warning(t('DSH (process {0}) is running version {1}.', pid, version), t('Restart that DSH.'))),
  ]
}
