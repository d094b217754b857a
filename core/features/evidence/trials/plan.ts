// What a trial would run and cost. The person sees all of it before they agree.
import { hashOf } from '../../../base/hash.ts'
import { meanOf } from '../../../base/mean.ts'
import { t } from '../../../base/messages.ts'
import { Refusal } from '../../../base/refusal.ts'
import { casesIn } from '../../../library/skills/cases.ts'
import type { VersionFiles } from '../../../library/skills/file-lists.ts'
import { findProject } from '../../../library/skills/roots.ts'
import { HOST_CODE_FILE } from '../../../library/skills/skill-code.ts'
import type { Desk } from '../../../store/desk.ts'
import type { TaskCase, TriggerCase } from '../../../text/cases.ts'
import { estimateTokens } from '../../../text/tokens.ts'
import {
  contentKeyOf,
  partsOf,
  readSubject,
  readWholeSkill,
  type Subject,
  type SubjectName,
  testedVersionOf,
  type WholeSkill,
} from '../subject/subject.ts'
import { isProject } from './project-copy.ts'
import { describeSides } from './report.ts'
import { trialsOf } from './results.ts'
import { filesOfCase } from './run-files.ts'
import { countTuningRuns } from './tuning-cases.ts'

const DEFAULTS = { runs: 3, steps: 30, seconds: 300 }
const MAX_RUNS = 600
const MAX_RUNS_OF_A_CASE = 20
/** DSH's prompt and tools, which each model request repeats. */
const REQUEST_TOKENS = 8000
const USUAL_REQUESTS = 6
const GRADING_TOKENS = 4000

export interface TrialChoices {
  /** `triggers` asks only whether the model loads the skill. `tuning` does that for several descriptions. */
  kind?: 'tasks' | 'triggers' | 'tuning' | undefined
  /** For each case and side. */
  runs?: number | undefined
  /** The limits of one run. */
  steps?: number | undefined
  seconds?: number | undefined
  /** Only these task cases. */
  caseIds?: string[] | undefined
  /** Where the person is. It gives the project if the skill has none. */
  cwd?: string | undefined
}

export interface TrialPlan {
  subject: Subject
  kind: NonNullable<TrialChoices['kind']>
  /** The skills of the other side. Without any, the skill is compared with having none. */
  baseline: WholeSkill[]
  tasks: (TaskCase & { startsWith: VersionFiles })[]
  triggers: TriggerCase[]
  problems: string[]
  project: string | undefined
  runs: number
  steps: number
  seconds: number
  /** How many times DSH is started, at most. */
  totalRuns: number
  tokens: number
}

export function planTrial(desk: Desk, name: SubjectName, choices: TrialChoices = {}): TrialPlan {
  const { kind = 'tasks', runs = DEFAULTS.runs, steps = DEFAULTS.steps, seconds = DEFAULTS.seconds, caseIds, cwd } = choices
  const subject = readSubject(desk, name)
  const [{ files }] = subject.contents
  const cases = casesIn(desk, files)
  const unknown = caseIds?.find((id) => !cases.tasks.some((task) => task.id === id))
  if (unknown !== undefined) throw new Refusal('not-found', t('{0} has no case “{1}”.', subject.name, unknown))
  const chosen = kind === 'tasks' ? cases.tasks.filter(({ id }) => caseIds?.includes(id) ?? true) : []
  const tasks = chosen.flatMap((task) => {
    const { found, missing } = filesOfCase(task, files)
    if (missing !== undefined)
      cases.problems.push(
        t('Case {0} is left out: it needs the file {1}, which is not among the skill’s files.', task.id, missing),
      )
    return missing === undefined ? { ...task, startsWith: found } : []
  })
  const triggers = kind === 'tasks' ? [] : cases.triggers
  if (tasks.length + triggers.length === 0)
    throw new Refusal('no-cases', cases.problems[0] ?? describeMissingCases(subject.name, kind))
  if (kind !== 'tasks' && !partsOf(subject.contents[0]).modelInvocable)
    throw new Refusal('invalid', t('The model never loads {0} by itself, because it has disable-model-invocation.', subject.name))

  // A candidate that changes only the cases would be compared with itself.
  const baseline = subject.replaced
    .filter(({ fields }) => fields)
    .map(readWholeSkill)
    .filter((old) => contentKeyOf(old) !== contentKeyOf(subject.contents[0]))
  const totalRuns =
    runs * (kind === 'tuning' ? countTuningRuns(triggers) : 2 * tasks.length + (baseline.length > 0 ? 2 : 1) * triggers.length)
  if (runs > MAX_RUNS_OF_A_CASE || totalRuns > MAX_RUNS)
    throw new Refusal(
      'limit',
      t(
        'The limits are {0} runs of a case and {1} in a trial. This trial would have {2}.',
        MAX_RUNS_OF_A_CASE,
        MAX_RUNS,
        totalRuns,
      ),
    )
  const project = [subject.project ?? (cwd && findProject(cwd))].find(isProject)
  const tokensOfRun = kind === 'tasks' ? tokensOfTaskRun(desk, subject, tasks) : REQUEST_TOKENS
  return {
    subject,
    kind,
    baseline,
    tasks,
    triggers,
    problems: cases.problems,
    project,
    runs,
    steps,
    seconds,
    totalRuns,
    tokens: totalRuns * tokensOfRun,
  }
}

