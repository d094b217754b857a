import { visit } from 'yaml'
import { t } from '../../base/messages.ts'
import { type Line, lineAt, spanAt, touches } from '../text-edits.ts'
import { removeEntry } from './entry-edits.ts'
import { excerpt, finding, type Finding, replacing } from './finding.ts'
import { isWellKnownKey } from './keys.ts'
import { indentOf, looseEntries, type LooseEntry } from './loose-entries.ts'
import { quoteValue, readsAlone } from './value-repair.ts'
import type { YamlBlock, YamlError, YamlPair } from './yaml-block.ts'

/** Each fault costs a few parses, and nobody reads more than this at once. */
const MAX_FAULTS = 50

/**
 * Explains why YAML is unreadable, or is not a map. The parser's errors come in cascades and seldom name the cause, so each entry
 * near an error is examined separately.
 */
export function yamlFaults(text: string, yaml: YamlBlock): Finding[] {
  const errors = yaml.errors.filter(({ code }) => code !== 'DUPLICATE_KEY').slice(0, MAX_FAULTS)
  if (errors.length === 0 && yaml.errors.length > 0) return duplicateKeys(text, yaml)
  const faults: Finding[] = []
  const entries = looseEntries(text, yaml.span)
  for (const [index, entry] of entries.entries()) {
    // A quote or a bracket that is never closed is noticed only further down.
    const next = /["'[{]/.test(text[entry.value.start] ?? '') ? undefined : entries[index + 1]
    const reach = { start: entry.line.start, end: next?.line.end ?? text.length }
    const isSuspect = errors.some((error) => touches(error, reach))
    const fault = separatorFault(text, entry) ?? (isSuspect ? entryFault(text, yaml, entry, entries[index - 1]) : undefined)
    if (fault && faults.push(fault) === MAX_FAULTS) break
  }
  if (faults.length > 0) return faults
  if (errors[0]) return [syntaxFault(text, yaml, errors[0])]
  return [finding('yaml.not-a-map', yaml.span, t('DSH will not load this skill: its front matter must be lines of key: value.'))]
}

function separatorFault(text: string, { key, separator }: LooseEntry): Finding | undefined {
  const written = text.slice(separator.start, separator.end)
  const endsLine = /[\r\n]/.test(text[separator.end] ?? '\n')
  if (key === undefined || /^[ \t]*:[ \t]+$/.test(written) || (endsLine && /^[ \t]*:$/.test(written))) return undefined
  const message = t('DSH will not load this skill: "{0}" must be followed by an ASCII colon and an ordinary space.', key)
  return finding('yaml.separator', separator, message, {
    fix: replacing(t('Write a colon and a space'), separator, endsLine ? ':' : ': '),
  })
}

function entryFault(text: string, yaml: YamlBlock, entry: LooseEntry, previous: LooseEntry | undefined): Finding | undefined {
  return tabFault(text, entry) ?? strayIndent(entry, previous) ?? valueFault(text, yaml, entry)
}

function tabFault(text: string, { line, continuation }: LooseEntry): Finding | undefined {
  const edits = [line, ...continuation]
    .filter((each) => each.text.startsWith('\t') || (each === line && /^ +\t/.test(each.text)))
    .map((each) => ({ ...spanAt(each.start, indentOf(each)), text: spacesFor(text, each) }))
  const message = t('DSH will not load this skill: YAML does not allow tabs as indentation. Use spaces.')
  return edits[0] && finding('yaml.indentation', edits[0], message, { fix: { title: t('Indent with spaces'), edits } })
}

/** The spaces that replace a line's tabs. They match a neighbouring line that is indented with spaces, if there is one. */
function spacesFor(text: string, line: Line): string {
  const above = line.start > 0 ? lineAt(text, line.start - 1).text : ''
  const sibling = /:\s*(?:[|>][+-]?\s*)?$/.test(above) ? lineAt(text, line.next).text : above
  const isAlike = sibling.trimStart().startsWith('- ') === line.text.trimStart().startsWith('- ')
  const spaces = isAlike ? /^ +(?=\S)/.exec(sibling)?.[0] : undefined
  const isUnderItsKey = spaces !== undefined && (sibling === above || spaces.length > above.search(/\S/))
  return isUnderItsKey ? spaces : line.text.slice(0, indentOf(line)).replaceAll('\t', '  ')
}

/** A key that is indented under one that already has a value. */
function strayIndent(entry: LooseEntry, previous: LooseEntry | undefined): Finding | undefined {
  if (previous?.key === undefined || previous.value.start === previous.value.end) return undefined
  if (entry.key === undefined || !isWellKnownKey(entry.key) || indentOf(entry.line) <= previous.column) return undefined
  const indent = spanAt(entry.line.start, indentOf(entry.line))
  const message = t('DSH will not load this skill: "{0}" is indented further than the key above it. Line the two up.', entry.key)
  const fix = replacing(t('Line up with the key above'), indent, ' '.repeat(previous.column))
  return finding('yaml.indentation', { start: indent.start, end: entry.separator.start }, message, { fix })
}

function valueFault(text: string, yaml: YamlBlock, entry: LooseEntry): Finding | undefined {
  const { key, column, value, continuation } = entry
  const written = text.slice(value.start, value.end)
  const shallow = continuation.filter((line) => indentOf(line) <= column && !/^\s*[\]}]/.test(line.text))
  const isAlias = /^\*[\w-]+$/.test(written) && yaml.source.includes(`&${written.slice(1)}`)
  if (shallow[0]) {
    const depth = Math.max(column + 2, indentOf(continuation[0]!))
    const edits = shallow.map((line) => ({ ...spanAt(line.start), text: ' '.repeat(depth - indentOf(line)) }))
    const message = t('DSH will not load this skill: a value that goes on to another line must be indented there.')
    // Stray text under a name or a flag is not part of it.
    const isText = key === undefined || /^[|>"']|\s|^$/.test(text.slice(value.start, entry.line.end)) || key === 'description'
    return finding('yaml.indentation', shallow[0], message, isText ? { fix: { title: t('Indent the value'), edits } } : undefined)
  }
  if (isAlias || readsAlone(written, column) || (key === undefined && /^["'][^"']*["']:/.test(written))) return undefined
  const quoted = quoteValue(key, written, column)
  const fix = quoted === undefined ? undefined : replacing(t('Put the value in quotes'), value, quoted)
  const colon = /^["'[{]/.test(written) ? -1 : written.search(/:(?:\s|$)/)
  if (colon >= 0) {
    const message = t(
      'DSH will not load this skill: YAML takes this colon for the start of another key. Put the value in quotes.',
    )
    return finding('yaml.needs-quotes', spanAt(value.start + colon, 1), message, { fix })
  }
  const message = t('DSH will not load this skill: this value holds characters that YAML reads as syntax. Put it in quotes.')
  return finding('yaml.needs-quotes', value, message, { fix })
}

function duplicateKeys(text: string, yaml: YamlBlock): Finding[] {
  const faults: Finding[] = []
  visit(yaml.document, {
    Map(_, map) {
      const seen = new Map<string, YamlPair>()
      for (const entry of map.items.flatMap((pair) => yaml.entryOf(pair) ?? [])) {
        const first = seen.get(entry.name)
        if (!first) seen.set(entry.name, entry)
        else if (faults.length < MAX_FAULTS) faults.push(duplicateKey(yaml, first, entry))
      }
    },
  })
  return faults.length > 0 ? faults : [syntaxFault(text, yaml, yaml.errors[0]!)]
}

function duplicateKey(yaml: YamlBlock, first: YamlPair, second: YamlPair): Finding {
  const message = t('DSH will not load this skill: the key "{0}" appears twice. Remove one.', excerpt(second.name))
  const removeSecond = { title: t('Remove this one'), edits: [removeEntry(yaml, second)] }
  const removeFirst = { title: t('Remove the earlier one'), edits: [removeEntry(yaml, first)] }
  const isRepeat = unquoted(yaml.textOf(first.value)) === unquoted(yaml.textOf(second.value))
  return finding(
    'yaml.duplicate-key',
    second.key,
    message,
    isRepeat ? { fix: removeSecond } : { choices: [removeSecond, removeFirst] },
  )
}

function unquoted(written: string): string {
  return written.replace(/^(["'])([A-Za-z][^"'\\]*)\1$/, '$2')
}

function syntaxFault(text: string, yaml: YamlBlock, error: YamlError): Finding {
  const start = Math.min(error.start, yaml.span.end)
  const end = Math.max(start, Math.min(error.end, lineAt(text, start).end))
  const message = t('DSH will not load this skill: its front matter is not valid YAML. {0}', error.message.slice(0, 200))
  return finding('yaml.syntax', { start, end }, message)
}
