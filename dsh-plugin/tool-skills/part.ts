import { isRunningAnywhere } from '../../core/features/tool-skills/index.ts'
import { claimRequest, listRequests, removeRequest } from '../../core/library/activity/requests.ts'
import { requireSkill } from '../../core/library/skills/skill.ts'
import type { Agent, Context } from '../dsh-versions/dsh-types.ts'
import { isHeadless, sessionMessage } from '../dsh-versions/index.ts'
import type { PluginPart, Runtime } from '../runtime/runtime.ts'
import { captureTools } from './capture.ts'
import { ToolHost } from './tool-host.ts'
import { Visibility } from './visibility.ts'

/** Runs the approved code of tool skills when they are loaded, and captures the code that the agent writes. */
export const toolSkills: PluginPart = {
  name: 'tool-skills',
  needs: ['agents', 'tools', 'systemPrompt'],
  mount(ctx, runtime) {
    const visibility = new Visibility(ctx, runtime)
    const host = new ToolHost(ctx, runtime, visibility)
    const reconcile = (): void => void runtime.guardAsync('following tools', () => host.reconcile())
    runtime.onStateChange(ctx, 'revision.json', reconcile)
    ctx.on('cordis/request-run-resolved', reconcile)
    ctx.on('cordis/dynamic-retract', reconcile)
    ctx.inject(['dynamicCordisRunner'], (withRunner) => {
      const serve = (): Promise<void> => serveRequests(withRunner, runtime, host)
      runtime.onStateChange(withRunner, 'requests', serve)
      void runtime.guardAsync('starting tools', serve)
    })
    startOnLoad(ctx, runtime, host)
    offerInSameRequest(ctx, runtime, host, visibility)
    captureTools(ctx, runtime)
  },
}

/** Starts a skill's code when the skill loads. If that fails the model is told, since the skill tells it to call the tools. */
function startOnLoad(ctx: Context, runtime: Runtime, host: ToolHost): void {
  const notices = new WeakMap<Agent, string[]>()
  runtime.onSkillLoad(ctx, async ({ agent, name, path }) => {
    const reason = path === undefined ? undefined : await host.start(name, path, agent)
    if (reason) notices.set(agent, [...(notices.get(agent) ?? []), `The tools of the skill ${name} are not available. ${reason}`])
  })
  ctx.on(
    'agent/pre-step',
    async ({ agent }, next) => {
      const decision = await next()
      const lines = notices.get(agent)
      if (!lines || decision.kind !== 'enter') return decision
      notices.delete(agent)
      const text = [...lines, 'Follow the skill without them, and do not run its plugin.js any other way.'].join('\n')
      const notice = sessionMessage(agent.session, 'tool', text, { summary: text })
      return { ...decision, messages: [...decision.messages, notice] }
    },
    { prepend: true },
  )
}

/** DSH lists a request's tools before a named or picked skill loads. If the tools then change, assemble the request again. */
function offerInSameRequest(ctx: Context, runtime: Runtime, host: ToolHost, visibility: Visibility): void {
  const repeating = new WeakSet<Agent>()
  ctx.on(
    'system-prompt/assemble',
    async (_assembly, context, next) => {
      const { agent } = context
      if (!agent || repeating.has(agent)) return next()
      const seen = (): unknown[] => runtime.guard('listing tools', () => visibility.seenBy(agent)) ?? []
      const before = seen()
      const assembly = await next()
      await runtime.guardAsync('following tools', () => host.reconcile(agent))
      const after = seen()
      if (before.length === after.length && before.every((tool) => after.includes(tool))) return assembly
      repeating.add(agent)
      return ctx.systemPrompt.assemble(context).finally(() => repeating.delete(agent))
    },
    { prepend: true },
  )
}

/** Serves Start and Stop from the editor and the CLI. One DSH claims a start. Every DSH that runs the code obeys a stop. */
async function serveRequests(ctx: Context, runtime: Runtime, host: ToolHost): Promise<void> {
  const { desk } = runtime
  for (const { id, ask } of listRequests(desk)) {
    if (ask.type === 'stop-tool') {
      await host.stop(ask.path)
      if (!isRunningAnywhere(desk, ask.path)) removeRequest(desk, id)
    } else if (ask.type === 'start-tool' && !isHeadless(ctx) && claimRequest(desk, id)) {
      await runtime.guardAsync('starting a tool', () => host.start(requireSkill(desk, ask.path).name, ask.path))
      removeRequest(desk, id)
    }
  }
}
