// How the uses of a skill went, by version.
import { groupBy } from '../../../base/group-by.ts'
import { meanOf } from '../../../base/mean.ts'
import { t } from '../../../base/messages.ts'
import { currentVersionKey, describeSuspicion, describeTrouble, suspicionOf } from '../../../library/activity/suspects.ts'
import { readOutcomes, type UseOutcome, wentBadly } from '../../../library/activity/use-outcomes.ts'
import { loadFileList, type VersionFile } from '../../../library/skills/file-lists.ts'
import { readRecord } from '../../../library/skills/records.ts'
import type { Skill } from '../../../library/skills/skill.ts'
import { versionKeyOf } from '../../../library/skills/version-key.ts'
import type { Desk } from '../../../store/desk.ts'
import { localTime } from '../../../text/columns.ts'
import { listVersionsAt } from '../../shelves/index.ts'

/** The uses of one version of a skill. */
export interface VersionStats {
  /** Its number in the skill's history. A version that was only ever written by hand has none. */
  number: number | undefined
  isCurrent: boolean
  /** Oldest first. */
  uses: UseOutcome[]
  failed: number
  corrected: number
  /** Turns that failed or were cancelled, for whatever reason. */
  unfinished: number
  /** The means of a turn. */
  steps: number
  tokens: number
}

/** In the order of first use. `outcomes` are the skill's own. */
export async function statsByVersion(desk: Desk, skill: Skill, outcomes: UseOutcome[]): Promise<VersionStats[]> {
  if (outcomes.length === 0) return []
  const current = currentVersionKey(skill)
  const history = await listVersionsAt(desk, skill.path)
  const keys = history.map(({ hash, files }) =>
    versionKeyOf(hash, files === undefined ? new Map<string, VersionFile>() : loadFileList(desk, files)),
  )
  return [...groupBy(outcomes, ({ version }) => version)].map(([key, uses]) => ({
    number: keys.lastIndexOf(key) + 1 || undefined,
    isCurrent: key === current,
    uses,
    failed: uses.filter(({ failed }) => failed !== undefined).length,
    corrected: uses.filter(({ corrected }) => corrected !== undefined).length,
    unfinished: uses.filter(({ ending }) => ending !== 'completed').length,
    steps: Number(meanOf(uses.map(({ steps }) => steps))!.toFixed(1)),
    tokens: Math.round(meanOf(uses.map(({ tokens }) => tokens))!),
  }))
}

export async function readOutcomesOf(desk: Desk, { path }: Pick<Skill, 'path'>): Promise<UseOutcome[]> {
  const { id } = readRecord(desk, path)
  return (await readOutcomes(desk)).filter(({ skillId }) => skillId === id)
}

export function versionLabel({ number, isCurrent }: Pick<VersionStats, 'number' | 'isCurrent'>): string {
  if (number === undefined) return isCurrent ? t('Today’s version') : t('An earlier version')
  return isCurrent ? t('Version {0} (today’s)', number) : t('Version {0}', number)
}

export function describeVersionStats({ uses, failed, corrected, steps, tokens }: VersionStats): string {
  const counts = t('Uses: {0}. A step failed: {1}. Corrected: {2}.', uses.length, failed, corrected)
  return `${counts} ${t('Average steps in a turn: {0}. Average tokens: {1}.', steps, tokens.toLocaleString('en'))}`
}

export function describeUse(use: UseOutcome): string {
  const ending = use.ending === 'completed' ? t('Nothing of the skill failed.') : t('The turn ended early ({0}).', use.ending)
  return `${describeTrouble(use) || ending} ${t('Steps: {0}. Tokens: {1}.', use.steps, use.tokens.toLocaleString('en'))}`
}

const LISTED_USES = 50

/** A line of the report on a skill's uses. The line of a use names that use. */
export interface UseLine {
  text: string
  use?: UseOutcome
}

/** Plain text, with the latest version and use first. Uses are numbered in the order in which they happened. */
export function reportOnUses(skill: Skill, outcomes: UseOutcome[], versions: VersionStats[]): UseLine[] {
  const suspicion = suspicionOf(skill, outcomes)
  const heading = [t('Uses of {0}', skill.name), ...(suspicion ? [`${t('It is suspect.')} ${describeSuspicion(suspicion)}`] : [])]
  const ofVersion = (version: VersionStats): UseLine[] => [
    ...['', versionLabel(version), describeVersionStats(version)].map((text) => ({ text })),
    ...version.uses
      .slice(-LISTED_USES)
      .toReversed()
      .map((use) => ({
        use,
        text: `  ${wentBadly(use) ? '✗' : '✓'} #${outcomes.indexOf(use) + 1}  ${localTime(use.at)}  ${describeUse(use)}`,
      })),
    ...(version.uses.length > LISTED_USES ? [{ text: `  ${t('and {0} older', version.uses.length - LISTED_USES)}` }] : []),
  ]
  const none = outcomes.length === 0 ? [t('No outcome has been recorded yet.')] : []
  return [...[...heading, ...none].map((text) => ({ text })), ...versions.toReversed().flatMap(ofVersion)]
}