function describeMissingCases(name: string, kind: TrialPlan['kind']): string {
  return kind === 'tasks'
    ? t('{0} has no cases with assertions or a verify command in evals/evals.json.', name)
    : t('{0} has no trigger cases, which are cases with “should_trigger” in its evals folder.', name)
}

/** From its last trial, or else a guess. */
function tokensOfTaskRun(desk: Desk, subject: Subject, tasks: TaskCase[]): number {
  const measured =
    trialsOf(desk, subject)
      .find(({ kind }) => kind === 'tasks')
      ?.runs.filter(({ tokens }) => tokens > 0) ?? []
  const ofTurn =
    meanOf(measured.map(({ tokens }) => tokens)) ??
    USUAL_REQUESTS * (REQUEST_TOKENS + estimateTokens(subject.contents[0].text) / 2)
  return Math.round(ofTurn + GRADING_TOKENS * meanOf(tasks.map(({ verify }) => Number(verify === undefined)))!)
}

/** Changes if anything that the person was shown does, or any file that would run. */
export function digestOfPlan(plan: TrialPlan): string {
  return hashOf(
    JSON.stringify([
      describePlan({ ...plan, tokens: 0 }),
      testedVersionOf(plan.subject.contents),
      testedVersionOf(plan.baseline),
    ]),
  )
}

export function describeCostOfPlan({ totalRuns, tokens, kind }: TrialPlan): string {
  const [runs, amount] = [totalRuns, Number(tokens.toPrecision(2)).toLocaleString('en')]
  return kind === 'tuning'
    ? t('Up to {0} runs with your model and key, and about {1} tokens.', runs, amount)
    : t('{0} runs with your model and key, and about {1} tokens.', runs, amount)
}

export function describeExposure(): string {
  return t('A trial does not block the network, or reading files by their full path.')
}

/** Plain text. Every line of a prompt or command is indented behind a bar, so that none can pass for one of ours. */
export function describePlan(plan: TrialPlan): string {
  const { subject, kind, baseline, tasks, triggers, problems, project, runs, steps, seconds } = plan
  const quote = (text: string): string => text.trim().replace(/\r\n?/g, '\n').replace(/^/gm, '    | ')
  const startOf = ({ startsWith }: TrialPlan['tasks'][number]): string =>
    startsWith.size > 0
      ? t('Starts with: {0}', [...startsWith.keys()].map((path) => JSON.stringify(path)).join(', '))
      : project
        ? t('Starts in a copy of {0}, without its ignored files and its history', project)
        : t('Starts in an empty folder')
  const hasCode = subject.contents.some(({ files }) => files.has(HOST_CODE_FILE))
  const paragraphs = [
    [
      kind === 'tuning'
        ? t('Tuning the description of {0}', subject.name)
        : describeSides(
            subject.name,
            baseline.map(({ name }) => name),
          ),
      describeCostOfPlan(plan),
    ],
    kind === 'tasks'
      ? [
          subject.candidate && t('This runs text and scripts that you have not accepted.'),
          t('Each case runs {0} times on each side, for at most {1} steps and {2} seconds.', runs, steps, seconds),
          t(
            'A run gets a throwaway folder, an empty home folder, DSH’s sandbox, no approvals and no secrets in its tools’ environment.',
          ),
          describeExposure(),
          t('So a run can call any server that you can reach, and read any file that you can read.'),
          hasCode && t('The skill’s tool is not started.'),
        ]
      : [
          t(
            'Each request runs {0} times. A run stops at the model’s first reply, and no tool runs except loading a skill.',
            runs,
          ),
        ],
    ...tasks.map((task) => [
      t('Case {0}', JSON.stringify(task.id)),
      quote(task.prompt),
      `  ${startOf(task)}`,
      task.verify === undefined
        ? `  ${t('Judged by a grader. Assertions: {0}', task.assertions.length)}`
        : `  ${t('Judged by this command:')}\n${quote(task.verify)}`,
    ]),
    ...triggers.map(({ prompt, shouldTrigger }) => [
      shouldTrigger ? t('Should load it:') : t('Should not load it:'),
      quote(prompt),
    ]),
    problems,
  ]
  return `${paragraphs
    .map((lines) => lines.filter(Boolean).join('\n'))
    .filter(Boolean)
    .join('\n\n')}\n`
}
