import type {} from '@deepseek-ai/dsh-agent-presets/types'
import type { Agent } from '../dsh-versions/dsh-types.ts'
import { excludedSkills, writerOf } from '../dsh-versions/index.ts'
import type { PluginPart, Runtime } from '../runtime/runtime.ts'
import type { Common } from './agent-skills.ts'
import { equip, type Equipment } from './equip.ts'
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
    const common: Common = { ctx, runtime, views: new SharedViews(runtime), changes: { registry: 0, any: 0 } }
    const { changes, views } = common
    /** An agent that was left as it was has an entry without equipment. */
    const fitted = new Map<string, { excluded: string[]; equipment: Equipment | undefined }>()

    function withdraw(id: string): void {
      runtime.guard('withdrawing the skill tools', () => fitted.get(id)?.equipment?.withdraw())
      fitted.delete(id)
    }

    function refit(agent: Agent, excluded = fitted.get(agent.id)?.excluded ?? []): void {
      withdraw(agent.id)
      const { origin, parentSession = '' } = agent.session.header
      const parent = origin === 'subagent' ? fitted.get(parentSession)?.equipment : undefined
      fitted.set(agent.id, {
        excluded,
        equipment: runtime.guard('adding the skill tools', () => equip(common, agent, excluded, parent)),
      })
    }

    const running = (): Agent[] => ctx.agents.list().filter(({ status }) => status === 'running')
    for (const agent of running()) refit(agent)
    // Not before its first message, so that its preset is settled and other plugins have had their turn with its tools.
    ctx.on('agent/inbox/claimed', function ({ agent }) {
      const excluded = runtime.guard('reading excludedSkills', () => excludedSkills(ctx, this)) ?? []
      if (fitted.get(agent.id)?.excluded.join() !== excluded.join()) refit(agent, excluded)
    })
    ctx.on('agent-preset/selected', (id) => withdraw(id))
    ctx.on('agent/disposed', ({ agent }) => withdraw(agent.id))
    // What is registered on an agent outlives the plugin unless it is taken back.
    ctx.effect(() => () => [...fitted.keys()].forEach(withdraw))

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
      for (const agent of ctx.agents.list()) if (fitted.has(agent.id)) refit(agent)
    })

    ctx.on(
      'agent/pre-step',
      async (step, next) => {
        const decision = await next()
        const catalogMessage = fitted.get(step.agent.id)?.equipment?.catalogMessage
        if (decision.kind !== 'enter' || !catalogMessage) return decision
        // DSH would tell a session that once had its catalog that there are no skills any more.
        const messages = decision.messages.filter(({ source }) => writerOf(source) !== 'skill-catalog')
        // A turn with no message makes no request, and ours must not cause one.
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
