import type { UserMessage } from '@deepseek-ai/dsh-llm'
import { type Catalog, catalogFor } from '../../core/catalog/catalog.ts'
import { catalogDescription } from '../../core/catalog/stock-catalog.ts'
import { textOf, userMessage } from '../runtime/dsh-versions.ts'
import type { SkillsView } from './agent-skills.ts'
import type { ToolScope } from './tools.ts'

const KIND = 'skill-desk-catalog'
/** A person's prompt, and a parent's follow-up to its subagent. */
const PROMPT_KINDS = ['user', 'coordinator']

/** Makes the catalog message for each step of one agent, or none where the model has that text already. */
export function catalogMessages({
  runtime,
  agent,
  skills,
}: ToolScope): (claimed: readonly UserMessage[], signal: AbortSignal) => Promise<UserMessage | undefined> {
  let prompt = ''
  let last: { view: SkillsView; catalog: Catalog } | undefined

  return async (claimed, signal) => {
    const asked = claimed
      .filter(({ source }) => PROMPT_KINDS.includes(source.kind))
      .map(({ content }) => textOf(content))
      .join('\n')
    prompt = asked || prompt
    const view = await skills.forStep(asked !== '', signal)
    if (asked !== '' || last?.view !== view)
      last = { view, catalog: await catalogFor(prompt, view.skills, view.index, runtime.options) }
    const { text, listed } = last.catalog

    // The history decides, so that a resumed session is not told twice and a compacted one is told again.
    const sent = agent.session.deriveMessages().findLast(({ source }) => (source.kind as string) === KIND)
    if (sent ? textOf(sent.content) === text : view.skills.length === 0) return undefined
    // DSH Web shows `entries` as a list.
    const entries = listed.map(({ name, description }) => ({ name, description: catalogDescription(description) }))
    return userMessage(text, { kind: KIND, form: 'catalog', entries })
  }
}
