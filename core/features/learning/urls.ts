import type { TurnText } from './cut-turn.ts'

const URL_PATTERN = /\b(?:https?|ftp):\/\/[^\s<>"'`\\|{}()[\]\u3000-\u303f\uff00-\uffef]+/gi

function urlsIn(text: string): string[] {
  return (text.match(URL_PATTERN) ?? []).map((url) => url.slice(0, 2000).replace(/[.,;:!?*_]+$/, ''))
}

/**
 * The addresses in `kept` that the whole turn first had from a tool's output. It makes no difference that the agent went on
 * to use one: that is what a planted address is for.
 */
export function findToolOnlyUrls(whole: TurnText, kept: TurnText): string[] {
  const known = new Set([...whole.earlier, whole.request].flatMap(urlsIn))
  const fromTools = new Set<string>()
  for (const { input, output } of whole.steps) {
    for (const url of urlsIn(input)) known.add(url)
    for (const url of urlsIn(output)) if (!known.has(url)) fromTools.add(url)
  }
  const shown = [...kept.steps.flatMap(({ input, output }) => [input, output]), kept.answer].flatMap(urlsIn)
  return [...new Set(shown)].filter((url) => fromTools.has(url))
}

/** The draft's addresses that are among `toolOnly`, or are a longer or shorter form of one, and that the person did not give. */
export function toolOnlyUrlsIn(draft: string, toolOnly: string[], fromPerson: string): string[] {
  return [...new Set(urlsIn(draft))].filter(
    (url) =>
      toolOnly.includes(url) ||
      (!fromPerson.includes(url) && toolOnly.some((found) => found.startsWith(url) || url.startsWith(found))),
  )
}
