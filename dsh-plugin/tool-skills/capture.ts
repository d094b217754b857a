import * as z from 'zod/mini'
import { Refusal } from '../../core/base/refusal.ts'
import type { DefinedPackage } from '../../core/features/tool-skills/index.ts'
import type { Activity } from '../../core/library/activity/activity.ts'
import { taskLine } from '../../core/library/activity/log-activity.ts'
import type { Turn } from '../../core/library/sessions/turn.ts'
import type { Context, Session } from '../dsh-versions/dsh-types.ts'
import { isPrivate } from '../recipes/privacy.ts'
import { mask } from '../runtime/masking.ts'
import type { Runtime } from '../runtime/runtime.ts'
import { isSubagent } from '../runtime/subagents.ts'
import { ownerWithId, type Runner } from './run-package.ts'

const RunArguments = z.object({ pluginId: z.string() })

/** The last version that ran of each plugin that the turn started. A plugin that the agent removed was only an experiment. */
function packagesRun(runner: Runner, session: Session, { steps }: Turn): DefinedPackage[] {
  const started = new Set(
    steps
      .filter(({ tool, failed }) => tool === 'cordis_run' && !failed)
      .map((step) => RunArguments.safeParse(step.arguments).data?.pluginId),
  )
  return runner.inventory().flatMap(({ pluginId, agentId, currentPackageId, latestRun }) => {
    const packageId = latestRun?.status === 'awaiting-approval' ? latestRun.packageId : currentPackageId
    if (!started.has(pluginId) || agentId !== session.id || packageId === undefined) return []
    const { name, purpose, code } = runner.inspectPackage(ownerWithId(agentId), pluginId, packageId)
    return code.host === undefined ? [] : { name, purpose, host: code.host, client: code.client }
  })
}

async function capture(
  ctx: Context,
  runtime: Runtime,
  session: Session,
  turn: Turn,
  defined: DefinedPackage,
): Promise<Omit<Activity, 'at'>> {
  const agent = ctx.agents.get(session.id)
  // The code may contain a recipe's input values.
  if (!agent || (await isPrivate(ctx, runtime, agent))) {
    return { outcome: 'tool-not-captured', detail: 'The session ran a recipe, whose inputs are never stored.' }
  }
  const secrets = await runtime.secretsOf(session)
  const task = taskLine(await mask('maskSecrets', turn.request, secrets))
  const evidence = { at: new Date().toISOString(), sessionId: session.id, turn: turn.number, task, cwd: turn.cwd }
  try {
    const { capturePackage } = await import('../../core/features/tool-skills/index.ts')
    // Skip the steps that define and run the package, because they only repeat its code.
    const results = turn.steps.filter(({ tool }) => !tool.startsWith('cordis_')).map(({ result }) => result)
    const conversation = [turn.request, ...results].join('\n')
    const filing = await capturePackage(runtime.desk, defined, evidence, { knownSecrets: secrets, conversation })
    if (!filing) return { task, outcome: 'tool-not-captured', detail: 'That code is already a skill, or was rejected.' }
    return { task, outcome: 'tool-captured', skills: [filing.candidate.name], candidateId: filing.candidate.id }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    return { task, outcome: 'tool-not-captured', detail: error.message }
  }
}

/** The packages to capture from a turn that has just ended. */
export function packagesToCapture(ctx: Context, runtime: Runtime, session: Session, turn: Turn): DefinedPackage[] {
  const runner = ctx.get('dynamicCordisRunner')
  const isWanted =
    runtime.options.enabled && runtime.isOn('drafting') && turn.ending === 'completed' && !isSubagent(session.header)
  return runner && isWanted ? packagesRun(runner, session, turn) : []
}

/** Files the dynamic packages that the agent defined and ran as candidates. It calls no model. */
export function captureTools(ctx: Context, runtime: Runtime): void {
  runtime.onTurnEnd(ctx, async (session, turn) => {
    for (const defined of packagesToCapture(ctx, runtime, session, turn)) {
      runtime.log({ sessionId: session.id, turn: turn.number, ...(await capture(ctx, runtime, session, turn, defined)) })
    }
  })
}
