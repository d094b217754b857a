import type { UserMessage } from '@deepseek-ai/dsh-llm'
import { type Catalog, catalogFor } from '../../core/features/offering/index.ts'
import { catalogDescription } from '../../core/text/stock-catalog.ts'
import { isOurs, readIncoming, requestAmong, sessionMessage, textOf } from '../dsh-versions/index.ts'
import type { SkillsView } from './shared-views.ts'
import type { ToolScope } from './tools.ts'

/** What DSH says of a step that is about to begin. */
interface Step {
  /** Those that it has taken from the inbox. */
  messages: readonly UserMessage[]
  step: number
  signal: AbortSignal
}

/** Makes the catalog message for each step of one agent, or none where the model has that text already. */
export function catalogMessages({ runtime, agent, skills, loader }: ToolScope): (step: Step) => Promise<UserMessage | undefined> {
  let prompt = ''
  let last: { view: WeakRef<SkillsView>; catalog: Catalog } | undefined

  return async ({ messages, step, signal }) => {
    const request = requestAmong(messages.map(readIncoming))
    // Within a turn, notices of all kinds come this way too.
    const asked = step === 1 || request.origin === 'person' ? request.text : ''
    prompt = asked || prompt
    const view = await skills.forStep(asked !== '', signal)
    if (asked !== '' || last?.view.deref() !== view) {
      const catalog = await catalogFor(prompt, view.skills, view.index, { ...runtime.options, loadToolName: loader })
      last = { view: new WeakRef(view), catalog }
    }
    const { text, listed } = last.catalog

    // The history decides, so that a resumed session is not told twice and a compacted one is told again.
    const sent = agent.session.deriveMessages().findLast((message) => isOurs(message, 'catalog'))
    if (sent ? textOf(sent.content) === text : view.skills.length === 0) return undefined
    const entries = listed.map(({ name, description }) => ({ name, description: catalogDescription(description) }))
    return sessionMessage(agent.session, 'catalog', text, { entries, summary: listed.map(({ name }) => name).join(', ') || '—' })
  }
}
