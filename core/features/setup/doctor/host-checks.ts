import { join } from 'node:path'
import isNewer from 'semver/functions/gt.js'
import validVersion from 'semver/functions/valid.js'
import { t } from '../../../base/messages.ts'
import { readLastRun, readPlugins } from '../../../library/activity/plugin-status.ts'
import type { Desk } from '../../../store/desk.ts'
import { versionIn } from '../connect/plugin-copy.ts'
import { failure, ok, type Verdict, warning } from './verdict.ts'

/** The newest DSH that the tests run on. */
export const NEWEST_TESTED_DSH = '0.2.1-rc.2'

/** Checks each DSH that is running the plugin, or else the last DSH that ran it. */
export function checkHost(desk: Desk): Verdict[] {
  const running = readPlugins(desk)
  const runs = running.length > 0 ? running : [readLastRun(desk)]
  // Only DSH 0.1 leaves its package in the home, and the package stays there after an upgrade.
  const linked = (): string | undefined => versionIn(join(desk.dshHome, 'profiles/node_modules/@deepseek-ai/dsh'))
  const versions = new Set(runs.map((run) => run?.dshVersion ?? linked()))
  const missing = [...new Set(runs.flatMap((run) => run?.missingApis ?? []))]
  const lacks = failure(
    t('DSH lacks what Skill Desk needs, so some features do not work: {0}', missing.join(', ')),
    t('Update Skill Desk, or use a DSH profile that has these.'),
  )
  return [...[...versions].map(checkVersion), ...(missing.length > 0 ? [lacks] : [])]
}

function checkVersion(version: string | undefined): Verdict {
  if (version === undefined) return ok(t('DSH’s version shows here once it has run the plugin.'))
  if (!validVersion(version) || !isNewer(version, NEWEST_TESTED_DSH)) return ok(`DSH ${version}`)
  return warning(
    t('DSH {0} is newer than any that this Skill Desk was tested on ({1}).', version, NEWEST_TESTED_DSH),
    t('If something does not work, look for a newer Skill Desk.'),
  )
}
