// A trial's result in words and figures, for the CLI and the editor.
import { groupBy } from '../../../base/group-by.ts'
import { meanOf } from '../../../base/mean.ts'
import { t } from '../../../base/messages.ts'
import { toLine } from '../../../library/activity/activity.ts'
import type { Desk } from '../../../store/desk.ts'
import { columns, localTime } from '../../../text/columns.ts'
import { type DatedTrial, readTranscript, type Trial, type TrialRun } from './results.ts'
import { scoreOf } from './trial.ts'

export interface SideSummary {
  /** Runs that passed every check, of those that finished. */
  passes: number
  finished: number
  unfinished: number
  checksPassed: number
  checks: number
  /** How many finished runs loaded the skill. */
  loads: number
  /** The means of the finished runs. */
  steps: number
  tokens: number
  seconds: number
}

export function summariseSide({ runs: all }: Pick<Trial, 'runs'>, side: TrialRun['side']): SideSummary {
  const own = all.filter((run) => run.side === side)
  const runs = own.filter(({ unfinished }) => unfinished === undefined)
  const checks = runs.flatMap((run) => run.checks)
  const mean = (valueOf: (run: TrialRun) => number, digits: number): number =>
    Number((meanOf(runs.map(valueOf)) ?? 0).toFixed(digits))
  return {
    passes: runs.filter((run) => scoreOf(run) === 1).length,
    finished: runs.length,
    unfinished: own.length - runs.length,
    checksPassed: checks.filter(({ passed }) => passed).length,
    checks: checks.length,
    loads: runs.filter(({ wasLoaded }) => wasLoaded).length,
    steps: mean(({ steps }) => steps, 1),
    tokens: mean(({ tokens }) => tokens, 0),
    seconds: mean(({ ms }) => ms / 1000, 1),
  }
}

export function describeSides(name: string, against: string[]): string {
  if (against.length === 0) return t('Trial of {0}, with and without it', name)
  return against.join() === name
    ? t('Trial of {0}, new against old', name)
    : t('Trial of {0}, against {1}', name, against.join(', '))
}

export function sideLabel({ against }: Trial, side: TrialRun['side']): string {
  if (against.length === 0) return side === 'tested' ? t('With the skill') : t('Without it')
  return side === 'tested' ? t('New') : t('Old')
}

/** A few words, for a row or a lens. */
export function verdictLabel({ kind, verdict, isStale }: Pick<DatedTrial, 'kind' | 'verdict' | 'isStale'>): string {
  const word = { better: t('better'), worse: t('worse'), unclear: t('unclear') }[verdict]
  const label = kind === 'tasks' ? t('trial: {0}', word) : t('trigger trial: {0}', word)
  return isStale ? t('{0} (stale)', label) : label
}

/** The verdict and what it rests on, in a few sentences. */
export function describeVerdict(trial: DatedTrial): string {
  const [tested, baseline] = [summariseSide(trial, 'tested'), summariseSide(trial, 'baseline')]
  const percent = trial.chance < 0.001 ? '0.1' : (100 * trial.chance).toPrecision(2)
  const verdict = {
    better: t('Better. Chance gives such a lead at most {0}% of the time.', percent),
    worse: t('Worse. Chance gives such a gap at most {0}% of the time.', percent),
    unclear: t('Unclear. Any difference could be chance.'),
  }[trial.verdict]
  const counts = [tested.passes, tested.finished, baseline.passes, baseline.finished]
  const unfinished = trial.runs.filter((run) => run.unfinished !== undefined)
  return [
    verdict,
    baseline.finished + baseline.unfinished === 0
      ? t('The model chose rightly in {0} of {1} runs.', ...counts)
      : trial.against.length === 0
        ? t('{0} of {1} runs passed with the skill, and {2} of {3} without it.', ...counts)
        : t('{0} of {1} runs passed with the new version, and {2} of {3} with the old.', ...counts),
    trial.kind === 'tasks' &&
      tested.loads < tested.finished &&
      t('The model loaded it in {0} of {1} runs.', tested.loads, tested.finished),
    unfinished.length > 0 &&
      `${t('Runs that count as neither a pass nor a fail: {0}.', unfinished.length)} ${unfinished[0]!.unfinished}`,
    trial.casesLeftOut > 0 &&
      t('Only {0} of its {1} cases were run.', trial.cases.length, trial.cases.length + trial.casesLeftOut),
    trial.isStale && t('This is stale: the skill or its cases were edited since.'),
  ]
    .filter(Boolean)
    .join(' ')
}

