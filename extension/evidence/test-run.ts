import * as vscode from 'vscode'
import { groupBy } from '../../core/base/group-by.ts'
import { meanOf } from '../../core/base/mean.ts'
import { t } from '../../core/base/messages.ts'
import {
  describeRun,
  describeVerdict,
  reportOn,
  scoreOf,
  type SubjectName,
  type Trial,
  type TrialRun,
} from '../../core/features/evidence/index.ts'
import type { Desk } from '../../core/store/desk.ts'
import type { Context } from '../commands/context.ts'
import { showInfo } from '../dialogs/notifications.ts'
import { withProgress } from '../dialogs/progress.ts'
import { askToRun } from './start-trial.ts'
import { TestItems, TRIGGERS_ITEM } from './test-items.ts'

type Kind = Trial['kind']

/** Runs one trial for each skill in the request, each after a yes of its own. A no, or Cancel, ends the whole request. */
export async function runTests(
  context: Context,
  items: TestItems,
  profile: Kind,
  request: vscode.TestRunRequest,
  token: vscode.CancellationToken,
): Promise<void> {
  const run = items.controller.createTestRun(request)
  const controller = new AbortController()
  for (const each of [token, run.token]) each.onCancellationRequested(() => controller.abort())
  await context.guard(async () => {
    await items.refresh()
    const asked = request.include ?? [...items.controller.items].map(([, item]) => item)
    for (const [skill, own] of groupBy(asked, (item) => item.parent ?? item)) {
      items.listCases(skill)
      const name = items.nameOf(skill)
      const all = own.includes(skill) ? [...skill.children].map(([, item]) => item) : own
      const chosen = all.filter((item) => !request.exclude?.some((excluded) => excluded === item || excluded === skill))
      const tasks = profile === 'tasks' ? chosen.filter(({ id }) => id !== TRIGGERS_ITEM) : []
      const cases = tasks.length > 0 ? tasks : chosen.filter(({ id }) => id === TRIGGERS_ITEM)
      if (name && cases.length > 0) await runCases(context, run, name, cases, controller.signal)
    }
  })
  run.end()
}

async function runCases(
  context: Context,
  run: vscode.TestRun,
  name: SubjectName,
  cases: vscode.TestItem[],
  signal: AbortSignal,
): Promise<void> {
  const kind = cases[0]!.id === TRIGGERS_ITEM ? 'triggers' : 'tasks'
  const caseIdOf = ({ id }: vscode.TestItem): string => JSON.parse(id) as string
  const { order, title } = await askToRun(context, name, { kind, caseIds: kind === 'tasks' ? cases.map(caseIdOf) : undefined })
  const print = (text: string): void => run.appendOutput(`${text.replace(/\p{Cc}/gu, ' ')}\r\n`)
  for (const item of cases) run.started(item)
  const trial = await withProgress(t('Testing {0}', title), (progress) =>
    context.worker.run('runTrial', order, { ...progress, signal: AbortSignal.any([signal, progress.signal]) }),
  )
  for (const { text } of reportOn({ ...trial, isStale: false })) print(text)
  for (const item of cases)
    reportCase(
      context.desk,
      run,
      item,
      trial,
      trial.runs.filter(({ side, caseId }) => side === 'tested' && (kind === 'triggers' || caseId === caseIdOf(item))),
    )
  await context.model.refresh('trials')
  showInfo(`${title}: ${describeVerdict({ ...trial, isStale: false })}`, {
    title: t('Show Trial'),
    command: 'skillDesk.showTrial',
    arguments: [{ ...name, trialId: trial.id }],
  })
}

/** A case passes if every finished run with the skill passed. Whether the skill helps is the verdict on the skill's own row. */
function reportCase(desk: Desk, run: vscode.TestRun, item: vscode.TestItem, trial: Trial, runs: TrialRun[]): void {
  const finished = runs.filter(({ unfinished }) => unfinished === undefined)
  const messages = finished
    .filter((each) => scoreOf(each) !== 1)
    .map((each) => {
      const [baseline, tested] = (['baseline', 'tested'] as const).map((side) => describeRun(desk, trial, { ...each, side }))
      const failed = each.checks.find(({ passed }) => !passed)
      return vscode.TestMessage.diff(
        `${t('Case {0}', each.caseId)}, ${t('Run {0}', each.number)}: ${failed?.text}`,
        baseline!,
        tested!,
      )
    })
  if (finished.length === 0) run.errored(item, new vscode.TestMessage(runs[0]?.unfinished ?? ''))
  else if (messages.length > 0) run.failed(item, messages)
  else run.passed(item, meanOf(finished.map(({ ms }) => ms)))
}
