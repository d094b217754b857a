import type { TurnText } from './cut-turn.ts'

const URL_PATTERN = /\b(?:https?|ftp):\/\/[^\s<>"'`\\|{}()[\]\u3000-\u303f\uff00-\uffef]+/gi

function urlsIn(text: string): string[] {
  return (text.match(URL_PATTERN) ?? []).map((url) => url.slice(0, 2000).replace(/[.,;:!?*_]+$/, ''))
}

/**
 * The URLs in `kept` that first appeared in a tool's output. A URL counts even if the agent then used it, because that is the
 * purpose of a planted URL.
 */
export function findToolOnlyUrls(whole: TurnText, kept: TurnText): string[] {
  const known = new Set([...whole.earlier, whole.request].flatMap(urlsIn))
  const fromTools = new Set<string>()
  for (const { input, output } of stepsOf(whole)) {
    for (const url of urlsIn(input)) known.add(url)
    for (const url of urlsIn(output)) if (!known.has(url)) fromTools.add(url)
  }
  const shown = [...stepsOf(kept).flatMap(({ input, output }) => [input, output]), kept.answer].flatMap(urlsIn)
  return [...new Set(shown)].filter((url) => fromTools.has(url))
}

function stepsOf({ background = [], leadUp = [], steps }: TurnText): TurnText['steps'] {
  return [...background, ...leadUp, ...steps]
}

/** The URLs in a candidate that are in `toolOnly`, plus longer or shorter forms of them that the user did not give. */
export function toolOnlyUrlsIn(draft: string, toolOnly: string[], fromPerson: string): string[] {
  return [...new Set(urlsIn(draft))].filter(
    (url) =>
      toolOnly.includes(url) ||
      (!fromPerson.includes(url) && toolOnly.some((found) => found.startsWith(url) || url.startsWith(found))),
  )
}
