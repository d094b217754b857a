import { englishFor, simplified } from './dictionary.ts'
import { inGlossary } from './glossary.ts'
import { STOP_CHARACTERS } from './stop-words.ts'

const CHINESE_RUN = /[\u4e00-\u9fff]+/g
const LONGEST_WORD = 5
/** What a piece costs when a run of Chinese is cut into words. */
const CUT_COST = { inGlossary: 0.8, inDictionary: 1, particle: 1, character: 1.2 }

function costOfWord(word: string): number {
  if (inGlossary(word).length > 0) return CUT_COST.inGlossary
  return englishFor(word).length > 0 ? CUT_COST.inDictionary : Infinity
}

/** Cuts a run of Chinese into as few known words as possible, and gives the end of each. */
function wordEnds(run: string): number[] {
  const best = [{ cost: 0, start: 0 }]
  for (let end = 1; end <= run.length; end++) {
    best[end] = {
      cost: best[end - 1]!.cost + (STOP_CHARACTERS.has(run[end - 1]!) ? CUT_COST.particle : CUT_COST.character),
      start: end - 1,
    }
    for (let start = Math.max(0, end - LONGEST_WORD); start < end - 1; start++) {
      const cost = best[start]!.cost + costOfWord(run.slice(start, end))
      if (cost < best[end]!.cost) best[end] = { cost, start }
    }
  }
  const ends: number[] = []
  for (let end = run.length; end > 0; end = best[end]!.start) ends.unshift(end)
  return ends
}

/** The Chinese words of a text in their simplified form, without particles. */
export function chineseWordsIn(text: string): { word: string; start: number; end: number }[] {
  return [...text.matchAll(CHINESE_RUN)].flatMap(({ 0: typed, index }) => {
    const run = simplified(typed)
    return wordEnds(run)
      .map((end, at, ends) => ({ word: run.slice(ends[at - 1] ?? 0, end), start: index + (ends[at - 1] ?? 0), end: index + end }))
      .filter(({ word }) => !STOP_CHARACTERS.has(word))
  })
}
