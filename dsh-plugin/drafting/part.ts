import type { PluginPart } from '../runtime/runtime.ts'

export const drafting: PluginPart = {
  name: 'drafting',
  needs: [],
  mount() {},
}
