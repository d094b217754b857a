import { isDeepStrictEqual } from 'node:util'
import { isMap } from 'yaml'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { applyEdits, lineEndOf, spanAt, touches } from '../text-edits.ts'
import { addEntry, removeEntry, replaceValue } from './entry-edits.ts'
import { writeFrontMatter, writeYaml } from './front-matter.ts'
import type { SkillFields } from './skill-file.ts'
import { readSkillSource, type SkillSource } from './skill-source.ts'
import type { YamlBlock, YamlPair } from './yaml-block.ts'
import { writeScalar } from './yaml-scalars.ts'

/**
 * Sets a top-level key, or removes it for `undefined`. Comments, key order, line ends and the body stay.
 * Refuses front matter that cannot be read.
 */
export function setField(text: string, key: string, value: unknown): string {
  const { yaml, data, errors } = readSkillSource(text)
  if (!yaml || !data) throw new Refusal('invalid', errors[0]!.message)
  if (isDeepStrictEqual(data[key], value)) return text
  const pair = yaml.entry(key)
  const edit =
    value === undefined
      ? pair && removeEntry(yaml, pair)
      : pair
        ? replaceValue(yaml, pair, write(yaml, value))
        : addEntry(yaml, key, write(yaml, value), key === 'name' ? 'first' : 'last')
  const edited = applyEdits(text, edit ? [edit] : [])
  const after = readSkillSource(edited).data
  // Anchors and merges can tie one key to another.
  const keepsTheRest = after && isDeepStrictEqual({ ...after, [key]: undefined }, { ...data, [key]: undefined })
  if (!keepsTheRest || JSON.stringify(after[key]) !== JSON.stringify(value)) {
    throw new Refusal('invalid', t('"{0}" cannot be changed without changing other keys. Edit the front matter by hand.', key))
  }
  return edited
}

/** The `name` entry, if `offset` is on its value. */
export function nameEntryAt({ yaml, data }: SkillSource, offset: number): YamlPair | undefined {
  const pair = data && yaml?.entry('name')
  return pair && touches(pair.value, spanAt(offset)) ? pair : undefined
}

function write(yaml: YamlBlock, value: unknown): string {
  if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean') return writeScalar(value)
  const { contents } = yaml.document
  if (isMap(contents) && contents.flow) return JSON.stringify(value)
  const newLine = `${lineEndOf(yaml.source)}${/^ *(?=[^\s#])/m.exec(yaml.source)?.[0] ?? ''}  `
  return writeYaml(value)
    .trimEnd()
    .split('\n')
    .map((line) => newLine + line)
    .join('')
}

/** A whole SKILL.md. Flags at DSH's defaults are left out. */
export function composeSkill(fields: Pick<SkillFields, 'name' | 'description'> & Partial<SkillFields>, body: string): string {
  const { name, description, whenToUse, metadata } = fields
  const data = {
    name,
    description,
    whenToUse,
    'disable-model-invocation': fields.modelInvocable === false ? true : undefined,
    'user-invocable': fields.userInvocable === false ? false : undefined,
    metadata,
  }
  return writeFrontMatter(data, `\n${body.trim()}`)
}
