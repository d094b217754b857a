import * as z from 'zod/mini'
import { Refusal } from '../../../base/refusal.ts'
import type { Options } from '../../../library/options/options.ts'
import { asSkillName } from '../../../text/ranking/named.ts'
import { catalogLine } from '../../../text/stock-catalog.ts'
import type { Offer, OfferedSkill } from './offer.ts'
import { type SkillContent, skillContent } from './skill-content.ts'
import { jsonSchemaOf, type ToolSchema } from './tool-schema.ts'

const MAX_CANDIDATES = 12

/** DSH's own skill tool. The model is told to use it if available, because other plugins and DSH Web know this name. */
export const STOCK_TOOL = 'skill'

export const LoadArguments = z.object(
  {
    name: z.string('must be a string').check(z.regex(/[^\s/]/, 'must not be empty')),
  },
  'give a name',
)

export const LoadResult = z.object({
  name: z.string(),
  content: z.string(),
  resourceBase: z.optional(
    z.object({
      kind: z.enum(['directory', 'url', 'opaque']),
      path: z.optional(z.string()),
      url: z.optional(z.string()),
      description: z.optional(z.string()),
    }),
  ),
  truncated: z.boolean(),
  notes: z.array(z.string()),
})
export type LoadResult = z.infer<typeof LoadResult> & Pick<SkillContent, 'resourceBase'>

export function loadToolSchema({ loadToolName }: Options): ToolSchema {
  const description = "Read a skill's instructions, by name or a unique part of it, before a task that it fits."
  return { name: loadToolName, description, parameters: jsonSchemaOf(LoadArguments) }
}

export function userOnlyRefusal(name: string): Refusal {
  return new Refusal('invalid', `The skill "${name}" is not for you to load: only the user can invoke it.`)
}

/** Matches the normalised name exactly, or else as a part of exactly one skill's name. Returns `undefined` for no match. */
export function resolveSkill(asked: string, { skills, userOnly }: Offer): OfferedSkill | undefined {
  const name = asSkillName(asked)
  if (userOnly.has(name)) throw userOnlyRefusal(name)
  const containing = skills.filter((skill) => skill.name.includes(name))
  const exact = containing.find((skill) => skill.name === name)
  if (exact || containing.length <= 1) return exact ?? containing[0]
  throw new Refusal(
    'conflict',
    [
      `"${name}" is part of ${containing.length} names. Call again with a whole name:`,
      ...containing.slice(0, MAX_CANDIDATES).map((skill) => catalogLine(skill.name, skill.description)),
      ...(containing.length > MAX_CANDIDATES ? [`and ${containing.length - MAX_CANDIDATES} more.`] : []),
    ].join('\n'),
  )
}

export function loadResult(
  { name, body, resourceBase }: SkillContent,
  path: string | undefined,
  { maxBodyChars }: Options,
): LoadResult {
  const truncated = body.length > maxBodyChars
  const content = truncated ? body.slice(0, maxBodyChars).replace(/[\ud800-\udbff]$/, '') : body
  const cut = `These instructions were truncated: you have the first ${content.length} of ${body.length} characters (maxBodyChars).`
  const notes = truncated ? [path === undefined ? cut : `${cut} The rest is in ${path}`] : []
  return { name, content, ...(resourceBase && { resourceBase: { ...resourceBase } }), truncated, notes }
}

export function renderLoad({ name, content, resourceBase, notes }: LoadResult): string {
  return [skillContent({ name, body: content, resourceBase }), ...notes].join('\n')
}
