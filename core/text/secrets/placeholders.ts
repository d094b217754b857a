import { MASK, replaceSpans } from './mask.ts'
import { findRunValues, type RunValue } from './run-values.ts'

/** The name that a value is assigned to, or its flag. */
const LABEL = /(?:--([a-z][\w-]{0,30}) |([A-Za-z][\w-]{0,30})["']?(?: ?= ?|: ))["']?$/
const LABEL_REACH = 40
/** A number may be written with or without its country's prefix. */
const LOCAL_DIGITS = 8
const SHORTEST_KEY = 16

/** Normalizes a value, because a model may change its case or regroup its characters. */
function bare(text: string): string {
  return text.toLowerCase().replace(/[ ().:/-]/g, '')
}

function keyOf(value: string, { kind }: RunValue): string {
  return kind === 'phone' ? bare(value).slice(-LOCAL_DIGITS) : bare(value)
}

function nameFor(text: string, { kind, start }: RunValue): string {
  if (kind !== 'value') return kind.toUpperCase()
  const [, flag, label = flag ?? 'value'] = LABEL.exec(text.slice(Math.max(0, start - LABEL_REACH), start)) ?? []
  const name = label.replace(/(?<=[a-z])(?=[A-Z])|-/g, '_').toUpperCase()
  return findRunValues(label).length > 0 ? 'VALUE' : name
}

/** Replaces each value that a candidate's files took from a conversation with a named placeholder, such as `<API_KEY>`. */
export class Placeholders {
  readonly #conversation: string
  readonly #byValue = new Map<string, string>()

  constructor(conversation: string) {
    this.#conversation = bare(conversation)
  }

  /** The placeholders that were inserted so far. */
  get names(): string[] {
    return [...this.#byValue.values()]
  }

  /** Values that occur in `held` are kept. `held` is the skill being changed, or the person's instruction. */
  putIn(text: string, held: string): string {
    const kept = bare(held)
    return replaceSpans(text, findRunValues(text), (value, span) => {
      const key = keyOf(value, span)
      if (kept.includes(key) || !this.#cameUp(value, key)) return value
      if (!this.#byValue.has(key)) this.#byValue.set(key, this.#freeName(nameFor(text, span)))
      return this.#byValue.get(key)!
    })
  }

  /** Whether the conversation had the value, or a part of it, or its decoded form. A mask there may hide any long value. */
  #cameUp(value: string, key: string): boolean {
    if (key.length >= SHORTEST_KEY && this.#conversation.includes(bare(MASK))) return true
    const groupPairs = [...value.matchAll(/(?=\b(\w{4,} \w{4,}))/g)].map(([, pair]) => pair!)
    const parts = [...value.split(/[_+-]/).filter((part) => findRunValues(part).length > 0), ...groupPairs]
    const decoded = Buffer.from(value, 'base64').toString()
    const inner = /^[ -~]+$/.test(decoded) ? decoded.split(':').filter(({ length }) => length >= 6) : []
    return [key, ...[...parts, ...inner].map(bare)].some((each) => this.#conversation.includes(each))
  }

  #freeName(name: string): string {
    const { names } = this
    let free = `<${name}>`
    for (let count = 2; names.includes(free); count++) free = `<${name}_${count}>`
    return free
  }
}

/** For a line that is kept about a conversation, such as its request or its title. */
export function withoutRunValues(line: string): string {
  return new Placeholders(line).putIn(line, '')
}
