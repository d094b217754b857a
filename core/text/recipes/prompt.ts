import { t } from '../../base/messages.ts'
import { SKILL_NAME_PATTERN } from '../front-matter/skill-name.ts'
import type { RecipeInput } from './inputs.ts'

export type InputValue = string | number | boolean

const OPEN = '<recipe-inputs>'
const CLOSE = '</recipe-inputs>'
const VALUE_LINE = /^[^\s:]{1,64}: (.+)$/gm
const NAMED = new RegExp(`(?<=(?:^|\\s)/)${SKILL_NAME_PATTERN}(?=\\s|$)`, 'g')
/** In prose, what may be a value: something quoted or assigned, or a word that is not plain lowercase English. */
const TYPED_VALUE =
  /(?<=["“])[^"“”\n]+(?=["”])|(?<=[=:：] ?)[^\s"“,，。]+|(?<![^\s,，。：])[a-z]*[^\sa-z"“,，。:：=/][^\s,，。：=]*/g

/** What is wrong with the text typed for an input, if anything. */
export function faultOfInput(input: RecipeInput, typed: string): string | undefined {
  if (typed.trim() === '') return input.required && input.default === undefined ? t('This input is required.') : undefined
  const isNumber = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i.test(typed.normalize('NFKC').trim())
  return input.type === 'number' && !isNumber ? t('Enter a number such as 12 or 0.5, without separators or a unit.') : undefined
}

function written(input: RecipeInput, value: InputValue): string {
  // A number stays as typed: a long id would lose digits in a double.
  if (input.type !== 'string') return String(value).normalize('NFKC').trim()
  // DSH loads a skill for each " /word" in a prompt, and a value must not close the block.
  return JSON.stringify(value).replace(/(?<=\s)\/(?=[a-z\d-]+\s)|(?<=<)\/(?=recipe-inputs)/g, '\\/')
}

/** The prompt that runs a skill. An input left blank takes its default, or is left out. */
export function recipePrompt(name: string, inputs: RecipeInput[], values: ReadonlyMap<string, InputValue>): string {
  const lines = inputs.flatMap((input) => {
    const typed = values.get(input.name)
    const value = typed === undefined || String(typed).trim() === '' ? input.default : typed
    return value === undefined ? [] : [`${input.name}: ${written(input, value)}`]
  })
  return lines.length === 0 ? `/${name} ` : [`/${name} with these inputs:`, OPEN, ...lines, CLOSE].join('\n')
}

/** Whether the prompt carries a recipe's inputs, even if DSH did not load the skill. */
export function hasRecipeInputs(prompt: string): boolean {
  return prompt.includes(OPEN)
}

/** The words of a prompt that may name a skill as `/name`. */
export function skillsNamedIn(prompt: string): string[] {
  return [...new Set(prompt.match(NAMED))]
}

/** The values in a prompt that ran a recipe. Later turns of the session may repeat them, so they are masked there. */
export function recipeValues(prompt: string): string[] {
  return hasRecipeInputs(prompt) ? valuesFromForm(prompt) : valuesInProse(prompt)
}

function valuesInProse(prompt: string): string[] {
  const found = prompt.match(TYPED_VALUE) ?? []
  // Chinese sets no space around a name or a number.
  const withinChinese = found.flatMap((value) => (/\p{sc=Han}/u.test(value) ? (value.match(/\w[\w@./-]*/g) ?? []) : []))
  const values = [...withinChinese, ...found].map((value) => value.replace(/(?<![.!?;)])[.!?;)]+$/, ''))
  return [...new Set(values)]
}

function valuesFromForm(prompt: string): string[] {
  return prompt
    .split(OPEN)
    .slice(1)
    .flatMap((block) => [...block.split(CLOSE, 1)[0]!.matchAll(VALUE_LINE)])
    .map(([, value = '']) => unquoted(value.trim()))
    .filter((value) => value !== 'true' && value !== 'false')
}

function unquoted(value: string): string {
  try {
    return value.startsWith('"') ? (JSON.parse(value) as string) : value
  } catch {
    return value.replace(/^"|"$/g, '') // The person edited the value after pasting it.
  }
}
