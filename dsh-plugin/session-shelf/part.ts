import type { PluginPart } from '../runtime/runtime.ts'

export const sessionShelf: PluginPart = {
  name: 'session-shelf',
  needs: [],
  mount() {},
}
