import type { UserMessage } from '@deepseek-ai/dsh-llm'
import { catalogFor } from '../../core/features/offering/index.ts'
import { catalogDescription } from '../../core/text/stock-catalog.ts'
import { lastCompaction, readIncoming, requestAmong, sessionMessage } from '../dsh-versions/index.ts'
import { conversationOf } from './conversation.ts'
import type { SkillsView } from './shared-views.ts'
import type { ToolScope } from './tools.ts'

/** DSH's description of a step that is about to begin. */
interface Step {
  /** The messages that the step took from the inbox. */
  messages: readonly UserMessage[]
  step: number
  signal: AbortSignal
}

/** Makes the catalog message for each step of one agent. There is no message if the model has been told it all already. */
export function catalogMessages({ runtime, agent, skills, loader }: ToolScope): (step: Step) => Promise<UserMessage | undefined> {
  const { session } = agent
  let prompt = ''
  /** What the last catalog was made from. Within a turn, it holds until one of them changes. */
  let last: { view: WeakRef<SkillsView>; compaction: number } | undefined

  return async ({ messages, step, signal }) => {
    const request = requestAmong(messages.map(readIncoming))
    // After the first step, messages may also be notices, which must not replace the prompt.
    const asked = step === 1 || request.origin === 'person' ? request.text : ''
    prompt = asked || prompt
    const view = await skills.forStep(asked !== '', signal)
    const compaction = lastCompaction(session)
    if (asked === '' && last?.view.deref() === view && last.compaction === compaction) return undefined

    const conversation = await conversationOf(session, prompt, runtime.options)
    const options = { ...runtime.options, loadToolName: loader }
    const { text, described, named, lost } = await catalogFor(prompt, view.skills, view.index, options, conversation)
    last = { view: new WeakRef(view), compaction }
    if (text === '') return undefined
    const entries = described.map(({ name, description }) => ({ name, description: catalogDescription(description) }))
    const summary = [...lost, ...described.map(({ name }) => name), ...named].join(', ') || '—'
    return sessionMessage(session, 'catalog', text, { summary, ...(entries.length > 0 && { entries }) })
  }
}
