import { join } from 'node:path'
import { messageOf } from '../../core/base/refusal.ts'
import { RunJob, RunReport, unfinishedReport } from '../../core/features/evidence/index.ts'
import { describeTurn, secretsOfTurn } from '../../core/features/learning/index.ts'
import { toLine } from '../../core/library/activity/activity.ts'
import { resolveOptions } from '../../core/library/options/options.ts'
import { countToolCalls, loadedNames } from '../../core/library/sessions/tool-calls.ts'
import { readTurns } from '../../core/library/sessions/turn.ts'
import { PRIVATE_FILE, writeAtomically } from '../../core/store/files.ts'
import { maskJson } from '../../core/text/secrets/mask-json.ts'
import { maskSecrets, worthRemembering } from '../../core/text/secrets/mask.ts'
import { asOneTurn } from '../drafting/works.ts'
import type { Agent, Context } from '../dsh-versions/dsh-types.ts'
import { eventsOf } from '../dsh-versions/sessions.ts'
import { routeOf } from '../runtime/model-call.ts'
import { askOnce, grade, maskedTurn, verify } from './judge.ts'

export interface RunSoFar {
  job: RunJob
  requests: number
  tokens: number
  startedAt: number | undefined
  unfinished: string | undefined
  lastError?: string
}

/** Judges the run, unless it did not finish, and writes the report. It never rejects. */
export async function writeReport(ctx: Context, agent: Agent, run: RunSoFar): Promise<void> {
  const report = await reportOn(ctx, agent, run).catch((error: unknown) => unfinishedReport(maskSecrets(messageOf(error))))
  writeAtomically(run.job.reportFile, JSON.stringify(report), { mode: PRIVATE_FILE, durable: false })
}

async function reportOn(ctx: Context, { session }: Agent, run: RunSoFar): Promise<RunReport> {
  const { job, tokens, startedAt = 0 } = run
  const ms = Date.now() - startedAt
  const route = routeOf(ctx, session)
  if (!route) throw new Error('DSH has no default model.')
  const figures = { checks: [], loaded: [], steps: 0, tokens, ms, model: route.model }
  if (job.type === 'ask') return { ...figures, text: await askOnce(ctx, route, job) }

  const { values: options } = resolveOptions()
  const turn = withoutRunFolder(
    asOneTurn((await readTurns({ header: session.header, events: eventsOf(session) })).turns),
    job.folder,
  )
  const secrets = worthRemembering(secretsOfTurn(turn))
  const hasEnded = job.type === 'trigger' ? turn.steps.length > 0 || turn.ending === 'completed' : turn.ending === 'completed'
  const unfinished =
    run.unfinished ??
    (hasEnded
      ? undefined
      : `The turn ended early: ${toLine(maskSecrets(run.lastError ?? turn.ending ?? 'cancelled', secrets), 300)}`)
  const report = {
    ...figures,
    unfinished,
    loaded: [...loadedNames(turn, options), ...(job.type === 'task' ? job.injected.map(({ name }) => name) : [])],
    steps: countToolCalls(turn, options),
    text: describeTurn(maskedTurn(turn, secrets)),
  }
  if (unfinished !== undefined || job.type === 'trigger') return report
  try {
    const checks =
      job.verify === undefined ? await grade(ctx, route, job, { turn, secrets, startedAt }) : [await verify(ctx, job, job.verify)]
    return { ...report, checks: maskJson(withoutRunFolder(checks, job.folder), secrets) }
  } catch (error) {
    return { ...report, unfinished: `It could not be judged: ${toLine(maskSecrets(messageOf(error), secrets), 300)}` }
  }
}

/** Each run has a folder of its own, which would make every path differ between two runs. */
function withoutRunFolder<T>(value: T, folder: string): T {
  const inJson = (path: string): string => JSON.stringify(path).slice(1, -1)
  return JSON.parse(
    JSON.stringify(value)
      .replaceAll(inJson(join(folder, 'work')), '.')
      .replaceAll(inJson(folder), '..'),
  ) as T
}
