import { statSync } from 'node:fs'
import { t } from '../../core/base/messages.ts'
import { Refusal } from '../../core/base/refusal.ts'
import {
  describeCostOfPlan,
  describePlan,
  digestOfPlan,
  planTrial,
  readOutcomesOf,
  readSubject,
  reportOnUses,
  runTrial,
  statsByVersion,
  type SubjectName,
  type Trial,
  type TrialChoices,
  type TrialPlan,
  TriggerFinder,
  type Triggers,
  tuneDescription,
  type Tuning,
  type UseLine,
  type VersionStats,
} from '../../core/features/evidence/index.ts'
import { activityPath } from '../../core/library/activity/activity.ts'
import { requireSkill } from '../../core/library/skills/skill.ts'
import type { Desk } from '../../core/store/desk.ts'
import type { JobContext } from './protocol.ts'

export interface TriggerQuestion {
  name: SubjectName
  /** The unsaved texts of open files. */
  texts: Record<string, string>
  /** A request to try, in place of the recent ones. */
  request?: string
}

export interface TrialOrder {
  name: SubjectName
  choices: TrialChoices
  /** The digest of the plan that the person agreed to. */
  digest: string
  packageFolder: string
}

let latest: { key: string; finder: Promise<TriggerFinder> } | undefined

export async function findTriggers(
  { desk, cwds, version }: JobContext,
  { name, texts, request }: TriggerQuestion,
): Promise<Triggers> {
  const subject = readSubject(desk, name, texts)
  const key = JSON.stringify([version, name, desk, statSync(activityPath(desk), { throwIfNoEntry: false })?.size])
  if (latest?.key !== key) {
    latest = { key, finder: TriggerFinder.of(desk, subject, cwds[0]) }
    latest.finder.catch(() => (latest = undefined))
  }
  const finder = await latest.finder
  return request === undefined
    ? finder.find(subject)
    : { tried: 1, listed: finder.try(subject, [request]), risk: undefined, isModelInvocable: true }
}

export function describeTrialPlan(
  { desk }: JobContext,
  { name, choices }: Pick<TrialOrder, 'name' | 'choices'>,
): Record<'name' | 'text' | 'cost' | 'digest', string> {
  const plan = planTrial(desk, name, choices)
  return { name: plan.subject.name, text: describePlan(plan), cost: describeCostOfPlan(plan), digest: digestOfPlan(plan) }
}

export function runAgreedTrial({ desk, signal, onProgress }: JobContext, order: TrialOrder): Promise<Trial> {
  return runTrial(desk, agreedPlan(desk, order), { signal, onProgress, packageFolder: order.packageFolder })
}

export function runAgreedTuning({ desk, signal, onProgress }: JobContext, order: TrialOrder): Promise<Tuning> {
  return tuneDescription(desk, agreedPlan(desk, order), { signal, onProgress, packageFolder: order.packageFolder })
}

function agreedPlan(desk: Desk, { name, choices, digest }: TrialOrder): TrialPlan {
  const plan = planTrial(desk, name, choices)
  if (digestOfPlan(plan) !== digest)
    throw new Refusal('changed', t('{0} changed after you were shown the trial. Nothing was run.', plan.subject.name))
  return plan
}

export async function readUseStats({ desk }: JobContext, path: string): Promise<{ versions: VersionStats[]; lines: UseLine[] }> {
  const skill = requireSkill(desk, path)
  const outcomes = await readOutcomesOf(desk, skill)
  const versions = await statsByVersion(desk, skill, outcomes)
  return { versions, lines: reportOnUses(skill, outcomes, versions) }
}
