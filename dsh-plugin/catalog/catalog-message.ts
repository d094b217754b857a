import type { UserMessage } from '@deepseek-ai/dsh-llm'
import { type Catalog, catalogFor } from '../../core/features/offering/index.ts'
import { catalogDescription } from '../../core/text/stock-catalog.ts'
import { isOurs, readIncoming, requestAmong, sessionMessage, textOf } from '../dsh-versions/index.ts'
import type { SkillsView } from './shared-views.ts'
import type { ToolScope } from './tools.ts'

/** DSH's description of a step that is about to begin. */
interface Step {
  /** The messages that the step took from the inbox. */
  messages: readonly UserMessage[]
  step: number
  signal: AbortSignal
}

/** Makes the catalog message for each step of one agent. There is no message if the model already has the same text. */
export function catalogMessages({ runtime, agent, skills, loader }: ToolScope): (step: Step) => Promise<UserMessage | undefined> {
  let prompt = ''
  let last: { view: WeakRef<SkillsView>; catalog: Catalog } | undefined

  return async ({ messages, step, signal }) => {
    const request = requestAmong(messages.map(readIncoming))
    // After the first step, messages may also be notices, which must not replace the prompt.
    const asked = step === 1 || request.origin === 'person' ? request.text : ''
    prompt = asked || prompt
    const view = await skills.forStep(asked !== '', signal)
    if (asked !== '' || last?.view.deref() !== view) {
      const catalog = await catalogFor(prompt, view.skills, view.index, { ...runtime.options, loadToolName: loader })
      last = { view: new WeakRef(view), catalog }
    }
    const { text, listed } = last.catalog

    // Check the history, so a resumed session does not get the catalog twice and a compacted session gets it again.
    const sent = agent.session.deriveMessages().findLast((message) => isOurs(message, 'catalog'))
    if (sent ? textOf(sent.content) === text : view.skills.length === 0) return undefined
    const entries = listed.map(({ name, description }) => ({ name, description: catalogDescription(description) }))
    return sessionMessage(agent.session, 'catalog', text, { entries, summary: listed.map(({ name }) => name).join(', ') || '—' })
  }
}
