import { t } from '../../base/messages.ts'
import { removeEntry, replaceValue } from '../../text/front-matter/entry-edits.ts'
import { finding, type Finding } from '../../text/front-matter/finding.ts'
import { readFlag } from '../../text/front-matter/flags.ts'
import { styleOf, type YamlBlock, type YamlPair } from '../../text/front-matter/yaml-block.ts'
import { writeScalar } from '../../text/front-matter/yaml-scalars.ts'
import { CATALOG_DESCRIPTION_CHARS, catalogDescription } from '../../text/stock-catalog.ts'
import type { Span } from '../../text/text-edits.ts'

const SAYS_WHEN = /\b(?:when(?:ever)?|triggers?|use (?:it |this (?:skill )?)?(?:for|if|to|before|after|on))\b|时|用于|触发|场景/i

/** The words and escapes of a value, for each way of writing one. */
const PIECES = {
  double: /(?<escape>\\(?:x..|u....|U.{8}|[^]))|[^\s\\]+/g,
  single: /(?<escape>'')|[^\s']+/g,
  block: /\S+/g,
  plain: /\S+/g,
}

/** Warns about text that the catalog will not show. The model chooses a skill from the catalog alone. */
export function descriptionWarnings(yaml: YamlBlock, data: Record<string, unknown>): Finding[] {
  const { description, whenToUse } = data
  if (typeof description !== 'string' || description === '' || readFlag(data['disable-model-invocation'])) return []
  const warnings = [blank(yaml, description), tooLong(yaml, description), unseenTriggers(yaml, description, whenToUse)]
  return warnings.filter((warning) => warning !== undefined)
}

function blank(yaml: YamlBlock, description: string): Finding | undefined {
  if (description.trim() !== '') return undefined
  const message = t('The description is blank, so the model cannot tell when to use this skill. Say what it does and when.')
  return finding('description.blank', yaml.locate(['description']), message)
}

function tooLong(yaml: YamlBlock, description: string): Finding | undefined {
  const line = description.length > CATALOG_DESCRIPTION_CHARS ? description.replace(/\s\s+|[^\S ]/g, ' ').trim() : ''
  const pair = line.length > CATALOG_DESCRIPTION_CHARS ? yaml.entry('description') : undefined
  if (!pair) return undefined
  // Half an emoji at the cut is shown as U+FFFD, and counts as unseen.
  const shown = catalogDescription(line.slice(0, CATALOG_DESCRIPTION_CHARS + 2))
    .slice(0, -'...'.length)
    .replace(/\ufffd$/, '')
  const message = t(
    'DSH cuts a description at {0} characters and this one has {1}, so the model never sees this part. Shorten it, and put the triggers first.',
    CATALOG_DESCRIPTION_CHARS,
    line.length,
  )
  return finding('description.too-long', spanAfter(yaml, pair, shown.replaceAll(' ', '').length), message)
}

/** The source of a value after its first `count` characters. White space is not counted, because YAML folds it. */
function spanAfter(yaml: YamlBlock, pair: YamlPair, count: number): Span {
  const source = yaml.textOf(pair.value)
  const style = styleOf(source)
  if (style === 'other') return pair.value
  const isQuoted = style === 'double' || style === 'single'
  const pieces = new RegExp(PIECES[style])
  pieces.lastIndex = style === 'block' ? source.indexOf('\n') : Number(isQuoted)
  let left = count
  for (const { 0: piece, groups, index } of source.matchAll(pieces)) {
    const length = groups?.escape === undefined ? piece.length : lengthOfEscape(piece)
    if (length > left) {
      const start = index + (groups?.escape === undefined ? left : 0)
      return { start: pair.value.start + start, end: pair.value.end - Number(isQuoted) }
    }
    left -= length
  }
  return pair.value
}

function lengthOfEscape(escape: string): number {
  if (/^\\[\sfnrtv_LP]/.test(escape)) return 0
  return escape.startsWith('\\U') ? 2 : 1
}

function unseenTriggers(yaml: YamlBlock, description: string, whenToUse: unknown): Finding | undefined {
  if (typeof whenToUse !== 'string' || whenToUse.trim() === '') return undefined
  if (SAYS_WHEN.test(description) || description.toLowerCase().includes(whenToUse.trim().toLowerCase())) return undefined
  const [pair, target] = [yaml.entry('whenToUse'), yaml.entry('description')]
  if (!pair || !target) return undefined
  const joined = `${description.trim().replace(/(?<=[a-z\d)])$/i, '.')} ${whenToUse.trim()}`
  const edits = [replaceValue(yaml, target, writeScalar(joined)), removeEntry(yaml, pair)]
  const move = { title: t('Move it into the description'), edits }
  const message = t(
    'DSH never shows "whenToUse" to the model, and the description does not say when to use this skill. Put the triggers in the description.',
  )
  return finding('when-to-use.unseen', pair.key, message, { choices: [move] })
}
