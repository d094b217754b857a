import { linesOf } from './merging/merge.ts'

/** The lines of a text that hold a letter or a digit. The others, such as a lone bracket, are in every text. */
export function wordedLinesOf(text: string | Buffer): Set<string> {
  return new Set(linesOf(text.toString()).filter((line) => /[\p{L}\p{N}]/u.test(line)))
}

/** The share of the longer text's lines that the other has too. */
export function shareOfCommonLines(first: Set<string>, second: Set<string>): number {
  return [...first].filter((line) => second.has(line)).length / Math.max(first.size, second.size, 1)
}

export function likenessOf(a: Buffer, b: Buffer): number {
  return shareOfCommonLines(wordedLinesOf(a), wordedLinesOf(b))
}
