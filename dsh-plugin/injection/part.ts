import type { UserMessage } from '@deepseek-ai/dsh-llm'
import type { Agent } from '../dsh-versions/dsh-types.ts'
import type { PluginPart } from '../runtime/runtime.ts'
import { noteInjected } from '../usage/record.ts'
import { type Delivery, messageFor, sectionFor } from './delivery.ts'
import { LiveInjection } from './live-injection.ts'
import { sectionTester, withSection } from './section.ts'

/** Gives the selected skills to the model, in the system prompt if possible and otherwise in a message. */
export const injection: PluginPart = {
  name: 'injection',
  needs: ['agents', 'systemPrompt'],
  mount(ctx, runtime) {
    const live = new LiveInjection(ctx, runtime)
    const takesSections = sectionTester(ctx)
    const deliveries = new WeakMap<Agent, Delivery>()

    async function plan(agent: Agent, signal: AbortSignal | undefined): Promise<Delivery | undefined> {
      const injection = await live.forAgent(agent, signal)
      if (!injection) return undefined
      const section = sectionFor(injection, agent.session)
      const delivery = { injection, section: section && (await takesSections(agent)) ? section : '' }
      deliveries.set(agent, delivery)
      return delivery
    }

    function message(agent: Agent): UserMessage | undefined {
      const delivery = deliveries.get(agent)
      if (!delivery) return undefined
      const { message, names } = messageFor(delivery, agent.session)
      noteInjected(
        runtime,
        agent,
        names.map((name) => delivery.injection.skills.find((skill) => skill.name === name) ?? { name }),
      )
      return message
    }

    ctx.on('system-prompt/assemble', async (_assembly, { agent, signal }, next) => {
      const assembly = await next()
      const delivery = agent && (await runtime.guardAsync('injecting', () => plan(agent, signal)))
      return delivery?.section ? withSection(assembly, delivery.section) : assembly
    })

    ctx.on('agent/pre-step', async ({ agent, step }, next) => {
      const decision = await next()
      // A turn with no message makes no model request, and the injection must not cause one.
      if (decision.kind !== 'enter' || (step === 1 && decision.messages.length === 0)) return decision
      const ours = runtime.guard('injecting', () => message(agent))
      return ours ? { ...decision, messages: [ours, ...decision.messages] } : decision
    })

    // When a request overflows the context, DSH compacts and sends it again without a new step.
    ctx.on(
      'agent/request-error',
      async ({ agent }, next) => {
        const action = await next()
        runtime.guard('injecting', () => {
          const ours = action?.kind === 'retry' && message(agent)
          if (ours) agent.session.append('user/message', ours, { surfaceOp: 'append' })
        })
        return action
      },
      { prepend: true },
    )
  },
}
