import * as z from 'zod/mini'
import { toLine } from '../../core/activity/activity.ts'
import { hasRecipeInputs } from '../../core/recipes/prompt.ts'
import { messageOf, Refusal } from '../../core/refusal.ts'
import { maskSecrets } from '../../core/secrets/mask.ts'
import type { DefinedPackage } from '../../core/tool-skills/capture.ts'
import type { Context, Session } from '../runtime/dsh-types.ts'
import type { Runtime } from '../runtime/runtime.ts'
import { isSubagent, type Turn, watchTurns } from '../runtime/turns.ts'
import { ownerWithId, type Runner } from './run-package.ts'

const MAX_TASK_CHARS = 200
const RunArguments = z.object({ pluginId: z.string() })

/** The last version that ran of each plugin that the turn started. One that the agent removed again was a probe. */
function packagesRun(runner: Runner, session: Session, { steps }: Turn): DefinedPackage[] {
  const started = new Set(steps.filter(({ tool, failed }) => tool === 'cordis_run' && !failed).map((step) => RunArguments.safeParse(step.arguments).data?.pluginId))
  return runner.inventory().flatMap(({ pluginId, agentId, currentPackageId, latestRun }) => {
    const packageId = latestRun?.status === 'awaiting-approval' ? latestRun.packageId : currentPackageId
    if (!started.has(pluginId) || agentId !== session.id || packageId === undefined) return []
    const { name, purpose, code: { host, client } } = runner.inspectPackage(ownerWithId(agentId), pluginId, packageId)
    return host === undefined ? [] : { name, purpose, host, client }
  })
}

/** Keeps, as candidates, the dynamic packages that the agent defined and ran. It calls no model. */
export function captureTools(ctx: Context, runtime: Runtime): void {
  watchTurns(ctx, runtime, {
    async onEnd(session, turn) {
      const runner = ctx.get('dynamicCordisRunner')
      const isWanted = runtime.options.enabled && runtime.isOn('drafting') && turn.ending === 'completed' && !isSubagent(session.header)
      if (!runner || !isWanted || hasRecipeInputs(turn.request)) return
      for (const defined of packagesRun(runner, session, turn)) {
        const { capturePackage } = await import('../../core/tool-skills/capture.ts')
        const about = { sessionId: session.id, turn: turn.number, task: toLine(maskSecrets(turn.request), MAX_TASK_CHARS) }
        try {
          const filing = await capturePackage(runtime.desk, defined, { ...about, at: new Date().toISOString(), cwd: session.header.cwd })
          if (filing) runtime.log({ ...about, outcome: 'tool-captured', skills: [filing.candidate.name], candidateId: filing.candidate.id })
          else runtime.log({ ...about, outcome: 'tool-not-captured', detail: 'That code is already a skill, or was rejected.' })
        } catch (error) {
          if (!(error instanceof Refusal)) throw error
          runtime.log({ ...about, outcome: 'tool-not-captured', detail: messageOf(error) })
        }
      }
    },
  })
}
