import { Refusal } from '../../core/base/refusal.ts'
import {
  type DatedTrial,
  describeExposure,
  describePlan,
  describeRun,
  hasBothSides,
  planTrial,
  readSubject,
  reportOn,
  runTrial,
  summariseSide,
  type TrialOptions,
  type TrialPlan,
  trialsOf,
  tuneDescription,
} from '../../core/features/evidence/index.ts'
import { countFrom, subjectFrom } from './arguments.ts'
import { type Invocation, type Output, UsageError, withAdvice } from './command.ts'
import { packageFolder } from './package-folder.ts'
import { withTerminalProgress } from './progress.ts'

export function test(invocation: Invocation): Promise<Output> {
  const { desk, switches } = invocation
  return afterYes(invocation, switches.has('triggers') ? 'triggers' : 'tasks', async (plan, options) => {
    const trial = { ...(await runTrial(desk, plan, options)), isStale: false }
    // If no run of a side finished, as with a wrong key, CI must not take that for a pass.
    return { ...outputOf(trial), failed: trial.verdict === 'worse' || !hasBothSides(trial) }
  })
}

export function tune(invocation: Invocation): Promise<Output> {
  return afterYes(invocation, 'tuning', async (plan, options) => {
    const tuning = await tuneDescription(invocation.desk, plan, options)
    const { description, candidateId } = tuning.improved ?? {}
    const filed =
      candidateId === undefined ? [] : [`New description: ${description}`, `It is waiting as the candidate ${candidateId}.`]
    return { text: [tuning.summary, ...filed].join('\n'), data: tuning }
  })
}

/** Prints the latest trial, or one pair of its runs. */
export function trial(invocation: Invocation): Output {
  const {
    desk,
    args: [word, caseId, number = '1'],
    switches,
  } = invocation
  const kind = switches.has('triggers') ? 'triggers' : 'tasks'
  const latest = trialsOf(desk, readSubject(desk, subjectFrom(invocation))).find((each) => each.kind === kind)
  if (!latest) throw new Refusal('not-found', `${word} has no such trial yet. "skill-desk test" runs one.`)
  if (caseId === undefined) return outputOf(latest)
  const runs = latest.runs.filter((run) => run.caseId === caseId && run.number === Number(number))
  if (runs.length === 0) throw new Refusal('not-found', `The trial has no run ${number} of a case "${caseId}".`)
  const texts = runs.map((run) => describeRun(desk, latest, run))
  return { text: texts.map((text) => `==> ${text}`).join('\n'), data: runs.map((run, index) => ({ ...run, text: texts[index] })) }
}

async function afterYes(
  invocation: Invocation,
  kind: TrialPlan['kind'],
  run: (plan: TrialPlan, options: TrialOptions) => Promise<Output>,
): Promise<Output> {
  const { desk, cwd, values, switches } = invocation
  if (kind !== 'tasks' && values.case !== undefined)
    throw new UsageError('--case chooses among task cases, so it does not go with --triggers.')
  const limits = {
    runs: countFrom(invocation, 'runs'),
    steps: countFrom(invocation, 'steps'),
    seconds: countFrom(invocation, 'seconds'),
  }
  const choices = { kind, cwd, ...limits, caseIds: values.case?.split(',') }
  const plan = await Promise.resolve()
    .then(() => planTrial(desk, subjectFrom(invocation), choices))
    .catch(withAdvice({ 'no-cases': '"skill-desk write-cases" asks DSH to write some.' }))
  if (switches.has('yes'))
    return withTerminalProgress('Runs', (progress) => run(plan, { ...progress, packageFolder: packageFolder() }))
  const { subject, tasks, triggers, project, totalRuns, tokens, problems } = plan
  const cases = [...tasks.map(({ id, prompt, verify, files }) => ({ id, prompt, verify, files })), ...triggers]
  return {
    text: `${describePlan(plan)}\nNothing was run. To start, run this again with --yes.`,
    data: {
      started: false,
      name: subject.name,
      cases,
      project,
      runs: totalRuns,
      tokens,
      problems,
      notBlocked: describeExposure(),
    },
    failed: true,
  }
}

function outputOf(trial: DatedTrial): Output {
  const { verdict, version: _version, ...rest } = trial
  const sides = { tested: summariseSide(trial, 'tested'), baseline: summariseSide(trial, 'baseline') }
  return {
    text: reportOn(trial)
      .map(({ text }) => text)
      .join('\n'),
    data: { verdict, ...sides, ...rest },
  }
}
