// Decides which skills are suspect, for every list, report and suggestion.
import { groupBy } from '../../base/group-by.ts'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { flatMapInSlices } from '../../base/slices.ts'
import type { Desk } from '../../store/desk.ts'
import { unlessMissing } from '../../store/files.ts'
import { readRecord, recordReader } from '../skills/records.ts'
import type { Skill } from '../skills/skill.ts'
import { readVersionKey } from '../skills/version-key.ts'
import { readOutcomes, type UseOutcome, wentBadly } from './use-outcomes.ts'

const LATEST_USES = 6
const FEWEST_BAD_USES = 2

/** Why a skill is suspect. It is a sign, not a proof. */
export interface Suspicion {
  /** The latest uses of today's version that went badly, oldest first. */
  bad: UseOutcome[]
  /** How many uses they are among. */
  among: number
}

/** A version is suspect if at least two, and at least half, of its latest uses went badly. `outcomes` are one skill's. */
export function suspicionOf(skill: Pick<Skill, 'path' | 'folder'>, outcomes: UseOutcome[]): Suspicion | undefined {
  // Most skills stop here, so their files are not read.
  if (outcomes.filter(wentBadly).length < FEWEST_BAD_USES) return undefined
  const version = currentVersionKey(skill)
  const latest = outcomes.filter((use) => use.version === version && (!use.idle || wentBadly(use))).slice(-LATEST_USES)
  const bad = latest.filter(wentBadly)
  return bad.length >= Math.max(FEWEST_BAD_USES, latest.length / 2) ? { bad, among: latest.length } : undefined
}

/** `undefined` if the skill has gone or is past a limit. */
export function currentVersionKey(skill: Pick<Skill, 'path' | 'folder'>): string | undefined {
  try {
    return unlessMissing(() => readVersionKey(skill))
  } catch (error) {
    if (error instanceof Refusal) return undefined
    throw error
  }
}

export function groupBySkill(outcomes: UseOutcome[]): Map<string, UseOutcome[]> {
  return groupBy(outcomes, ({ skillId }) => skillId)
}

/** The suspects among `skills`, by path. */
export async function findSuspectSkills(desk: Desk, skills: Skill[]): Promise<Map<string, Suspicion>> {
  const all = await readOutcomes(desk)
  if (all.filter(wentBadly).length < FEWEST_BAD_USES) return new Map()
  const [outcomes, recordOf] = [groupBySkill(all), recordReader(desk)]
  return new Map(
    await flatMapInSlices(skills, (skill) => {
      const suspicion = suspicionOf(skill, outcomes.get(recordOf(skill.path).id) ?? [])
      return suspicion ? [[skill.path, suspicion] as const] : []
    }),
  )
}

/** The latest uses of today's version that went badly, oldest first. */
export async function findTroubles(desk: Desk, skill: Skill): Promise<UseOutcome[]> {
  const [{ id }, version] = [readRecord(desk, skill.path), currentVersionKey(skill)]
  const outcomes = await readOutcomes(desk)
  return outcomes.filter((use) => use.skillId === id && use.version === version && wentBadly(use)).slice(-LATEST_USES)
}

export function describeSuspicion({ bad, among }: Suspicion): string {
  const count = t('{0} of its last {1} uses went badly.', bad.length, among)
  return `${count} ${describeTrouble(bad.at(-1)!)} ${t('This is a sign, not a proof.')}`
}

/** Empty if the use did not go badly. */
export function describeTrouble({ failed, corrected }: UseOutcome): string {
  return [
    failed !== undefined && t('Its step “{0}” failed.', failed),
    corrected !== undefined && `${t('You corrected it.')} ${corrected}`.trim(),
  ]
    .filter(Boolean)
    .join(' ')
}
