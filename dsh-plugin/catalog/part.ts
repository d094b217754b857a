import type { PluginPart } from '../runtime/runtime.ts'

export const catalog: PluginPart = {
  name: 'catalog',
  needs: [],
  mount() {},
}
