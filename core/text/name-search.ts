import MiniSearch from 'minisearch'
import { matchTranslated } from './ranking/translated-names.ts'

export interface Described {
  name: string
  description?: string | undefined
}

export interface NameSearchOptions {
  /** By default one word of the query is enough. */
  needsEveryWord?: boolean
}

/** More words would cost time, and the first ones say what is meant. */
const MAX_WORDS = 8
/** The first letters of a word must be typed correctly. */
const EXACT_LETTERS = 3
const WORD_LETTER = String.raw`[^\P{L}\p{Script=Han}]|\p{N}`
/** Chinese has no spaces, so each pair of characters counts as a word. A character that stands alone is one too. */
const QUERY_WORD = new RegExp(
  String.raw`(?:${WORD_LETTER})+|(?=(\p{Script=Han}{2}))|(?<!\p{Script=Han})\p{Script=Han}(?!\p{Script=Han})`,
  'gu',
)

function wordsOf(query: string): string[] {
  const words = [...query.toLowerCase().matchAll(QUERY_WORD)].map(([word, pair]) => pair ?? word)
  return [...new Set(words)].slice(0, MAX_WORDS)
}

/**
 * Search as you type: the things whose name or description matches the query, best first. A word may be unfinished,
 * may start in the middle of a longer one, and may have a typo. Matches in the other of Chinese and English come last.
 */
export function searchByName<T>(
  things: readonly T[],
  query: string,
  describe: (thing: T) => Described,
  { needsEveryWord = false }: NameSearchOptions = {},
): T[] {
  const words = wordsOf(query)
  if (words.length === 0) return []
  const described = things.map(describe)
  const index = indexFor(words, described)
  const hits = index.search(words.join(' '), {
    tokenize: () => words,
    prefix: true,
    fuzzy: (word) => word.length > 4 && !/\d/.test(word) && 0.2,
    boost: { name: 4 },
    combineWith: needsEveryWord ? 'AND' : 'OR',
  })
  const nameLength = (id: number): number => described[id]!.name.length
  const direct = hits
    .map(({ id, score }) => ({ id: id as number, score }))
    .sort((a, b) => b.score - a.score || nameLength(a.id) - nameLength(b.id))
    .map(({ id }) => id)
  return [...new Set([...direct, ...matchTranslated(described, query, needsEveryWord)])].map((id) => things[id]!)
}

/** Indexes only text that starts like a word of the query. Indexing a whole large library would block the editor. */
function indexFor(words: string[], things: Described[]): MiniSearch {
  const starts = words.map((word) => [...word].slice(0, EXACT_LETTERS).join('')).sort((a, b) => b.length - a.length)
  // One or two letters occur inside nearly every description, so they must match at a word boundary.
  const inDescriptions = starts.map((start) => start.replace(/^\w\w$/, '\\b$&').replace(/^\w$/, '\\b$&\\b'))
  const [inName, inDescription] = [wordFinder(starts), wordFinder(inDescriptions)]
  const index = new MiniSearch({ fields: ['name', 'description'], tokenize: (text) => text.split(' ') })
  things.forEach(({ name, description = '' }, id) => {
    const found = { name: inName(name), description: inDescription(description) }
    if (found.name || found.description) index.add({ id, ...found })
  })
  return index
}

/** Gives the words of a text from each place where one of `starts` matches, with spaces between them. */
function wordFinder(starts: string[]): (text: string) => string {
  const anyStart = new RegExp(starts.join('|'), 'i')
  const word = new RegExp(`(?=((?:${anyStart.source})(?:${WORD_LETTER})*))`, 'gu')
  return (text) => (anyStart.test(text) ? Array.from(text.toLowerCase().matchAll(word), (match) => match[1]).join(' ') : '')
}
