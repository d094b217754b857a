import type { Span } from './text-edits.ts'

/* eslint-disable no-control-regex, no-misleading-character-class -- such characters are what this file is about */

/** Controls, direction marks, zero-width and filler characters, variation selectors and tags. */
const INVISIBLE = /[\0-\b\v\x0e-\x1f\x7f-\x9f\p{Default_Ignorable_Code_Point}\ufff9-\ufffb]{1,4096}/uy
/** A few wide ranges that include every `INVISIBLE` character. V8 scans for them seven times as fast. */
const SUSPECT = /[\0-\b\v\x0e-\x1f\x7f-\u200f\u202a-\u206f\u3164\ud82f-\udb43\ufe00-\uffff]/g
const SUBDIVISION_FLAG = /^\u{1f3f4}\u{e0067}\u{e0062}[\u{e0061}-\u{e007a}]{3}\u{e007f}$/u
const JOINING_SCRIPT = /[\u0590-\u0dff\u1000-\u109f\u1780-\u18af]$/

/** Runs of characters that a model reads but a person cannot see. Characters that are part of an emoji or a word are skipped. */
export function findInvisibleText(text: string): Span[] {
  const spans: Span[] = []
  for (SUSPECT.lastIndex = 0; SUSPECT.test(text);) {
    const index = (INVISIBLE.lastIndex = SUSPECT.lastIndex - 1)
    const run = INVISIBLE.exec(text)?.[0]
    if (!run) continue
    const start = index === 0 && run.startsWith('\ufeff') ? 1 : index
    const end = (SUSPECT.lastIndex = index + run.length)
    if (start < end && !isSpelling(text.slice(Math.max(0, index - 2), index), run, text.slice(end, end + 2)))
      spans.push({ start, end })
  }
  return spans
}

function isSpelling(before: string, run: string, after: string): boolean {
  if (run === '\ufe0f' || run === '\ufe0e') return /[^\0-\x7f]$/.test(before) || after.startsWith('\u20e3')
  if (/^\ufe0f?\u200d$/.test(run) && /\p{Emoji}$/u.test(before) && /^\p{Extended_Pictographic}/u.test(after)) return true
  if (/^[\u200c-\u200f\u061c]$/.test(run)) return JOINING_SCRIPT.test(before)
  if (/^[\ufe00-\ufe02\u{e0100}-\u{e010f}]$/u.test(run)) return /\p{Script=Han}$/u.test(before)
  return SUBDIVISION_FLAG.test(before + run)
}
