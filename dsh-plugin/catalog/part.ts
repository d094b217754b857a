import type {} from '@deepseek-ai/dsh-agent-presets/types'
import type { Agent } from '../dsh-versions/dsh-types.ts'
import { excludedSkills, writerOf } from '../dsh-versions/index.ts'
import type { PluginPart, Runtime } from '../runtime/runtime.ts'
import type { CatalogContext } from './agent-skills.ts'
import { equip, type Equipment } from './equip.ts'
import { learnFromLoads } from './learn.ts'
import { SharedViews } from './shared-views.ts'

/** The options that decide which tools an agent has. The rest are read at each use. */
function toolOptionsOf(runtime: Runtime): string {
  const { presets, replaceTools, searchToolName, loadToolName } = runtime.options
  return JSON.stringify([runtime.isOn('catalog'), presets, replaceTools, searchToolName, loadToolName])
}

/** `skill_search`, `skill_load` and a catalog within a budget, in place of DSH's list of every skill. */
export const catalog: PluginPart = {
  name: 'catalog',
  needs: ['agents', 'tools', 'skills'],
  mount(ctx, runtime) {
    const common: CatalogContext = { ctx, runtime, views: new SharedViews(runtime), changes: { registry: 0, any: 0 } }
    const { changes, views } = common
    /** `equipment` is undefined for an agent that was left unchanged. */
    const equipped = new Map<string, { excluded: string[]; equipment: Equipment | undefined }>()

    function withdraw(id: string): void {
      runtime.guard('withdrawing the skill tools', () => equipped.get(id)?.equipment?.withdraw())
      equipped.delete(id)
    }

    function reequip(agent: Agent, excluded = equipped.get(agent.id)?.excluded ?? []): void {
      withdraw(agent.id)
      const { origin, parentSession = '' } = agent.session.header
      const parent = origin === 'subagent' ? equipped.get(parentSession)?.equipment : undefined
      equipped.set(agent.id, {
        excluded,
        equipment: runtime.guard('adding the skill tools', () => equip(common, agent, excluded, parent)),
      })
    }

    learnFromLoads(ctx, runtime)
    const running = (): Agent[] => ctx.agents.list().filter(({ status }) => status === 'running')
    for (const agent of running()) reequip(agent)
    // Wait for the agent's first message. By then its preset is final and other plugins have set up its tools.
    ctx.on('agent/inbox/claimed', function ({ agent }) {
      const excluded = runtime.guard('reading excludedSkills', () => excludedSkills(ctx, this)) ?? []
      if (equipped.get(agent.id)?.excluded.join() !== excluded.join()) reequip(agent, excluded)
    })
    ctx.on('agent-preset/selected', (id) => withdraw(id))
    ctx.on('agent/disposed', ({ agent }) => withdraw(agent.id))
    // Tools registered on an agent outlive the plugin unless they are removed.
    ctx.effect(() => () => [...equipped.keys()].forEach(withdraw))

    ctx.on('skills/change', () => {
      changes.registry++
      changes.any++
    })
    runtime.onLibraryChange(ctx, () => changes.any++)
    let toolOptions = toolOptionsOf(runtime)
    runtime.onStateChange(ctx, 'options.json', () => {
      changes.any++
      views.forget()
      if (toolOptions === toolOptionsOf(runtime)) return
      toolOptions = toolOptionsOf(runtime)
      for (const agent of ctx.agents.list()) if (equipped.has(agent.id)) reequip(agent)
    })

    ctx.on(
      'agent/pre-step',
      async (step, next) => {
        const decision = await next()
        const catalogMessage = equipped.get(step.agent.id)?.equipment?.catalogMessage
        if (decision.kind !== 'enter' || !catalogMessage) return decision
        // Drop DSH's catalog message. It would tell a session that once had DSH's catalog that no skills are left.
        const messages = decision.messages.filter(({ source }) => writerOf(source) !== 'skill-catalog')
        // A turn with no message makes no model request, and the catalog must not cause one.
        if (step.step === 1 && messages.length === 0) return { ...decision, messages }
        const ours = await catalogMessage(step).catch((error: unknown) => {
          if (!step.signal.aborted) runtime.report('listing skills', error)
        })
        return { ...decision, messages: ours ? [...messages, ours] : messages }
      },
      { prepend: true },
    )
  },
}
