import type { ToolDefinition, ToolExecution } from '@deepseek-ai/dsh-tools'
import { Refusal } from '../../core/base/refusal.ts'
import {
  LoadArguments,
  loadResult,
  LoadResult,
  loadToolSchema,
  mayLoad,
  type OfferedSkill,
  readArguments,
  renderLoad,
  resolveSkill,
  type ResourceBase,
  type SkillContent,
  STOCK_TOOL,
  userOnlyRefusal,
} from '../../core/features/offering/index.ts'
import { readFoundSkill } from '../../core/library/search/discover.ts'
import { searchSkills } from '../../core/text/ranking/search.ts'
import { pathInRoot, skillLookup, textOf } from '../dsh-versions/index.ts'
import type { SkillLoad } from '../runtime/runtime.ts'
import { output, type ToolScope } from './tools.ts'

type RunContext = Parameters<ToolDefinition['execute']>[1]
type LiveSkill = SkillContent & Pick<SkillLoad, 'path' | 'metadata'> & { modelInvocable: boolean }

/** What DSH's `skill` tool returns. */
interface StockValue {
  name: string
  provider: string
  content: string
  resourceBase?: ResourceBase
}

const ownTools = new WeakSet<object>()
/** The tokens of load tool calls that are waiting for the `skill` tool. */
const forwarding = new Set<ToolExecution['token'] | undefined>()

export function announcesItsLoads(tool: ToolDefinition | undefined): boolean {
  return tool !== undefined && ownTools.has(tool)
}

/**
 * A copy of DSH's `skill` tool. DSH sends its catalog only for the original object, but other plugins' guards and DSH Web's card
 * match by name. The copy also loads skills that only Skill Desk offers, and need not wait for DSH to read a large library.
 */
export function copyOfStockTool(scope: ToolScope, stock: ToolDefinition): ToolDefinition {
  const copy: ToolDefinition = {
    ...stock,
    async execute(args, exec) {
      const { name } = readArguments(LoadArguments, args)
      const wanted = await findExactly(scope, name, exec.signal)
      if (!wanted) return stock.execute(args, exec)
      const skill = await readSkill(scope, wanted, exec.signal)
      const { resourceBase, body } = skill
      const own = { name, provider: 'skill-desk', content: body, ...(resourceBase && { resourceBase }) }
      const value = wanted.origin === 'dirs' ? own : ((await stock.execute(args, exec)) as StockValue)
      await announce(scope, skill)
      if (forwarding.has(exec.parent)) return value
      const { content, notes } = loadResult({ name, body: value.content }, skill.path, scope.runtime.options)
      return { ...value, content: [content, ...notes].join('\n\n') }
    },
  }
  ownTools.add(copy)
  return copy
}

/** `forwards` selects the skills to load through the `skill` tool, so that guards and listeners on that tool see the load. */
export function loadTool(scope: ToolScope, forwards: (skill: OfferedSkill) => boolean): ToolDefinition {
  const { runtime } = scope
  const tool: ToolDefinition = {
    ...loadToolSchema(runtime.options),
    output: output<LoadResult>(LoadResult, renderLoad),
    presentCall: (args) => ({
      card: 'generic',
      kind: 'read',
      title: `Load skill ${LoadArguments.safeParse(args).data?.name ?? ''}`,
    }),
    async execute(args, exec) {
      const wanted = await findSkill(scope, readArguments(LoadArguments, args).name, exec.signal)
      if (forwards(wanted)) return loadResult(await callStockTool(scope, wanted.name, exec), wanted.path, runtime.options)
      const skill = await readSkill(scope, wanted, exec.signal)
      await announce(scope, skill)
      return loadResult(skill, skill.path, runtime.options)
    },
  }
  ownTools.add(tool)
  return tool
}

async function callStockTool({ ctx, agent }: ToolScope, name: string, exec: RunContext): Promise<SkillContent> {
  const { callId, rootCallId, token, signal } = exec
  const call = { callId: `${callId}:skill` as typeof callId, rootCallId, parent: token, agent, signal }
  forwarding.add(token)
  const result = await ctx.tools
    .execute({ ...call, name: STOCK_TOOL, arguments: { name } })
    .finally(() => forwarding.delete(token))
  for (const context of result.additionalContexts ?? []) exec.deferContext(context)
  if (result.isError) throw new Error(result.error.message)
  const { content, resourceBase } = result.value as unknown as StockValue
  // Another plugin may have rewritten what the model is to see.
  const shown = textOf(result.content)
  const asRendered = textOf(ctx.tools.get(STOCK_TOOL, agent)?.output.render({ name }, result.value))
  return { name, body: shown === asRendered ? content : shown, resourceBase }
}

/** An unknown name causes a new scan, because DSH's watcher may not have noticed a new skill yet. */
async function findExactly({ skills }: ToolScope, name: string, signal: AbortSignal): Promise<OfferedSkill | undefined> {
  const named = (skill: OfferedSkill): boolean => skill.name === name
  return (await skills.forStep(false, signal)).skills.find(named) ?? (await skills.reread(signal)).skills.find(named)
}

async function findSkill(scope: ToolScope, name: string, signal: AbortSignal): Promise<OfferedSkill> {
  const exact = await findExactly(scope, name, signal)
  if (exact) return exact
  const view = await scope.skills.forStep(false, signal)
  const skill = resolveSkill(name, view)
  if (skill) return skill
  const nearest = searchSkills(await view.index(), name, { maxResults: 3 }).map((hit) => hit.name)
  const hint = nearest.length > 0 ? `The nearest are: ${nearest.join(', ')}.` : `Try \`${scope.runtime.options.searchToolName}\`.`
  throw new Refusal('not-found', `There is no skill "${name}". ${hint}`)
}

/** Reads the skill again from its origin, and refuses if it is gone or the model may not load it. */
async function readSkill(scope: ToolScope, wanted: OfferedSkill, signal: AbortSignal): Promise<LiveSkill> {
  const skill = wanted.origin === 'registry' ? await fromRegistry(scope, wanted, signal) : fromFile(wanted)
  if (!skill) throw new Refusal('not-found', `The skill "${wanted.name}" can no longer be loaded.`)
  if (!mayLoad({ ...wanted, ...skill }, scope.runtime.options.includeUserOnly)) throw userOnlyRefusal(skill.name)
  return skill
}

async function fromRegistry(
  { ctx, agent }: ToolScope,
  { name }: OfferedSkill,
  signal: AbortSignal,
): Promise<LiveSkill | undefined> {
  const skill = await ctx.skills.get(name, skillLookup(ctx, agent, signal))
  if (!skill) return undefined
  const { content: body, resourceBase, metadata, invocation } = skill
  return { name, body, resourceBase, path: pathInRoot(skill), metadata, ...invocation }
}

function fromFile({ name, path }: OfferedSkill): LiveSkill | undefined {
  const skill = readFoundSkill(path!)
  return skill?.name === name ? { ...skill, resourceBase: { kind: 'directory', path: skill.directory } } : undefined
}

function announce({ runtime, agent }: ToolScope, { name, path, metadata }: LiveSkill): Promise<void> {
  return runtime.announceSkillLoad({ agent, name, path, metadata, how: 'loaded' })
}
