import type { PluginPart } from '../runtime/runtime.ts'

export const usage: PluginPart = {
  name: 'usage',
  needs: [],
  mount() {},
}
