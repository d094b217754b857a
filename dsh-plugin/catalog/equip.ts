import { t } from '../../core/messages.ts'
import { Refusal } from '../../core/refusal.ts'
import type { Agent, Context } from '../runtime/dsh-types.ts'
import { isSamePreset, presetOf } from '../runtime/dsh-versions.ts'
import type { Runtime } from '../runtime/runtime.ts'
import { AgentSkills, type Changes } from './agent-skills.ts'
import { catalogMessages } from './catalog-message.ts'
import { loadTool, searchTool } from './tools.ts'

/** DSH sends its catalog for as long as an agent has this tool. */
const STOCK_TOOL = 'skill'

export interface Equipment {
  hadStockTool: boolean
  /** Absent where DSH's own catalog stays. */
  catalogMessage: ReturnType<typeof catalogMessages> | undefined
  withdraw(): void
}

/** Gives an agent the two tools in place of DSH's own, or leaves it as it was: never half of each. */
export function equip(
  ctx: Context,
  runtime: Runtime,
  agent: Agent,
  changes: Changes,
  parent: Equipment | undefined,
): Equipment | undefined {
  const { presets, replaceTools } = runtime.options
  const has = (tool: string): boolean => ctx.tools.get(tool, agent) !== undefined
  const hadStockTool = has(STOCK_TOOL)
  // A profile without presets, such as headless, runs what `standard` would.
  const preset = presetOf(ctx, agent) ?? 'standard'
  if (!runtime.isOn('catalog') || presets?.some((name) => isSamePreset(name, preset)) === false) return undefined
  // A tool filter does not reach an agent's own tools, so a subagent that was denied skills must be left out here.
  if (parent?.hadStockTool && !hadStockTool) return undefined

  const scope = { ctx, runtime, agent, skills: new AgentSkills(ctx, runtime, agent, changes, hadStockTool) }
  const tools = [searchTool(scope), loadTool(scope)]
  // An agent's own tool would hide another of its name without a word.
  const taken = tools.find(({ name }) => has(name) && !replaceTools.includes(name))
  if (taken) {
    throw new Refusal(
      'name-taken',
      t(
        'Another tool is named "{0}", so DSH keeps its own skill tool. Set searchToolName or loadToolName to a free name.',
        taken.name,
      ),
    )
  }

  const undo: (() => void)[] = []
  const withdraw = (): void =>
    undo
      .splice(0)
      .reverse()
      .forEach((step) => step())
  try {
    const deny = replaceTools.filter(has)
    for (const tool of tools) undo.push(agent.ctx.tools.register(tool))
    if (deny.length > 0) undo.push(agent.ctx.tools.restrict({ deny }))
  } catch (error) {
    withdraw()
    throw error
  }
  const keepsStockCatalog = hadStockTool && !replaceTools.includes(STOCK_TOOL)
  return { hadStockTool, catalogMessage: keepsStockCatalog ? undefined : catalogMessages(scope), withdraw }
}
