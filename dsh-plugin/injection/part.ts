import type { PluginPart } from '../runtime/runtime.ts'

export const injection: PluginPart = {
  name: 'injection',
  needs: [],
  mount() {},
}
