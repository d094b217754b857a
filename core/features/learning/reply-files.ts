// The files that follow the SKILL.md in a model's reply, each under a line `=== <path> ===`.
import { FENCE_LINE, FRONT_MATTER } from './unwrap.ts'
import type { WrittenFile } from './written-files.ts'

/** The path needs a slash or an ending, so that a heading such as `=== Summary ===` is not taken for a file. */
const FILE_LINE = /^[ \t*#`]*={2,} ?`?((?!SKILL\.md\b)[^\s=`]*[./](?=[^\s=`]*\p{L})[^\s=`]+)`? ?={2,}[ \t*`]*\r?$/gmu

/** Splits a reply into its SKILL.md and its other files. Each part, or the whole reply, may be in a code fence. */
export function splitFiles(reply: string): { skill: string; files: WrittenFile[] } {
  const lines = [...reply.matchAll(FILE_LINE)]
  const first = lines.findIndex(({ index }) => !isInCodeOfSkill(reply.slice(0, index)))
  if (first < 0) return { skill: reply, files: [] }
  const marks = lines.slice(first)
  let skill = reply.slice(0, marks[0]!.index)
  const fences = [...skill.matchAll(FENCE_LINE)]
  const isFenceOpen = fences.length % 2 === 1
  // The open fence either starts just before the first file, or wraps the whole reply.
  if (isFenceOpen) skill = endsWithOpening(skill) ? skill.slice(0, fences.at(-1)!.index) : `${skill.trimEnd()}\n${fences[0]![1]}`
  const files = marks.map(({ 0: line, 1: path, index }, at) => ({
    path: path!.replace(/^\.\//, ''),
    content: unfenced(reply.slice(index + line.length, marks[at + 1]?.index), path!),
  }))
  return { skill: `${skill.trimEnd()}\n`, files }
}

/** A skill may quote a program's output that looks like a file's line. */
function isInCodeOfSkill(before: string): boolean {
  const skill = before.slice(FRONT_MATTER.exec(before)?.index ?? before.length)
  const fences = [...skill.matchAll(FENCE_LINE)]
  const isWrapped = [...before.matchAll(FENCE_LINE)].length % 2 === 0
  return fences.length % 2 === 1 && !isWrapped && !endsWithOpening(skill)
}

function endsWithOpening(text: string): boolean {
  return /\n {0,3}(?:`{3,}|~{3,})[\w-]+\s*$/.test(text)
}

function unfenced(part: string, path: string): string {
  const text = part.replace(/^\s*\n/, '')
  const fences = [...text.matchAll(FENCE_LINE)]
  const [first, last] = [fences[0], fences.at(-1)]
  const isWrapped = first?.index === 0 && (!path.endsWith('.md') || /^(?:markdown|md)?\s*$/.test(first[2]!))
  if (isWrapped) {
    const closing = fences.findLast(({ 2: info, index }) => index > 0 && info!.trim() === '')
    return `${text.slice(first[0].length + 1, closing?.index).trimEnd()}\n`
  }
  // A single fence closes one that was opened before the file's line.
  return `${(fences.length % 2 === 1 ? text.slice(0, last!.index) : text).trimEnd()}\n`
}
