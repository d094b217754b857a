import * as z from 'zod/mini'
import { t } from '../../base/messages.ts'

/** What a wrong option turns off. */
export type Feature = 'drafting' | 'endpoint' | 'catalog' | 'picker' | 'chat-accept'

interface Option<T> {
  feature: Feature
  schema: z.ZodMiniType<T>
  fallback: T
  /** What the value must be, as a type-like phrase that needs no translation. */
  expected: string
}

/** The longest delay that a timer accepts. */
const MAX_DELAY_MS = 2 ** 31 - 1
const Text = z.string().check(z.regex(/\S/))
const ToolName = z.string().check(z.regex(/^(?!run_code$)[A-Za-z_][\w-]{0,63}$/))

function option<T>(feature: Feature, schema: z.ZodMiniType<T>, fallback: NoInfer<T>, expected: string): Option<T> {
  return { feature, schema, fallback, expected }
}

function flag(feature: Feature, fallback: boolean): Option<boolean> {
  return option(feature, z.boolean(), fallback, 'true | false')
}

function count(feature: Feature, fallback: number, least: number): Option<number> {
  return option(feature, z.int().check(z.gte(least), z.lte(MAX_DELAY_MS)), fallback, `${least}, ${least + 1}, ${least + 2}, …`)
}

function share(fallback: number): Option<number> {
  return option('catalog', z.number().check(z.gte(0), z.lte(1)), fallback, '0 … 1')
}

const Endpoint = z.strictObject({
  baseURL: z.url({ protocol: /^https?$/ }),
  model: Text,
  apiKeyEnv: z.optional(z.string().check(z.regex(/^[A-Za-z_]\w*$/))),
})

export const OPTIONS = {
  home: option('drafting', z.optional(Text), undefined, '<folder>'),
  enabled: flag('drafting', true),
  minToolCalls: count('drafting', 3, 0),
  model: option('drafting', z.optional(z.strictObject({ provider: Text, model: Text })), undefined, '{ provider, model }'),
  endpoint: option('endpoint', z.optional(Endpoint), undefined, '{ baseURL, model, apiKeyEnv }'),
  language: option('drafting', Text, 'auto', 'auto | <language>'),
  maxProposalsPerDay: count('drafting', 10, 0),
  /** `undefined` means five times `maxProposalsPerDay`. */
  maxCallsPerDay: option('drafting', z.optional(z.int().check(z.gte(0))), undefined, '0, 1, 2, …'),
  timeoutMs: count('drafting', 180_000, 1),
  maxOutputTokens: count('drafting', 4096, 1),
  shutdownGraceMs: count('drafting', 3000, 0),
  quietMs: count('drafting', 30_000, 0),
  headlessWaitMs: count('drafting', 60_000, 0),
  acceptFromChat: flag('chat-accept', false),

  picker: option('picker', z.union([z.boolean(), z.literal('marked')]), 'marked', 'marked | true | false'),
  pickerTimeoutMs: count('picker', 5000, 1),

  /** `undefined` means the user root. */
  dirs: option('catalog', z.optional(z.array(Text)), undefined, '[<folder>, …]'),
  catalogSource: option('catalog', z.enum(['auto', 'registry', 'filesystem']), 'auto', 'auto | registry | filesystem'),
  catalogTokens: count('catalog', 2000, 0),
  /** `undefined` means every preset. */
  presets: option('catalog', z.optional(z.array(Text)), undefined, '[<preset>, …]'),
  replaceTools: option('catalog', z.array(Text), ['skill'], '[<tool>, …]'),
  searchToolName: option('catalog', ToolName, 'skill_search', '<tool> ≠ loadToolName, run_code'),
  loadToolName: option('catalog', ToolName, 'skill_load', '<tool> ≠ searchToolName, run_code'),
  includeUserOnly: flag('catalog', false),
  maxResults: count('catalog', 8, 1),
  maxBodyChars: count('catalog', 60_000, 1),
  /** `undefined` means the whole body. */
  bodyIndexChars: option('catalog', z.optional(z.int().check(z.gte(0))), undefined, '0, 1, 2, …'),
  minCoverage: share(0.5),
  scoreRatio: share(0.3),
  approxMinCoverage: share(0.25),
}

export type OptionName = keyof typeof OPTIONS
export type Options = { [Name in OptionName]: (typeof OPTIONS)[Name]['fallback'] }

export interface OptionProblem {
  option: string
  message: string
}

export interface ResolvedOptions {
  /** A wrong option has its default here; its feature is in `off`. */
  values: Options
  off: Set<Feature>
  problems: OptionProblem[]
}

/** Validates each option separately. An earlier layer wins over a later one. `null` counts as not set. */
export function resolveOptions(...layers: Record<string, unknown>[]): ResolvedOptions {
  const given = new Map(
    layers
      .toReversed()
      .flatMap((layer) => Object.entries(layer))
      .filter(([, value]) => value !== null && value !== undefined),
  )
  const off = new Set<Feature>()
  const problems = [...given.keys()]
    .filter((name) => !Object.hasOwn(OPTIONS, name))
    .map((name) => ({ option: name, message: t('There is no option "{0}"; it is ignored.', name) }))
  const reject = (name: OptionName): void => {
    off.add(OPTIONS[name].feature)
    // The value is left out: a key pasted into the wrong field must not reach a log.
    problems.push({ option: name, message: t('The option "{0}" must be: {1}', name, OPTIONS[name].expected) })
  }
  const values = Object.fromEntries(
    Object.entries(OPTIONS).map(([name, { schema, fallback }]) => {
      const parsed = given.has(name) ? schema.safeParse(given.get(name)) : undefined
      if (parsed?.success === false) reject(name as OptionName)
      return [name, parsed?.data ?? fallback]
    }),
  ) as Options
  if (values.searchToolName === values.loadToolName) reject(given.has('loadToolName') ? 'loadToolName' : 'searchToolName')
  return { values, off, problems }
}
