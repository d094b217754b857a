import * as z from 'zod/mini'
import { t } from '../../base/messages.ts'
import type { YamlPath } from '../front-matter/yaml-block.ts'

export const INPUT_TYPES = ['string', 'number', 'boolean'] as const
export const INPUT_KEYS = ['name', 'description', 'type', 'default', 'required'] as const

export type InputType = (typeof INPUT_TYPES)[number]

/** One entry of a recipe's `metadata.inputs`. */
export interface RecipeInput {
  name: string
  description?: string
  type: InputType
  default?: string | number | boolean
  required: boolean
}

export interface InputFault {
  /** The path below `metadata.inputs`. */
  path: YamlPath
  message: string
}

/** Built on first use, since most processes never meet a recipe. */
let schema: ReturnType<typeof buildSchema> | undefined

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- the type is what zod infers
function buildSchema() {
  const name = { error: () => t('An input needs a name of letters, digits, hyphens and underscores.') }
  return z.object(
    {
      name: z.string(name).check(z.regex(/^[\p{L}_][\p{L}\p{M}\p{N}_-]{0,63}$/u, name)),
      description: z.optional(z.string({ error: () => t('The description of an input must be text.') })),
      type: z.optional(z.enum(INPUT_TYPES, { error: () => t('The type of an input must be string, number or boolean.') })),
      default: z.optional(
        z.union([z.string(), z.number(), z.boolean()], {
          error: () => t('A default must be text, a number, true or false.'),
        }),
      ),
      required: z.optional(z.boolean({ error: () => t('"required" must be true or false.') })),
    },
    { error: () => t('Each input must have keys of its own, starting with "name".') },
  )
}

/**
 * The inputs that a skill declares, and the faults in the declaration. A faulty input is left out of `inputs`, unless its only
 * fault is an unknown key. `type` defaults to the type of the default value, or else to string. `required` defaults to false.
 */
export function readInputs(metadata: Record<string, unknown> | undefined): { inputs: RecipeInput[]; faults: InputFault[] } {
  const inputs: RecipeInput[] = []
  const faults: InputFault[] = []
  const declared = metadata?.inputs ?? []
  if (!Array.isArray(declared)) {
    return { inputs, faults: [{ path: [], message: t('"inputs" must be a list, with "- name:" starting each input.') }] }
  }
  for (const [index, entry] of (declared as unknown[]).entries()) {
    const report = (path: YamlPath, message: string): void => void faults.push({ path: [index, ...path], message })
    const input = readInput(entry, report)
    if (input && inputs.some(({ name }) => name === input.name))
      report(['name'], t('Another input is already named "{0}".', input.name))
    else if (input) inputs.push(input)
  }
  return { inputs, faults }
}

/** Whether a skill declares inputs, well-formed or not. What a person types for them must stay private either way. */
export function isRecipe(metadata: Record<string, unknown> | undefined): boolean {
  const declared = metadata?.inputs
  return Array.isArray(declared) ? declared.length > 0 : Boolean(declared)
}

function readInput(entry: unknown, report: (path: YamlPath, message: string) => void): RecipeInput | undefined {
  const parsed = (schema ??= buildSchema()).safeParse(entry)
  if (!parsed.success) {
    for (const { path, message } of parsed.error.issues) report(path.map(String), message)
    return undefined
  }
  for (const key of Object.keys(entry as object)) {
    if ((INPUT_KEYS as readonly string[]).includes(key)) continue
    report([key], t('An input takes only name, description, type, default and required.'))
  }
  const { default: value, required = false } = parsed.data
  const type = parsed.data.type ?? (value === undefined ? 'string' : (typeof value as InputType))
  if (value === undefined || typeof value === type) return { ...parsed.data, type, required }
  report(['default'], t('The default is not of the type {0}.', type))
  return undefined
}
