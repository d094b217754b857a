import type { ToolDefinition } from '@deepseek-ai/dsh-tools'
import type * as z from 'zod/mini'
import {
  jsonSchemaOf,
  readArguments,
  renderSearch,
  runSearch,
  SearchArguments,
  SearchResult,
  searchToolSchema,
} from '../../core/features/offering/index.ts'
import type { Agent, Context } from '../dsh-versions/dsh-types.ts'
import type { Runtime } from '../runtime/runtime.ts'
import type { AgentSkills } from './agent-skills.ts'

export interface ToolScope {
  ctx: Context
  runtime: Runtime
  agent: Agent
  skills: AgentSkills
  /** The tool that the model is told to load skills with. */
  loader: string
}

export function output<T>(schema: z.ZodMiniType, render: (value: T) => string): ToolDefinition['output'] {
  return { schema: jsonSchemaOf(schema), render: (_args, value) => [{ type: 'text', text: render(value as T) }] }
}

export function searchTool({ runtime, skills, loader }: ToolScope): ToolDefinition {
  return {
    ...searchToolSchema(runtime.options),
    output: output<SearchResult>(SearchResult, (result) => renderSearch(result, { ...runtime.options, loadToolName: loader })),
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
