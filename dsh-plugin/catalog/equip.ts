import { t } from '../../core/base/messages.ts'
import { Refusal } from '../../core/base/refusal.ts'
import { STOCK_TOOL } from '../../core/features/offering/index.ts'
import type { Agent } from '../dsh-versions/dsh-types.ts'
import { isSamePreset, presetOf } from '../dsh-versions/index.ts'
import { AgentSkills, type CatalogContext } from './agent-skills.ts'
import { catalogMessages } from './catalog-message.ts'
import { copyOfStockTool, loadTool } from './load.ts'
import { searchTool } from './tools.ts'

export interface Equipment {
  hadStockTool: boolean
  /** Absent if DSH's own catalog stays. */
  catalogMessage: ReturnType<typeof catalogMessages> | undefined
  withdraw(): void
}

/** Gives an agent Skill Desk's two tools and catalog in place of DSH's. On failure, the agent is left unchanged. */
export function equip(
  common: CatalogContext,
  agent: Agent,
  excluded: string[],
  parent: Equipment | undefined,
): Equipment | undefined {
  const { ctx, runtime } = common
  const { presets, replaceTools, searchToolName, loadToolName } = runtime.options
  const has = (tool: string): boolean => ctx.tools.get(tool, agent) !== undefined
  const stockTool = ctx.tools.get(STOCK_TOOL, agent)
  const hadStockTool = stockTool !== undefined
  // A profile without presets, such as headless, behaves like `standard`.
  const preset = presetOf(ctx, agent) ?? 'standard'
  if (!runtime.isOn('catalog') || presets?.some((name) => isSamePreset(name, preset)) === false) return undefined
  // DSH's tool filter does not apply to tools registered on an agent, so skip a subagent that was denied skills.
  if (parent?.hadStockTool && !hadStockTool) return undefined

  const keepsStockCatalog = hadStockTool && !replaceTools.includes(STOCK_TOOL)
  const keepsStockTool = hadStockTool && ![searchToolName, loadToolName].includes(STOCK_TOOL)
  const skills = new AgentSkills(common, agent, { hasUsualRoots: hadStockTool, excluded, isAlwaysListed: keepsStockCatalog })
  const scope = { ctx, runtime, agent, skills, loader: keepsStockTool ? STOCK_TOOL : loadToolName }
  // Only Skill Desk's copy of the `skill` tool can load skills from `dirs`.
  const tools = [searchTool(scope), loadTool(scope, ({ origin }) => keepsStockTool && (!keepsStockCatalog || origin !== 'dirs'))]
  // A tool registered on an agent would silently hide another tool of the same name.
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
    const deny = replaceTools.filter((name) => name !== STOCK_TOOL && has(name))
    if (stockTool && keepsStockTool && !keepsStockCatalog) tools.push(copyOfStockTool(scope, stockTool))
    for (const tool of tools) undo.push(agent.ctx.tools.register(tool))
    if (deny.length > 0) undo.push(agent.ctx.tools.restrict({ deny }))
  } catch (error) {
    withdraw()
    throw error
  }
  return { hadStockTool, catalogMessage: keepsStockCatalog ? undefined : catalogMessages(scope), withdraw }
}
