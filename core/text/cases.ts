// Reads a skill's cases. There is a convention for them, but its keys have several spellings in real files.
import * as z from 'zod/mini'
import { groupBy } from '../base/group-by.ts'
import { isRecord } from '../base/is-record.ts'
import { t } from '../base/messages.ts'
import { messageOf, Refusal } from '../base/refusal.ts'

export const CASES_FOLDER = 'evals'
export const CASES_FILE = `${CASES_FOLDER}/evals.json`

/** A task, and how to judge a run of it. */
export interface TaskCase {
  /** Unique within the file. */
  id: string
  prompt: string
  /** The files that the run starts with, relative to the skill's folder. */
  files: string[]
  /** A shell command that passes the run by exiting 0. If there is one, it alone decides. */
  verify: string | undefined
  /** Sentences for a grader to pass or fail. */
  assertions: string[]
  expectedOutput: string | undefined
}

/** A request for which the model should or should not load the skill. */
export interface TriggerCase {
  prompt: string
  shouldTrigger: boolean
}

export interface Cases {
  tasks: TaskCase[]
  triggers: TriggerCase[]
  /** One sentence for each case that cannot be used. */
  problems: string[]
}

const KEYS = {
  list: ['evals', 'cases', 'tests', 'test_cases', 'queries'],
  prompt: ['prompt', 'query', 'question', 'task'],
  assertions: ['assertions', 'expectations', 'expected_behavior'],
  expectedOutput: ['expected_output', 'ground_truth'],
  sentence: ['text', 'description', 'assertion', 'name'],
}

const Text = z.string().check(z.regex(/\S/))
const Texts = z.union([
  z.array(Text),
  z.pipe(
    Text,
    z.transform((text) => [text]),
  ),
])

/** Refuses a file that is not JSON, or that is in a format of its own. `label` names the file in messages. */
export function parseCases(json: string, label = CASES_FILE): Cases {
  const items = listIn(json, label)
  const cases: Cases = { tasks: [], triggers: [], problems: [] }
  const ownSkill = mostExpectedSkill(items)
  for (const [index, item] of items.entries()) {
    const fault = isRecord(item) ? addCase(cases, item, index, ownSkill) : t('It is not an object.')
    if (fault) cases.problems.push(t('Case {0} of {1} is left out. {2}', index + 1, label, fault))
  }
  if (items.length > 0 && !items.some((item) => isRecord(item) && textAt(item, KEYS.prompt))) throw unknownFormat(label)
  return cases
}

function listIn(json: string, label: string): unknown[] {
  let parsed: unknown
  try {
    parsed = JSON.parse(json)
  } catch (error) {
    throw new Refusal('invalid', t('{0} is not valid JSON. {1}', label, messageOf(error)))
  }
  const list = isRecord(parsed) ? valueAt(parsed, KEYS.list) : parsed
  if (!Array.isArray(list)) throw unknownFormat(label)
  return list
}

function unknownFormat(label: string): Refusal {
  return new Refusal(
    'invalid',
    t('{0} is in a format of its own. It needs a list "evals" of cases that each have a "prompt".', label),
  )
}

/** Returns why the case cannot be used, if it cannot. */
function addCase(
  { tasks, triggers }: Cases,
  item: Record<string, unknown>,
  index: number,
  ownSkill: unknown,
): string | undefined {
  const prompt = textAt(item, KEYS.prompt)
  if (prompt === undefined) return t('It has no "prompt".')
  const shouldTrigger = shouldTriggerIn(item, ownSkill)
  if (shouldTrigger !== undefined) triggers.push({ prompt, shouldTrigger })

  const verify = textAt(item, ['verify'])
  const files = Texts.safeParse(item.files ?? []).data
  const expectedOutput = textAt(item, KEYS.expectedOutput)
  const listed = [valueAt(item, KEYS.assertions) ?? []].flat().map(sentenceOf)
  const assertions = listed.length > 0 ? listed.filter((each) => each !== undefined) : [expectedOutput ?? []].flat()
  if (verify === undefined && item.verify) return t('Its "verify" must be one shell command, as a string.')
  if (files === undefined) return t('Its "files" must be a list of paths.')
  if (assertions.length < listed.length) return t('Each of its assertions must be a sentence, or an object with a "text".')
  if (verify === undefined && assertions.length === 0)
    return shouldTrigger === undefined ? t('It has no "verify", "assertions" or "expected_output" to judge a run by.') : undefined

  const given = typeof item.id === 'number' ? String(item.id) : (textAt(item, ['id', 'name']) ?? String(index + 1))
  const id = tasks.some((task) => task.id === given) ? `${given}#${index + 1}` : given
  tasks.push({ id, prompt, files, verify, assertions, expectedOutput })
  return undefined
}

/** Some authors name the skill that a prompt should load, and write `null` if it should load none. */
function shouldTriggerIn(
  { should_trigger: flag, expected_skill: skill }: Record<string, unknown>,
  ownSkill: unknown,
): boolean | undefined {
  const word = typeof flag === 'boolean' || typeof flag === 'string' ? String(flag).toLowerCase() : undefined
  if (word === 'true' || word === 'false') return word === 'true'
  return skill === undefined ? undefined : skill !== null && skill === ownSkill
}

/** The skill that most cases expect is the one that they belong to, whatever it is called by now. */
function mostExpectedSkill(items: unknown[]): unknown {
  const names = items.flatMap((item) => (isRecord(item) ? (textAt(item, ['expected_skill']) ?? []) : []))
  return [...groupBy(names, (name) => name)].sort(([, a], [, b]) => b.length - a.length)[0]?.[0]
}

/** An assertion's `type` can reverse its meaning, as `not_contains` does, so the grader must see it. */
function sentenceOf(assertion: unknown): string | undefined {
  if (!isRecord(assertion)) return Text.safeParse(assertion).data
  const sentence = textAt(assertion, KEYS.sentence)
  const rule = [textAt(assertion, ['type']), textAt(assertion, ['pattern', 'value', 'phrase'])].filter(Boolean).join(': ')
  return sentence === undefined ? (rule.includes(':') ? rule : undefined) : rule ? `${sentence} (${rule})` : sentence
}

function valueAt(record: Record<string, unknown>, keys: string[]): unknown {
  return keys.map((key) => record[key]).find((value) => value !== undefined && value !== null && value !== '')
}

function textAt(record: Record<string, unknown>, keys: string[]): string | undefined {
  return keys.map((key) => Text.safeParse(record[key]).data).find((text) => text !== undefined)
}
