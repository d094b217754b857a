import type { Load } from './command.ts'
import type { VerbName } from './table.ts'

/**
 * The verbs that `/skill-desk` offers, and so the only ones in the plugin's bundle. The agent can reach slash commands:
 * but for `accept`, which takes an option, none of these can pass the gate.
 */
export const CHAT_VERBS = {
  list: async () => (await import('./list.ts')).list,
  show: async () => (await import('./show.ts')).show,
  diff: async () => (await import('./show.ts')).diff,
  accept: async () => (await import('./accept.ts')).accept,
  reject: async () => (await import('./reject.ts')).reject,
  draft: async () => (await import('./draft.ts')).draft,
} satisfies Partial<Record<VerbName, Load>>
