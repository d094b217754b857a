import { CHAT_VERBS } from './chat-verbs.ts'
import type { Load } from './command.ts'
import type { VerbName } from './table.ts'

export const CLI_VERBS: Record<VerbName, Load> = {
  ...CHAT_VERBS,
  revise: async () => (await import('./draft.ts')).revise,
  undo: async () => (await import('./history.ts')).undo,
  history: async () => (await import('./history.ts')).history,
  restore: async () => (await import('./history.ts')).restore,
  purge: async () => (await import('./purge.ts')).purge,
  activity: async () => (await import('./activity.ts')).activity,
  inject: async () => (await import('./inject.ts')).inject,
  tool: async () => (await import('./tool.ts')).tool,
  search: async () => (await import('./search.ts')).search,
  check: async () => (await import('./check.ts')).check,
  import: async () => (await import('./import.ts')).importSkills,
  export: async () => (await import('./export.ts')).exportSkills,
  connect: async () => (await import('./connect.ts')).connect,
  disconnect: async () => (await import('./disconnect.ts')).disconnect,
  doctor: async () => (await import('./doctor.ts')).doctor,
}
