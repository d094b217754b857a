import * as z from 'zod/mini'
import { isRecord } from '../../../base/is-record.ts'
import { Refusal } from '../../../base/refusal.ts'

export interface ToolSchema {
  name: string
  description: string
  parameters: Record<string, unknown>
}

/** DSH accepts only a subset of JSON Schema. Zod still checks the keywords that are removed here. */
const UNSUPPORTED = new Set(['$schema', 'minimum', 'maximum', 'pattern'])

export function jsonSchemaOf(schema: z.ZodMiniType): Record<string, unknown> {
  const json = JSON.stringify(z.toJSONSchema(schema), (key, value: unknown) => (UNSUPPORTED.has(key) ? undefined : value))
  return JSON.parse(json) as Record<string, unknown>
}

/** DSH does not check a tool's arguments. `null` counts as absent, because models write it for an omitted argument. */
export function readArguments<T>(schema: z.ZodMiniType<T>, args: unknown): T {
  const parsed = schema.safeParse(
    isRecord(args) ? Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null)) : args,
  )
  if (parsed.success) return parsed.data
  const faults = parsed.error.issues.map(({ path, message }) => (path.length > 0 ? `${path.join('.')} ${message}` : message))
  throw new Refusal('invalid', `Wrong arguments: ${faults.join('; ')}.`)
}
