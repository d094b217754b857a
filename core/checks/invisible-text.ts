import type { Span } from '../format/text-edits.ts'

// Controls, direction marks, zero-width and filler characters, variation selectors and tags.
// Listed by code unit, which scans several times as fast as Unicode properties do.
// eslint-disable-next-line no-control-regex, no-misleading-character-class
const INVISIBLE = /(?:[\0-\b\v\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff9-\ufffb]|\udb40[\udc00-\uddef]){1,4096}/g
const SUBDIVISION_FLAG = /^\u{1f3f4}\u{e0067}\u{e0062}[\u{e0061}-\u{e007a}]{3}\u{e007f}$/u
const JOINING_SCRIPT = /[\u0590-\u0dff\u1000-\u109f\u1780-\u18af]$/

/** Runs of characters that a model reads and a person does not see. Those that spell an emoji or a word are left alone. */
export function findInvisibleText(text: string): Span[] {
  const spans: Span[] = []
  for (const { 0: run, index } of text.matchAll(INVISIBLE)) {
    const start = index === 0 && run.startsWith('\ufeff') ? 1 : index
    const end = index + run.length
    if (start < end && !isSpelling(text.slice(Math.max(0, index - 2), index), run, text.slice(end, end + 2))) spans.push({ start, end })
  }
  return spans
}

function isSpelling(before: string, run: string, after: string): boolean {
  if (run === '\ufe0f' || run === '\ufe0e') return /[^\0-\x7f]$/.test(before) || after.startsWith('\u20e3') // eslint-disable-line no-control-regex
  if (/^\ufe0f?\u200d$/.test(run) && /\p{Emoji}$/u.test(before) && /^\p{Extended_Pictographic}/u.test(after)) return true
  if (/^[\u200c-\u200f\u061c]$/.test(run)) return JOINING_SCRIPT.test(before)
  if (/^[\ufe00-\ufe02\u{e0100}-\u{e010f}]$/u.test(run)) return /\p{Script=Han}$/u.test(before)
  return SUBDIVISION_FLAG.test(before + run)
}
