import type { PluginPart } from '../runtime/runtime.ts'

export const picker: PluginPart = {
  name: 'picker',
  needs: [],
  mount() {},
}
