import { createRequire } from 'node:module'

/** Each table is sorted lines of `key:item,item`. `scripts/build/dictionary.mjs` makes them from CC-CEDICT. */
interface Tables {
  english: string
  chinese: string
  simplified: string
}

let tables: Tables | undefined

/** The tables are a module of their own, which is loaded by the first search that crosses languages. */
function lookUp(name: keyof Tables, key: string): string[] {
  tables ??= createRequire(import.meta.filename)('#dictionary') as Tables
  const table = tables[name]
  let [low, high] = [0, table.length]
  while (low < high) {
    const start = table.lastIndexOf('\n', ((low + high) >> 1) - 1) + 1
    const colon = table.indexOf(':', start)
    const end = table.indexOf('\n', colon)
    const found = table.slice(start, colon)
    if (found === key) return table.slice(colon + 1, end).split(',')
    if (found < key) low = end + 1
    else high = start
  }
  return []
}

/** The senses of a word in simplified Chinese, the likeliest first. */
export function englishFor(word: string): string[] {
  return lookUp('english', word)
}

export function chineseFor(stem: string): string[] {
  return lookUp('chinese', stem)
}

/** Every character keeps its position. */
export function simplified(text: string): string {
  return text.replace(/[\u4e00-\u9fff]/g, (character) => lookUp('simplified', character)[0] ?? character)
}
