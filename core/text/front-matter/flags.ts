import { t } from '../../base/messages.ts'
import { removeEntry, replaceValue } from './entry-edits.ts'
import { finding, type Finding, type Fix, replacing } from './finding.ts'
import { FLAG_KEYS, LEGACY_KEYS } from './keys.ts'
import { visibleSpan, type YamlBlock, type YamlPair } from './yaml-block.ts'

/** An invocation flag as DSH reads it; undefined for a value that DSH refuses. */
export function readFlag(value: unknown): boolean | undefined {
  if (typeof value !== 'boolean' && typeof value !== 'number' && typeof value !== 'string') return undefined
  const word = String(value).toLowerCase()
  if (['true', 'yes', 'on', '1'].includes(word)) return true
  return ['false', 'no', 'off', '0'].includes(word) ? false : undefined
}

export function flagFaults(yaml: YamlBlock, data: Record<string, unknown>): Finding[] {
  const legacy = Object.keys(LEGACY_KEYS).filter((key) => Object.hasOwn(data, key))
  const unreadable = FLAG_KEYS.filter((key) => Object.hasOwn(data, key) && readFlag(data[key]) === undefined)
  return [
    ...legacy.map((key, index) => legacyKey(yaml, data, key, legacy.slice(0, index))),
    ...unreadable.map((key) => notBoolean(yaml, key, data[key])),
  ]
}

function legacyKey(yaml: YamlBlock, data: Record<string, unknown>, key: string, earlier: string[]): Finding {
  const { successor, inverted } = LEGACY_KEYS[key]!
  const message = t('DSH will not load this skill: it refuses the old key "{0}". Use "{1}".', key, successor)
  const pair = yaml.entry(key)
  if (!pair) return finding('flag.legacy-key', yaml.span, message)
  const value = readFlag(data[key])
  const meant = value === undefined ? undefined : value !== inverted
  if (Object.hasOwn(data, successor) || earlier.some((other) => LEGACY_KEYS[other]!.successor === successor)) {
    const remove = { title: t('Remove "{0}"', key), edits: [removeEntry(yaml, pair)] }
    const agrees = meant !== undefined && meant === readFlag(data[successor])
    return finding('flag.legacy-key', pair.key, message, agrees ? { fix: remove } : { choices: [remove] })
  }
  if (inverted && meant === undefined) return finding('flag.legacy-key', pair.key, message)
  const fix = replacing(t('Change to "{0}"', successor), pair.key, successor)
  if (inverted) fix.edits.push(replaceValue(yaml, pair, String(meant)))
  return finding('flag.legacy-key', pair.key, message, { fix })
}

function notBoolean(yaml: YamlBlock, key: string, value: unknown): Finding {
  const message = t('DSH will not load this skill: "{0}" must be true or false.', key)
  const pair = yaml.entry(key)
  if (!pair) return finding('flag.not-boolean', yaml.span, message)
  const meant = typeof value === 'string' ? guessFlag(value) : undefined
  const remedies =
    meant === undefined
      ? { choices: [setFlag(yaml, pair, true), setFlag(yaml, pair, false)] }
      : { fix: setFlag(yaml, pair, meant) }
  return finding('flag.not-boolean', visibleSpan(pair), message, remedies)
}

function guessFlag(written: string): boolean | undefined {
  const word = written.replace(/[\s.,;。，“”‘’]/g, '')
  if (/^(?:y|是)$/i.test(word)) return true
  return /^(?:n|否)$/i.test(word) ? false : readFlag(word)
}

function setFlag(yaml: YamlBlock, pair: YamlPair, value: boolean): Fix {
  return { title: t('Change to "{0}"', String(value)), edits: [replaceValue(yaml, pair, String(value))] }
}
