import { t } from '../../../base/messages.ts'
import { describeActivity, readActivity } from '../../../library/activity/activity.ts'
import type { Outcome } from '../../../library/activity/outcomes.ts'
import { listPending } from '../../../library/candidate.ts'
import { readOptions } from '../../../library/options/saved-options.ts'
import { readSelection } from '../../../library/selection/selection.ts'
import { listRoots, type Root } from '../../../library/skills/roots.ts'
import { type Library, scanLibrary } from '../../../library/skills/scan.ts'
import { statusesOf } from '../../../library/status.ts'
import { listDamagedFiles } from '../../../store/damaged.ts'
import type { Desk } from '../../../store/desk.ts'
import { checkFormat } from '../../../store/format.ts'
import { isUnchecked } from '../../../text/front-matter/codes.ts'
import { failure, ok, type Verdict, warning } from './verdict.ts'

const ERROR_OUTCOMES: Outcome[] = ['fault', 'draft-failed', 'picker-failed', 'tool-not-started', 'tool-rolled-back']
const ERRORS_SHOWN = 5

export function checkOptions(desk: Desk): Verdict[] {
  const { values, problems } = readOptions(desk)
  const where = t("Change it in the editor's settings, or on the plugin's row in cordis.patch.yml.")
  const verdicts = problems.map(({ message }) => failure(message, where))
  if (!values.enabled) verdicts.push(warning(t('Drafting is turned off by the option "enabled".'), where))
  return verdicts.length > 0 ? verdicts : [ok(t('Every option is valid.'))]
}

export async function checkRoots(desk: Desk, cwds: string[], signal?: AbortSignal): Promise<Verdict[]> {
  const library = await scanLibrary(listRoots(desk, { cwds }), signal)
  const unchecked = library.skills.filter(({ error }) => isUnchecked(error))
  return [
    ...library.roots.map((root) => checkRoot(library, root)),
    ...unchecked.map(({ path }) => warning(t('{0} is too large to check. DSH may load it.', path))),
    ...library.faults.map(({ message }) => failure(message)),
  ]
}

function checkRoot(library: Library, root: Root): Verdict {
  const skills = library.skills.filter((skill) => skill.root.path === root.path && !isUnchecked(skill.error))
  const statuses = skills.flatMap((skill) => statusesOf(skill, { library }))
  const dropped = statuses.filter((status) => status === 'broken').length
  const hidden = statuses.filter((status) => status === 'hidden').length
  if (dropped + hidden === 0) return ok(t('{0}: {1} loaded.', root.path, skills.length))
  return warning(
    t(
      '{0}: {1} loaded, {2} dropped by DSH, {3} hidden by a skill of the same name.',
      root.path,
      skills.length - dropped - hidden,
      dropped,
      hidden,
    ),
    t('Run "Check Library" in the editor, or "skill-desk check", to see why.'),
  )
}

export function checkState(desk: Desk): Verdict[] {
  checkFormat(desk)
  return [
    ok(t('{0}: {1} pending, {2} injected.', desk.stateDir, listPending(desk).length, readSelection(desk).skills.length)),
    ...listDamagedFiles(desk).map((path) =>
      warning(
        t('A state file could not be read and was set aside as {0}.', path),
        t('Take from it what you need, then delete it.'),
      ),
    ),
  ]
}

export function checkErrors(desk: Desk): Verdict[] {
  const errors = readActivity(desk)
    .filter(({ outcome }) => ERROR_OUTCOMES.includes(outcome))
    .slice(-ERRORS_SHOWN)
    .reverse()
  return errors.length > 0
    ? errors.map((error) => warning(`${new Date(error.at).toLocaleString()}  ${describeActivity(error)}`))
    : [ok(t('None on record.'))]
}
