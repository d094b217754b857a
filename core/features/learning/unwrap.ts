export const FENCE_LINE = /^ {0,3}(`{3,}|~{3,})(.*)$/gm
const THOUGHT_END = /<\/(?:think|thinking|reasoning)>/i
const THOUGHT_START = /^\s*<(?:think|thinking|reasoning)>/i
/** The start of front matter: `---` above a key or, if the model forgot the `---`, `name:` above another key. */
export const FRONT_MATTER =
  /^[ \t]*-{3,}\w*[ \t]*\n(?:[ \t]*(?:#.*)?\n){0,3}[ \t]*["']?[a-z][\w-]*["']?[ \t]*[:：]|^name:.*\n[a-z][\w-]*:/m
const NEXT_SKILL = /^(?:(?:```|~~~).*\n)?---[ \t]*\n(?:name|description):/gm
const SEPARATOR = /^[ \t*#`]*={2,} ?`?SKILL\.md`? ?={2,}[ \t*`]*$/im

/** Removes the model's reasoning from the start of a reply. Reasoning tags inside the skill itself are kept. */
export function withoutThoughts(reply: string): string {
  const text = reply.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n')
  const end = THOUGHT_END.exec(text)
  if (THOUGHT_START.test(text)) return end ? withoutThoughts(text.slice(end.index + end[0].length)) : ''
  // Some servers drop the opening tag.
  const isUnopened =
    end &&
    !/<(?:think|thinking|reasoning)>/i.test(text.slice(0, end.index)) &&
    (text[end.index - 1] === '\n' || !FRONT_MATTER.test(text.slice(0, end.index)))
  return isUnopened ? text.slice(end.index + end[0].length) : text
}

export interface Unwrapped {
  /** What the model wrote before the skill. */
  preamble: string
  skill: string | undefined
}

/** Finds the SKILL.md in a reply, without the sentence before it or a code fence around it. */
export function unwrapSkill(reply: string): Unwrapped {
  const start = FRONT_MATTER.exec(reply)?.index
  if (start === undefined) return { preamble: reply, skill: undefined }
  const preamble = reply.slice(0, start)
  const fences = [...preamble.matchAll(FENCE_LINE)]
  const wrapper = fences.length % 2 === 1 ? fences.at(-1)?.[1] : undefined
  const indent = /^[ \t]*/.exec(reply.slice(start))?.[0]
  const rest = reply.slice(start).replace(new RegExp(`^${indent}`, 'gm'), '')
  const skill = wrapper === undefined ? rest : insideFence(rest, wrapper)
  const opened = skill.startsWith('name:') ? `---\n${skill}` : skill
  return { preamble: preamble.replace(FENCE_LINE, ''), skill: `${opened.trim()}\n` }
}

/** Models nest fences of the same length, which Markdown does not allow, so the closing fence is found by counting. */
function insideFence(text: string, wrapper: string): string {
  const fences = [...text.matchAll(FENCE_LINE)].filter(([, mark = '']) => mark.startsWith(wrapper))
  const [first] = fences
  if (!first || fences.length % 2 === 0) return text
  const before = text.slice(0, first.index)
  const holdsOnlyFrontMatter = first[2]?.trim() === '' && /\n---\s*$/.test(before) && before.split(/^---[ \t]*$/m).length <= 3
  if (holdsOnlyFrontMatter) return before + text.slice(first.index + first[0].length + 1)
  return text.slice(0, fences.findLast(([, , info], index) => index % 2 === 0 && info?.trim() === '')?.index)
}

/** Splits a reply that holds several skills into one part per skill. */
export function splitSkills(reply: string): string[] {
  const marked = reply.split(SEPARATOR)
  if (marked.filter((part) => FRONT_MATTER.test(part)).length > 1) return marked
  const starts = [...reply.matchAll(NEXT_SKILL)].map(({ index }) => index).slice(1)
  return [0, ...starts].map((start, index) => reply.slice(start, starts[index]))
}