/** A line of the report. The line of a pair of runs says which pair it is. */
export interface ReportLine {
  text: string
  pair?: Pick<TrialRun, 'caseId' | 'number'>
}

export function reportOn(trial: DatedTrial): ReportLine[] {
  const sides = (['tested', 'baseline'] as const).filter((side) => trial.runs.some((run) => run.side === side))
  const table = columns([
    ['', t('Passes'), t('Checks'), t('Unfinished'), t('Steps'), t('Tokens'), t('Seconds')],
    ...sides.map((side) => {
      const { passes, finished, checksPassed, checks, unfinished, steps, tokens, seconds } = summariseSide(trial, side)
      return [
        sideLabel(trial, side),
        `${passes}/${finished}`,
        `${checksPassed}/${checks}`,
        ...[unfinished, steps, tokens, seconds].map((figure) => figure.toLocaleString('en')),
      ]
    }),
  ])
  const heading = [describeSides(trial.name, trial.against), [localTime(trial.at), trial.model].filter(Boolean).join(' · ')]
  const lines = [
    ...heading,
    '',
    describeVerdict(trial),
    '',
    ...table.split('\n'),
    t('Steps, tokens and seconds are means for one run.'),
  ]
  return [
    ...lines.map((text) => ({ text })),
    ...trial.cases.flatMap(({ id: caseId, prompt }): ReportLine[] => {
      const pairs = [
        ...groupBy(
          trial.runs.filter((run) => run.caseId === caseId),
          ({ number }) => number,
        ),
      ]
      const rows = columns(
        pairs.map(([number, runs]) => [
          `  ${t('Run {0}', number)}`,
          ...runs.map((run) => `${sideLabel(trial, run.side)}: ${resultLabel(run)}`),
        ]),
      )
      return [
        { text: '' },
        { text: toLine(`${t('Case {0}', caseId)}: ${prompt}`, 120) },
        ...rows.split('\n').map((text, index) => ({ text, pair: { caseId, number: pairs[index]![0] } })),
      ]
    }),
  ]
}

function resultLabel(run: TrialRun): string {
  const { unfinished, checks } = run
  if (unfinished !== undefined) return t('unfinished')
  const passed = checks.filter((check) => check.passed).length
  return passed === checks.length
    ? t('passed')
    : checks.length === 1
      ? t('failed')
      : t('failed ({0} of {1} checks passed)', passed, checks.length)
}

/** How one run was judged, and all that the agent did in it. Never render it as Markdown or HTML. */
export function describeRun(
  desk: Desk,
  trial: Trial,
  { caseId, number, side }: Pick<TrialRun, 'caseId' | 'number' | 'side'>,
): string {
  const run = trial.runs.find((each) => each.caseId === caseId && each.number === number && each.side === side)
  if (!run) return `${t('This side was not run.')}\n`
  const figures = t(
    'Steps: {0}. Tokens: {1}. Seconds: {2}.',
    run.steps,
    run.tokens.toLocaleString('en'),
    (run.ms / 1000).toFixed(1),
  )
  const checks = run.checks.map(
    ({ text, passed, evidence }) => `${passed ? '✓' : '✗'} ${text}${evidence && `\n${evidence.replace(/^/gm, '    ')}`}`,
  )
  return [
    `${sideLabel(trial, side)}: ${resultLabel(run)}`,
    figures,
    '',
    ...(run.unfinished ? [run.unfinished] : checks),
    '',
    readTranscript(desk, trial, run),
  ].join('\n')
}
