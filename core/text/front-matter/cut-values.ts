import { isScalar, visit, type Scalar } from 'yaml'
import { t } from '../../base/messages.ts'
import { applyEdits, lineAt, type Span } from '../text-edits.ts'
import { excerpt, finding, type Finding, type Fix, replacing } from './finding.ts'
import { isProseKey } from './keys.ts'
import { readSkillSource } from './skill-source.ts'
import { styleOf, type YamlBlock, type YamlPair } from './yaml-block.ts'
import { quote } from './yaml-scalars.ts'

/** Text that YAML takes for a comment, a tag or an anchor, so that DSH gets only part of a value. */
export function cutValues(text: string, yaml: YamlBlock): Finding[] {
  if (yaml.isPlain) return []
  const findings: Finding[] = []
  visit(yaml.document, {
    Pair(_, node) {
      const pair = isScalar(node.value) && node.value.type === 'PLAIN' ? yaml.entryOf(node) : undefined
      const cut = pair && (cutAtStart(text, pair, node.value as Scalar) ?? cutAtHash(text, pair))
      if (cut) findings.push(cut)
    },
  })
  return findings
}

/**
 * Quotes a description that an unquoted `#` would cut. A model never means a comment there, but a person may. With
 * `sparesComments`, `# like this` stays a comment, and only text such as `#ops` or `#1` is quoted.
 */
export function quoteCutValues(text: string, { sparesComments = false } = {}): string {
  const { yaml, data } = readSkillSource(text)
  if (!yaml || !data || yaml.isPlain) return text
  const cuts = yaml
    .entries()
    .filter(({ name, value }) => isProseKey(name) && typeof data[name] === 'string' && styleOf(yaml.textOf(value)) === 'plain')
    .flatMap((pair) => cutAtHash(text, pair) ?? [])
    .filter(({ start }) => !sparesComments || /^#[^\s#]/.test(text.slice(start, start + 2)))
  const edits = cuts.flatMap(({ choices }) => choices![0]!.edits)
  return applyEdits(text, edits)
}

function cutAtHash(text: string, { name, value }: YamlPair): Finding | undefined {
  const rest = text.slice(value.end, lineAt(text, value.end).end).trimEnd()
  // After a version or a flag, `# like this` is an intended comment.
  if (!(isProseKey(name) ? /^[ \t]+#/ : /^[ \t]+#[^\s#]/).test(rest)) return undefined
  const lost = { start: value.end + rest.indexOf('#'), end: value.end + rest.length }
  const whole = { start: value.end > value.start ? value.start : lost.start, end: lost.end }
  const message = t(
    'YAML takes "{0}" for a comment, so DSH reads "{1}" without it. Put the value in quotes.',
    excerpt(rest.trimStart()),
    excerpt(name),
  )
  return finding('value.cut', lost, message, { choices: [quoting(text, whole)] })
}

function cutAtStart(text: string, { name, key, value }: YamlPair, node: Scalar): Finding | undefined {
  const mark = /[!&]\S*/.exec(text.slice(key.end, value.start))
  const isMeant = mark?.[0].startsWith('!!') || (node.anchor && text.includes(`*${node.anchor}`))
  if (!mark || !isProseKey(name) || isMeant) return undefined
  const lost = { start: key.end + mark.index, end: key.end + mark.index + mark[0].length }
  const whole = { start: lost.start, end: value.end }
  const message = t(
    'YAML takes "{0}" for a tag or an anchor, so DSH reads "{1}" without it. Put the value in quotes.',
    excerpt(mark[0]),
    name,
  )
  return finding('value.cut', lost, message, { choices: [quoting(text, whole)] })
}

function quoting(text: string, span: Span): Fix {
  return replacing(t('Put the value in quotes'), span, quote(text.slice(span.start, span.end)))
}
