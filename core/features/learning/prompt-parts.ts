import { hashOf } from '../../base/hash.ts'
import { estimateTokens } from '../../text/tokens.ts'
import { ANSWER, MESSAGE } from './cut-turn.ts'
import type { SavedStep, SavedTurn } from './saved-turns.ts'

const LONG_TOKENS = 1000

export type Tag = (name: string, content: string, attributes?: Record<string, string | boolean | undefined>) => string

/** Tag names end in a hash of `material`. The material cannot contain its own hash, so it cannot close a tag early. */
export function tagsFor(material: unknown): Tag {
  const code = hashOf(JSON.stringify(material)).slice(0, 6)
  return (name, content, attributes = {}) => {
    const written = Object.entries(attributes)
      .filter(([, value]) => value)
      .map(([key, value]) => (value === true ? ` ${key}` : ` ${key}=${JSON.stringify(value)}`))
    return `<${name}-${code}${written.join('')}>\n${content.trimEnd()}\n</${name}-${code}>`
  }
}

export function turnPart(tag: Tag, { background, leadUp, earlier, request, steps, omitted, answer }: SavedTurn): string {
  const stepPart = ({ tool, input, output, failed, remark }: SavedStep): string[] =>
    tool === MESSAGE || tool === ANSWER
      ? [tag(tool === MESSAGE ? 'request' : 'answer', input)]
      : [
          ...(remark ? [tag('remark', remark)] : []),
          tag('call', input, { tool, failed }),
          ...(output ? [tag('output', output)] : []),
        ]
  const isShown = (text: string): boolean => [...(background ?? []), ...(leadUp ?? [])].some(({ input }) => input === text)
  return tag(
    'turn',
    [
      ...earlier.filter((text) => !isShown(text)).map((text) => tag('earlier-request', text)),
      ...(background ? [tag('judged-before', background.flatMap(stepPart).join('\n'))] : []),
      ...(leadUp ?? []).flatMap(stepPart),
      tag('request', request),
      ...steps.flatMap((step, index) => [
        ...(index === omitted?.at ? [`[… ${omitted.count} steps cut …]`] : []),
        ...stepPart(step),
      ]),
      tag('answer', answer),
    ].join('\n'),
  )
}

export function codePart(tag: Tag, code: string): string {
  return `Its plugin.js. Give that again, whole, only if it must change:\n${tag('code', code)}`
}

/** A heading and its items, or nothing if there are no items. */
export function section(heading: string, items: string[]): string[] {
  return items.length ? [`# ${heading}\n${items.join('\n')}`] : []
}

/** Whether writing `text` out again would be slow, or leave the reply too little room. */
export function isLong(text: string, maxOutputTokens: number): boolean {
  return estimateTokens(text) > Math.min(LONG_TOKENS, maxOutputTokens / 3)
}
