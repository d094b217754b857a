// Runs a planned trial and stores its result.
import { groupBy } from '../../../base/group-by.ts'
import { meanOf } from '../../../base/mean.ts'
import { casesIn } from '../../../library/skills/cases.ts'
import { readRecord } from '../../../library/skills/records.ts'
import type { Desk } from '../../../store/desk.ts'
import { newId } from '../../../store/ids.ts'
import { maskSecrets } from '../../../text/secrets/mask.ts'
import { testedVersionOf } from '../subject/subject.ts'
import type { TrialPlan } from './plan.ts'
import { runOf, taskRuns, triggerRunsOfSides } from './planned-runs.ts'
import { saveTrial, type Trial, type TrialRun } from './results.ts'
import { Runner, type RunnerOptions } from './runner.ts'
import { type CaseScores, judgeScores } from './verdict.ts'

export interface TrialOptions extends RunnerOptions {
  onProgress?: ((done: number, total: number) => void) | undefined
}

/** Call it only after the person has agreed to this plan. */
export async function runTrial(desk: Desk, plan: TrialPlan, options: TrialOptions): Promise<Trial> {
  const { subject, baseline, tasks, triggers } = plan
  const kind = plan.kind === 'tasks' ? 'tasks' : 'triggers'
  const planned = kind === 'tasks' ? await taskRuns(desk, plan) : await triggerRunsOfSides(desk, plan)
  let done = 0
  options.onProgress?.(done, planned.length)
  const reports = await Runner.use(desk, options, (runner) =>
    runner.runAll(planned, () => options.onProgress?.(++done, planned.length)),
  )
  const runs = reports.map((report, index) => runOf(plan, planned[index]!, report))
  const cases = kind === 'tasks' ? tasks : triggers.map((each, index) => ({ ...each, id: String(index + 1) }))
  const trial: Trial = {
    id: newId(),
    at: new Date().toISOString(),
    kind,
    name: subject.name,
    candidateId: subject.candidate?.id,
    skillId: subject.skill && readRecord(desk, subject.skill.path).id,
    version: testedVersionOf(subject.contents),
    against: baseline.map(({ name }) => name),
    model: reports.find(({ model }) => model)?.model,
    cases: cases.map(({ id, prompt }) => ({ id, prompt: maskSecrets(prompt) })),
    casesLeftOut: kind === 'tasks' ? casesIn(desk, subject.contents[0].files).tasks.length - tasks.length : 0,
    runs,
    ...judgeScores(scoresToCompare(plan, runs)),
  }
  await saveTrial(
    desk,
    subject,
    trial,
    reports.map(({ text }) => text),
  )
  return trial
}

/**
 * A new skill's trigger trial has no other side, so it compares how often the skill is loaded where it should be and where it
 * should not. If there are cases of only one kind, it is compared with never being loaded.
 */
function scoresToCompare({ kind, baseline, triggers }: TrialPlan, runs: TrialRun[]): CaseScores[] {
  if (kind === 'tasks' || baseline.length > 0) return scoresByCase(runs)
  const finished = runs.filter(({ unfinished }) => unfinished === undefined)
  const loadsWhere = (should: boolean): number[] =>
    finished
      .filter(({ caseId }) => triggers[Number(caseId) - 1]!.shouldTrigger === should)
      .map(({ wasLoaded }) => Number(wasLoaded))
  const [wanted, unwanted] = [loadsWhere(true), loadsWhere(false)]
  const orNever = (loads: number[]): number[] => (loads.length > 0 ? loads : finished.map(() => 0))
  return [{ tested: orNever(wanted), baseline: orNever(unwanted) }]
}

export function scoresByCase(runs: TrialRun[]): CaseScores[] {
  const scoresOf = (own: TrialRun[], side: TrialRun['side']): number[] =>
    own.flatMap((run) => (run.side === side ? (scoreOf(run) ?? []) : []))
  return [...groupBy(runs, ({ caseId }) => caseId).values()].map((own) => ({
    tested: scoresOf(own, 'tested'),
    baseline: scoresOf(own, 'baseline'),
  }))
}

/** The share of its checks that a run passed. A run that did not finish has none. */
export function scoreOf({ unfinished, checks }: Pick<TrialRun, 'unfinished' | 'checks'>): number | undefined {
  return unfinished === undefined ? meanOf(checks.map(({ passed }) => Number(passed))) : undefined
}
