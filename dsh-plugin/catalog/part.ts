import type {} from '@deepseek-ai/dsh-agent-presets/types'
import type { Agent } from '../runtime/dsh-types.ts'
import type { PluginPart, Runtime } from '../runtime/runtime.ts'
import type { Changes } from './agent-skills.ts'
import { equip, type Equipment } from './equip.ts'

/** The options that decide which tools an agent has. The rest are read at each use. */
function toolOptionsOf(runtime: Runtime): string {
  const { presets, replaceTools, searchToolName, loadToolName } = runtime.options
  return JSON.stringify([runtime.isOn('catalog'), presets, replaceTools, searchToolName, loadToolName])
}

/** `skill_search`, `skill_load` and a catalog within a budget, in place of DSH's `skill` tool and its list of every skill. */
export const catalog: PluginPart = {
  name: 'catalog',
  needs: ['agents', 'tools', 'skills'],
  mount(ctx, runtime) {
    const changes: Changes = { registry: 0, any: 0 }
    const equipped = new Map<string, Equipment>()

    function withdraw(id: string): void {
      runtime.guard('withdrawing the skill tools', () => equipped.get(id)?.withdraw())
      equipped.delete(id)
    }

    function refit(agent: Agent): void {
      withdraw(agent.id)
      const { origin, parentSession = '' } = agent.session.header
      const parent = origin === 'subagent' ? equipped.get(parentSession) : undefined
      const equipment = runtime.guard('adding the skill tools', () => equip(ctx, runtime, agent, changes, parent))
      if (equipment) equipped.set(agent.id, equipment)
    }

    ctx.agents.list().forEach(refit)
    ctx.on('agent/created', ({ agent }) => refit(agent))
    ctx.on('agent-preset/selected', (id) => {
      const agent = ctx.agents.get(id)
      if (agent) refit(agent)
    })
    ctx.on('agent/disposed', ({ agent }) => withdraw(agent.id))
    // What is registered on an agent outlives the plugin unless it is taken back.
    ctx.effect(() => () => [...equipped.keys()].forEach(withdraw))

    ctx.on('skills/change', () => {
      changes.registry++
      changes.any++
    })
    runtime.onLibraryChange(ctx, () => changes.any++)
    let toolOptions = toolOptionsOf(runtime)
    runtime.onStateChange(ctx, 'options.json', () => {
      changes.any++
      if (toolOptions === toolOptionsOf(runtime)) return
      toolOptions = toolOptionsOf(runtime)
      ctx.agents.list().forEach(refit)
    })

    ctx.on('agent/pre-step', async ({ agent, messages, signal }, next) => {
      const decision = await next()
      const catalogMessage = equipped.get(agent.id)?.catalogMessage
      if (decision.kind !== 'enter' || !catalogMessage) return decision
      const message = await catalogMessage(messages, signal).catch((error: unknown) => {
        if (!signal.aborted) runtime.report('listing skills', error)
      })
      return message ? { ...decision, messages: [...decision.messages, message] } : decision
    })
  },
}
