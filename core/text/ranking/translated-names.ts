import { chineseWordsIn } from './chinese-words.ts'
import { chineseFor, englishFor } from './dictionary.ts'
import { inGlossary } from './glossary.ts'
import { STOP_WORDS } from './stop-words.ts'
import { normalise, stemOf } from './terms.ts'

const HAN = /[\u4e00-\u9fff]/
const MAX_QUERY_CHARS = 100
/** With no statistics to weigh them by, the dictionary's later senses would only add noise. */
const MAX_SENSES = 3
const NAME_WORTH = 4

function englishPattern(word: string): string[] {
  // A stem may end in a letter that the word lacks, as `queri` does.
  return [...inGlossary(word), ...englishFor(word).slice(0, MAX_SENSES)].map(
    (sense) => `\\b${stemOf(sense).replace(/(?<=...)i$/, '')}`,
  )
}

function chinesePattern(word: string): string[] {
  return [...inGlossary(stemOf(word)), ...chineseFor(stemOf(word)).slice(0, MAX_SENSES)]
}

/** The positions of the things whose name or description has the query's words in the other language, best first. */
export function matchTranslated(
  things: readonly { name: string; description?: string | undefined }[],
  query: string,
  needsEveryWord: boolean,
): number[] {
  const text = normalise(query.slice(0, MAX_QUERY_CHARS)).toLowerCase()
  const hasChinese = things.some(({ description = '' }) => HAN.test(description))
  const asksInChinese = HAN.test(text)
  if (!hasChinese && !asksInChinese) return []
  const english = (text.match(/[a-z\d]+/g) ?? []).filter((word) => !STOP_WORDS.has(word))
  const words = [
    ...english.map((word) => [`\\b${word}\\b`, ...(hasChinese ? chinesePattern(word) : [])]),
    ...chineseWordsIn(text).map(({ word }) => [word, ...englishPattern(word)]),
  ].map((spellings) => new RegExp(spellings.join('|'), 'i'))
  const scores = things.map(({ name, description = '' }) => {
    if (!asksInChinese && !HAN.test(description)) return 0
    const gains = words.map((word): number => (word.test(name) ? NAME_WORTH : word.test(description) ? 1 : 0))
    return needsEveryWord && gains.includes(0) ? 0 : gains.reduce((sum, gain) => sum + gain, 0)
  })
  return [...scores.keys()].filter((at) => scores[at]! > 0).sort((a, b) => scores[b]! - scores[a]!)
}
