import type { PluginPart } from '../runtime/runtime.ts'

export const web: PluginPart = {
  name: 'web',
  needs: [],
  mount() {},
}
