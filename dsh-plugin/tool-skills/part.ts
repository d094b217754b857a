import type { PluginPart } from '../runtime/runtime.ts'

export const toolSkills: PluginPart = {
  name: 'tool-skills',
  needs: [],
  mount() {},
}
