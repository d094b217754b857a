import { t } from '../../base/messages.ts'
import { lineAt, type Span } from '../text-edits.ts'
import { addEntry, replaceValue } from './entry-edits.ts'
import { excerpt, finding, type Finding, type Fix, replacing } from './finding.ts'
import { intendedKey } from './keys.ts'
import { isSkillName, properName } from './skill-name.ts'
import { visibleSpan, type YamlBlock, type YamlPair } from './yaml-block.ts'
import { quote, writeScalar } from './yaml-scalars.ts'

export function nameFault(text: string, yaml: YamlBlock, value: unknown, folderName: string | undefined): Finding | undefined {
  if (typeof value === 'string' && isSkillName(value)) return undefined
  const pair = yaml.entry('name')
  if (!pair || value === null || value === '') {
    const message = t('DSH will not load this skill: it has no name. Add one in lowercase letters, digits and hyphens.')
    return (
      respelled(yaml, 'name.missing', message) ??
      finding('name.missing', pair?.key ?? openingFence(text, yaml), message, {
        fix: setName(yaml, pair, undefined, folderName),
      })
    )
  }
  const written = typeof value === 'string' ? value : yaml.textOf(pair.value)
  const message = isSkillName(written)
    ? t('DSH will not load this skill: YAML does not read the name {0} as text. Put it in quotes.', excerpt(written))
    : t(
        'DSH will not load this skill: the name "{0}" is not lowercase letters and digits joined by single hyphens.',
        excerpt(written),
      )
  const fix = setName(yaml, pair, written, folderName)
  // The name has run on into other text, often the description. A repair must not remove that text without asking.
  const hasRunOn = /[\r\n]|description\s*[:：]/i.test(yaml.textOf(pair.value).replace(/^[|>].*\s+(?=\S+$)/, ''))
  return finding('name.invalid', visibleSpan(pair), message, hasRunOn ? { choices: fix && [fix] } : { fix })
}

function setName(
  yaml: YamlBlock,
  pair: YamlPair | undefined,
  written: string | undefined,
  folderName: string | undefined,
): Fix | undefined {
  const name = properName(written, folderName)
  if (name === undefined) return undefined
  const edit = pair ? replaceValue(yaml, pair, writeScalar(name)) : addEntry(yaml, 'name', writeScalar(name), 'first')
  return { title: t('Name it "{0}"', name), edits: [edit] }
}

export function descriptionFault(text: string, yaml: YamlBlock, value: unknown): Finding | undefined {
  if (typeof value === 'string' && value !== '') return undefined
  const pair = yaml.entry('description')
  if (!pair || value === null || value === '') return missingDescription(text, yaml, pair)
  const message = t('DSH will not load this skill: YAML does not read the description as text. Put it in quotes.')
  const isBulletList = Array.isArray(value) && yaml.textOf(pair.value).startsWith('-')
  const edits = [replaceValue(yaml, pair, quote(yaml.textOf(pair.value).replace(/\n(?=\S)/g, '\n  ')))]
  const fix = { title: t('Put the value in quotes'), edits }
  return finding('description.not-text', visibleSpan(pair), message, isBulletList ? { choices: [fix] } : { fix })
}

function missingDescription(text: string, yaml: YamlBlock, pair: YamlPair | undefined): Finding {
  const message = t('DSH will not load this skill: it has no description. Say what it does and when to use it.')
  if (!pair) {
    const choices = [{ title: t('Add a description'), edits: [addEntry(yaml, 'description', '', 'last')] }]
    return (
      respelled(yaml, 'description.missing', message) ??
      finding('description.missing', openingFence(text, yaml), message, { choices })
    )
  }
  const rest = text.slice(pair.value.end, lineAt(text, pair.value.end).end).trimEnd()
  if (pair.value.end > pair.value.start || !/^[ \t]+#[^\s#]/.test(rest)) return finding('description.missing', pair.key, message)
  const span = { start: pair.value.end + rest.indexOf('#'), end: pair.value.end + rest.length }
  const fix = replacing(t('Put the value in quotes'), span, quote(rest.trimStart()))
  const allComment = t('DSH will not load this skill: YAML takes the whole description for a comment. Put it in quotes.')
  return finding('description.missing', span, allComment, { fix })
}

/** The finding for a key that is present under another spelling, such as `Name`. */
function respelled(yaml: YamlBlock, code: 'name.missing' | 'description.missing', message: string): Finding | undefined {
  const key = code === 'name.missing' ? 'name' : 'description'
  const misspelt = yaml.entry(key) ? undefined : yaml.entries().find(({ name }) => intendedKey(name) === key)
  return misspelt && finding(code, misspelt.key, message, { fix: replacing(t('Change to "{0}"', key), misspelt.key, key) })
}

function openingFence(text: string, yaml: YamlBlock): Span {
  return lineAt(text, Math.max(0, yaml.offset - 1))
}
