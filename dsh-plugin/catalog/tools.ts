import type { ToolDefinition } from '@deepseek-ai/dsh-tools'
import type * as z from 'zod/mini'
import {
  LoadArguments,
  loadResult,
  LoadResult,
  loadToolSchema,
  renderLoad,
  resolveSkill,
  userOnlyRefusal,
} from '../../core/catalog/load-tool.ts'
import { mayLoad, type OfferedSkill } from '../../core/catalog/offer.ts'
import { renderSearch, runSearch, SearchArguments, SearchResult, searchToolSchema } from '../../core/catalog/search-tool.ts'
import type { SkillContent } from '../../core/catalog/skill-content.ts'
import { jsonSchemaOf, readArguments } from '../../core/catalog/tool-schema.ts'
import { Refusal } from '../../core/refusal.ts'
import { readFoundSkill } from '../../core/search/discover.ts'
import { searchSkills } from '../../core/search/search.ts'
import type { Agent, Context } from '../runtime/dsh-types.ts'
import { skillLookup } from '../runtime/dsh-versions.ts'
import type { Runtime, SkillLoad } from '../runtime/runtime.ts'
import type { AgentSkills } from './agent-skills.ts'

export interface ToolScope {
  ctx: Context
  runtime: Runtime
  agent: Agent
  skills: AgentSkills
}

function output<T>(schema: z.ZodMiniType, render: (value: T) => string): ToolDefinition['output'] {
  return { schema: jsonSchemaOf(schema), render: (_args, value) => [{ type: 'text', text: render(value as T) }] }
}

export function searchTool({ runtime, skills }: ToolScope): ToolDefinition {
  return {
    ...searchToolSchema(runtime.options),
    output: output<SearchResult>(SearchResult, (result) => renderSearch(result, runtime.options)),
    isConcurrencySafe: () => true,
    presentCall: (args) => ({
      card: 'generic',
      kind: 'search',
      title: 'Search skills',
      rawInput: SearchArguments.safeParse(args).data?.query,
    }),
    async execute(args, { signal }) {
      const request = readArguments(SearchArguments, args)
      const view = await skills.forSearch(signal)
      return runSearch(request, view.skills, view.index, runtime.options)
    },
  }
}

export function loadTool(scope: ToolScope): ToolDefinition {
  const { runtime, agent } = scope
  return {
    ...loadToolSchema(runtime.options),
    output: output<LoadResult>(LoadResult, renderLoad),
    presentCall: (args) => ({
      card: 'generic',
      kind: 'read',
      title: `Load skill ${LoadArguments.safeParse(args).data?.name ?? ''}`,
    }),
    async execute(args, { signal }) {
      const wanted = await findSkill(scope, readArguments(LoadArguments, args).name, signal)
      const skill = await readSkill(scope, wanted, signal)
      if (!skill) throw new Refusal('not-found', `The skill "${wanted.name}" can no longer be loaded.`)
      if (!mayLoad({ ...wanted, ...skill }, runtime.options.includeUserOnly)) throw userOnlyRefusal(skill.name)
      await runtime.announceSkillLoad({ agent, name: skill.name, path: skill.path, metadata: skill.metadata, how: 'loaded' })
      return loadResult(skill, skill.path, runtime.options)
    },
  }
}

async function findSkill({ runtime, skills }: ToolScope, name: string, signal: AbortSignal): Promise<OfferedSkill> {
  // Anything short of an exact name is judged by the disk as it is now: the skill may be newer than DSH's watcher knows.
  const exact = (await skills.forStep(false, signal)).skills.find((skill) => skill.name === name)
  if (exact) return exact
  const view = await skills.reread(signal)
  const skill = resolveSkill(name, view)
  if (skill) return skill
  const nearest = searchSkills(await view.index(), name, { maxResults: 3 }).map((hit) => hit.name)
  const hint = nearest.length > 0 ? `The nearest are: ${nearest.join(', ')}.` : `Try \`${runtime.options.searchToolName}\`.`
  throw new Refusal('not-found', `There is no skill "${name}". ${hint}`)
}

type LiveSkill = SkillContent & Pick<SkillLoad, 'path' | 'metadata'> & { modelInvocable: boolean }

/** Reads the skill afresh from whoever answers for it. */
async function readSkill(
  { ctx, agent }: ToolScope,
  { origin, name, path }: OfferedSkill,
  signal: AbortSignal,
): Promise<LiveSkill | undefined> {
  if (origin === 'registry') {
    const skill = await ctx.skills.get(name, await skillLookup(ctx, agent, signal))
    if (!skill) return undefined
    const { content: body, resourceBase, metadata, invocation } = skill
    return { name, body, resourceBase, path: skill.path, metadata, ...invocation }
  }
  const skill = readFoundSkill(path!)
  return skill?.name === name ? { ...skill, resourceBase: { kind: 'directory', path: skill.directory } } : undefined
}
