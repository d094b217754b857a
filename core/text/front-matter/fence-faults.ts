import { t } from '../../base/messages.ts'
import { type Line, lineAt, lineEndOf, linesIn, spanAt } from '../text-edits.ts'
import { excerpt, finding, type Finding, replacing } from './finding.ts'
import { BOM, FENCE, forgivingLength, type Split } from './front-matter.ts'
import { isWellKnownKey } from './keys.ts'
import { properName } from './skill-name.ts'
import { writeScalar } from './yaml-scalars.ts'

export interface LooseSplit {
  split?: Split
  faults: Finding[]
}

/** How far into a file misplaced front matter is looked for. */
const SEARCH_LENGTH = 4096
const BLANK = /^[\s\u200b]*$/
const FENCE_LIKE = /^[\s\u200b]*(?:-{3,}|[-–—]?[–—][-–—]*)[ \t]*([a-z]*)[\s\u200b]*$/i
const KEY_LINE = /^([\w-]+)[ \t]*[:：]/

/** Finds the front matter that the author meant in a file that DSH refuses, and says what is wrong with its fences. */
export function splitForgivingly(text: string, folderName: string | undefined): LooseSplit {
  const top = text.startsWith(BOM) ? 1 : 0
  if (/^\ufeff?---\r[^\r\n]/.test(text)) return { faults: [carriageReturns(text, top)] }
  const lines = [...linesIn(text, { start: 0, end: Math.min(text.length, SEARCH_LENGTH) })]
  const opening = openingLine(lines)
  if (!opening) return { faults: [missingFrontMatter(text, top, folderName)] }

  const fence = { start: Math.max(top, opening.start), end: opening.end }
  const language = opening.text.trim() === '+++' ? 'toml' : FENCE_LIKE.exec(opening.text)?.[1]
  if (language && !/^ya?ml$/i.test(language)) {
    const message = t(
      'DSH will not load this skill: its front matter is marked as {0}. Write it as YAML between two --- lines.',
      excerpt(language),
    )
    return { faults: [finding('front-matter.language', fence, message)] }
  }
  const isFenced = language !== undefined
  const { split, faults } = findClosing(text, isFenced ? opening.next : fence.start)
  if (!isFenced) faults.unshift(missingOpening(text, top, opening))
  else if (!BLANK.test(text.slice(0, opening.start))) faults.unshift(textAbove(text, top, opening, split))
  else if (text.slice(top, opening.end) !== FENCE) faults.unshift(inexactOpening(top, opening))
  return { split, faults }
}

/** DSH takes a second `---` at the very top for the end of empty front matter. */
export function doubledOpening(text: string): Finding | undefined {
  const [, first, second, key = ''] =
    /^(\ufeff?---\r?\n)((?:\s*---[ \t]*\r?\n)+)\s*([\w-]+)[ \t]*[:：]/.exec(text.slice(0, SEARCH_LENGTH)) ?? []
  if (!first || !second || !isWellKnownKey(key)) return undefined
  const span = spanAt(first.length, second.length)
  const message = t('DSH will not load this skill: a second --- ends its front matter before the first key. Remove it.')
  return finding('fence.opening', span, message, { fix: replacing(t('Remove it'), span, '') })
}

