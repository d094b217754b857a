// What models add after a skill, and that must not become a part of it.
import { FENCE_LINE } from './unwrap.ts'

const END_TOKENS = /(?:\s*(?:<[|｜][^<>\n]{1,40}[|｜]>|<\/s>|<end_of_turn>|\[EOS\]))+\s*$/
const LABEL = /\n[*_]*(?:REASON|SHELF)[*_]*[:：].*\s*$/
const CHAT =
  /\n\s*\n(?:-{3,}\s*\n\s*)?(?:Let me know|(?:I )?[Hh]ope (?:this|that|it)|Would you like me|Do you want me|Feel free to|I(?:'ve| have) (?:kept|written|drafted|created|updated|added|left)|希望(?:这|对你|以上)|如(?:有需要|需).{0,20}请告诉我|需要我)[^\n]*(?:\n[^\n#]+){0,2}\s*$/
const LONE_FENCE = /\n {0,3}(?:`{3,}|~{3,})\s*$/

export function withoutEndTokens(reply: string): string {
  const tail = reply.slice(-200)
  return reply.slice(0, reply.length - tail.length) + tail.replace(END_TOKENS, '')
}

/** Strips labels, closing words and a stray fence from the end of a skill. `labels` holds the labelled lines. */
export function withoutJunk(written: string): { text: string; labels: string } {
  let [text, labels] = [written.trimEnd(), '']
  for (let before; before !== text;) {
    before = text
    labels += LABEL.exec(text)?.[0] ?? ''
    text = text.replace(LABEL, '').replace(CHAT, '').trimEnd()
    if (outsideCode(text).isUnclosed) text = text.replace(LONE_FENCE, '')
  }
  return { text: `${text}\n`, labels }
}

/** The junk that cannot be stripped safely, worded for the model's retry. */
export function faultOfBody(body: string): string | undefined {
  const { prose, isUnclosed } = outsideCode(body)
  if (isUnclosed) return 'A code fence in the SKILL.md is never closed.'
  return /^---[ \t]*\nname:.*\ndescription:/m.test(prose) ? 'The reply holds a second skill. Give only one.' : undefined
}

function outsideCode(text: string): { prose: string; isUnclosed: boolean } {
  let [prose, from] = ['', 0]
  let opening: string | undefined
  for (const { 0: line, 1: mark = '', 2: info = '', index } of text.matchAll(
    new RegExp(FENCE_LINE.source.replace(' {0,3}', '[ \\t]*(?:[-*] +|\\d+\\. +)?'), 'gm'),
  )) {
    if (opening === undefined && !info.includes('`')) [prose, opening] = [prose + text.slice(from, index), mark]
    else if (opening !== undefined && mark.startsWith(opening) && info.trim() === '')
      [from, opening] = [index + line.length, undefined]
  }
  return { prose: prose + (opening === undefined ? text.slice(from) : ''), isUnclosed: opening !== undefined }
}
