import type { Span } from './text-edits.ts'

/** `/name` as a word of its own, and not as a part of a path. */
const SLASH_NAME = /(?<![\w./~<>})\]$:%*-])\/([a-z\d]+(?:-[a-z\d]+)*)(?![\w/?=-]|\.\w)/g

/** After these words, `/name` is an address or a folder. */
const BEFORE_A_PATH =
  /(?:\b(?:GET|POST|PUT|PATCH|DELETE|HEAD|cd|ls|mkdir|rm|[Ee]ndpoint|[Rr]oute|[Pp]ath|URL|url|on|at|under)\b[\s:=`"'*]*|\]\(|["'=])$/
const AFTER_A_PATH = /^[`*]* (?:endpoint|route|path|folder|directory|page)\b/

/** Code blocks and spans. There, `/name` is a command's argument unless it comes first. */
const CODE = /^[ \t]*(```|~~~)[^]*?^[ \t]*\1|`[^`\n]+`/gm

export interface SlashName extends Span {
  name: string
}

/** The places where a text may name a skill as `/name`. */
export function findSlashNames(text: string): SlashName[] {
  const code = [...text.matchAll(CODE)].map(({ 0: whole, index }) => ({ start: index, end: index + whole.length }))
  return [...text.matchAll(SLASH_NAME)].flatMap(({ 0: whole, 1: name, index: start }) => {
    const end = start + whole.length
    const isPath = BEFORE_A_PATH.test(text.slice(Math.max(0, start - 16), start)) || AFTER_A_PATH.test(text.slice(end, end + 16))
    const isInCode = code.some((span) => span.start < start && start < span.end)
    const isArgument = isInCode && !/(?:\n[ \t>$]*|`)$/.test(text.slice(Math.max(0, start - 40), start))
    return isPath || isArgument ? [] : { start, end, name: name! }
  })
}