function openingLine(lines: Line[]): Line | undefined {
  const first = lines.find((line) => !BLANK.test(line.text))
  if (!first) return undefined
  if (FENCE_LIKE.test(first.text) || first.text.trim() === '+++' || startsWithKey(first)) return first
  // Front matter inside a code fence is an example.
  const example = lines.findIndex((line) => /^\s*(?:```|~~~)/.test(line.text))
  return lines.find((line, index) => (example < 0 || index < example) && line.text === FENCE && startsWithKey(lines[index + 1]))
}

function startsWithKey(line: Line | undefined): boolean {
  return isWellKnownKey(KEY_LINE.exec(line?.text.replace(BOM, '') ?? '')?.[1] ?? '')
}

function findClosing(text: string, start: number): Required<LooseSplit> {
  const end = start + forgivingLength(text, start) + 1
  const lines = [...linesIn(text, { start, end })]
  const closing = lines.find(isClosing)
  const inside = (closing ? lines.slice(0, lines.indexOf(closing)) : lines).filter((line) => !BLANK.test(line.text))
  // A --- with an empty line above it may be a rule in the body.
  const isSurelyClosed = closing && inside.at(-1)?.next === closing.start
  const body = isSurelyClosed ? -1 : bodyIndex(inside, closing !== undefined)
  if (closing && body < 0) return closedAt(text, start, closing)
  // Without any key, the --- is a horizontal rule and not front matter.
  const keys = inside.slice(0, body < 0 ? undefined : body)
  return unclosed(text, start, keys.some((line) => KEY_LINE.test(line.text)) ? keys.at(-1) : undefined)
}

function isClosing({ text }: Line): boolean {
  return text.startsWith(FENCE) || /^(?:\.\.\.|--|[-–—]?[–—][-–—]*| ---)\s*$/.test(text)
}

/** The index of the first body line, or -1: the first line that does not look like YAML, or a heading above that line. */
function bodyIndex(lines: Line[], hasClosing: boolean): number {
  let index = lines.findIndex((line, at) => at > 0 && !/^[\s#\]}]|^- /.test(line.text) && !KEY_LINE.test(line.text))
  if (hasClosing && (index < 0 || lines.slice(index).some(startsWithKey))) return -1
  if (index < 0) index = lines.length
  const heading = lines.findIndex(
    (line, at) => at > 0 && at < index && line.text.startsWith('#') && !startsLowercaseKey(lines, at + 1),
  )
  if (heading >= 0) return heading
  const goesOn = hasClosing && lines[index - 1]?.next === lines[index]?.start
  return goesOn || index === lines.length ? -1 : index
}

function startsLowercaseKey(lines: Line[], index: number): boolean {
  while (lines[index]?.text.startsWith('#')) index++
  return /^[a-z][\w-]*:/.test(lines[index]?.text ?? '')
}

function closedAt(text: string, start: number, line: Line): Required<LooseSplit> {
  const split = { start, end: line.start, bodyStart: line.next }
  if (line.text === FENCE) return { split, faults: [] }
  const message = t(
    'DSH will not load this skill: the line that ends the front matter must be exactly ---, with nothing else on it, not even a space.',
  )
  const glued = /[^-–—.\s\u200b]/.test(line.text) ? /^-{3,}\s*/.exec(line.text)?.[0] : undefined
  const fix = glued
    ? replacing(t('Put --- on a line of its own'), spanAt(line.start, glued.length), FENCE + lineEndOf(text))
    : replacing(t('Change the line to ---'), line, FENCE)
  return { split, faults: [finding('fence.closing', line, message, { fix })] }
}

function unclosed(text: string, start: number, last: Line | undefined): Required<LooseSplit> {
  const message = t('DSH will not load this skill: its front matter never ends. Add a --- line after the last key.')
  const glued = last?.text.endsWith(FENCE) ? FENCE.length : 0
  const fix = last && replacing(t('Add the closing ---'), spanAt(last.end - glued, glued), lineEndOf(text) + FENCE)
  const end = last?.next ?? start
  return { split: { start, end, bodyStart: end }, faults: [finding('fence.unclosed', last ?? lineAt(text, 0), message, { fix })] }
}

function inexactOpening(top: number, opening: Line): Finding {
  const span = { start: top, end: opening.end }
  const message = t(
    'DSH will not load this skill: its very first line must be exactly ---, with no blank line, space or other character around it.',
  )
  return finding('fence.opening', span, message, { fix: replacing(t('Start the file with ---'), span, FENCE) })
}

function missingOpening(text: string, top: number, first: Line): Finding {
  const start = Math.max(top, first.start)
  const fix = replacing(t('Start the file with ---'), { start: top, end: start }, FENCE + lineEndOf(text))
  const message = t('DSH will not load this skill: a --- line must come before its keys.')
  return finding('fence.opening', { start, end: first.end }, message, { fix })
}

function textAbove(text: string, top: number, opening: Line, split: Split): Finding {
  const above = text.slice(top, opening.start)
  const lineEnd = text[split.bodyStart - 1] === '\n' ? '' : lineEndOf(text)
  const move = {
    title: t('Move this text below the front matter'),
    edits: [
      { start: top, end: opening.start, text: '' },
      { ...spanAt(split.bodyStart), text: lineEnd + above },
    ],
  }
  const message = t('DSH will not load this skill: nothing may come before the front matter. Move this text below it.')
  const isComment = BLANK.test(above.replace(/<!--[^]*?-->/g, ''))
  const isClosed = split.bodyStart > split.end
  const remedies = isComment ? { fix: move } : { choices: [move] }
  return finding('fence.opening', spanAt(top, above.trimEnd().length), message, isClosed ? remedies : undefined)
}

function carriageReturns(text: string, top: number): Finding {
  const header = /^[^]*?\r---(?:\r|$)/.exec(text)?.[0]
  const fix = header
    ? replacing(t('End these lines with line feeds'), spanAt(0, header.length), header.replace(/\r\n?/g, '\n'))
    : undefined
  const message = t('DSH will not load this skill: its lines end in a lone carriage return. Save it with LF or CRLF line ends.')
  return finding('fence.opening', spanAt(top, FENCE.length), message, { fix })
}

function missingFrontMatter(text: string, top: number, folderName: string | undefined): Finding {
  const name = writeScalar(properName(undefined, folderName) ?? '')
  const header = [FENCE, `name: ${name}`, 'description: ', FENCE, '', ''].join(lineEndOf(text))
  const message = t(
    'DSH will not load this file: it has no front matter. Start it with a name and a description between two --- lines.',
  )
  const choices = [replacing(t('Add front matter'), spanAt(top), header)]
  return finding('front-matter.missing', { start: top, end: Math.max(top, lineAt(text, 0).end) }, message, { choices })
}
