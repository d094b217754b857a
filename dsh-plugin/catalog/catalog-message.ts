import { randomUUID } from 'node:crypto'
import type { Message, UserMessage } from '@deepseek-ai/dsh-llm'
import { type Catalog, catalogFor } from '../../core/catalog/catalog.ts'
import { type CatalogEntry, catalogDescription } from '../../core/catalog/stock-catalog.ts'
import type { SkillsView } from './agent-skills.ts'
import type { ToolScope } from './tools.ts'

const KIND = 'skill-desk-catalog'
/** A person's prompt, and a parent's follow-up to its subagent. */
const PROMPT_KINDS = ['user', 'coordinator']

declare module '@deepseek-ai/dsh-llm' {
  interface MessageSourceMap {
    /** DSH Web shows `entries` as a list. */
    [KIND]: { kind: typeof KIND; form: 'catalog'; entries: CatalogEntry[] }
  }
}

function textOf({ content }: Message): string {
  return content.map((block) => block.type === 'text' ? block.text : '').join('\n')
}

/** Makes the catalog message for each step of one agent, or none where the model has that text already. */
export function catalogMessages(
  { runtime, agent, skills }: ToolScope,
): (claimed: readonly UserMessage[], signal: AbortSignal) => Promise<UserMessage | undefined> {
  let prompt = ''
  let last: { view: SkillsView; catalog: Catalog } | undefined

  return async (claimed, signal) => {
    const asked = claimed.filter(({ source }) => PROMPT_KINDS.includes(source.kind)).map(textOf).join('\n')
    prompt = asked || prompt
    const view = await skills.forStep(asked !== '', signal)
    if (asked !== '' || last?.view !== view) last = { view, catalog: await catalogFor(prompt, view.skills, view.index, runtime.options) }
    const { text, listed } = last.catalog

    // The history decides, so that a resumed session is not told twice and a compacted one is told again.
    const sent = agent.session.deriveMessages().findLast(({ source }) => source.kind === KIND)
    if (sent ? textOf(sent) === text : view.skills.length === 0) return undefined
    const entries = listed.map(({ name, description }) => ({ name, description: catalogDescription(description) }))
    return { id: randomUUID() as UserMessage['id'], role: 'user', content: [{ type: 'text', text }], source: { kind: KIND, form: 'catalog', entries } }
  }
}
