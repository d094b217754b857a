import * as z from 'zod/mini'

/** A tool as the model is told of it. */
export interface ToolSchema { name: string; description: string; parameters: Record<string, unknown> }

/** DSH takes only a subset of JSON Schema. What is left out here, zod still checks. */
const UNSUPPORTED = new Set(['$schema', 'minimum', 'maximum', 'pattern'])

export function parametersOf(schema: z.ZodMiniType): Record<string, unknown> {
  const json = JSON.stringify(z.toJSONSchema(schema, { io: 'input' }), (key, value: unknown) => UNSUPPORTED.has(key) ? undefined : value)
  return JSON.parse(json) as Record<string, unknown>
}
