import { isMap, isNode, isScalar, isSeq, Lexer, parseDocument, Parser, type Document, type Node, type Pair } from 'yaml'
import { MAX_YAML_ALIASES } from '../../base/limits.ts'
import { messageOf } from '../../base/refusal.ts'
import { type Span, trimAsciiEnd } from '../text-edits.ts'
import { plainEntries, readPlainYaml } from './plain-yaml.ts'

export type YamlPath = readonly (string | number)[]

export interface YamlPair {
  name: string
  key: Span
  /** If the key has no value, this is an empty span just after the colon. */
  value: Span
}

export interface YamlError extends Span {
  code: string
  message: string
}

export const MAX_YAML_DEPTH = 200

/** YAML as DSH's parser reads it. Every span counts from the start of the file, in which the YAML starts at `offset`. */
export class YamlBlock {
  readonly source: string
  readonly offset: number
  /** Undefined if there are errors. */
  readonly data: unknown
  readonly errors: YamlError[] = []
  /** Plain YAML has no comment, tag or anchor. */
  readonly isPlain: boolean
  #document: Document.Parsed | undefined

  constructor(source: string, offset = 0) {
    this.source = source
    this.offset = offset
    const plain = readPlainYaml(source)
    this.isPlain = plain !== undefined
    this.data = plain ?? this.#readFully()
  }

  /** Parsed on demand, because positions are needed only for findings and most skills have none. */
  get document(): Document.Parsed {
    // 'silent' would hide the error for a second document.
    return (this.#document ??= parseDocument(this.source, { prettyErrors: false, logLevel: 'error' }))
  }

  get span(): Span {
    return { start: this.offset, end: this.offset + trimAsciiEnd(this.source).length }
  }

  textOf({ start, end }: Span): string {
    return this.source.slice(start - this.offset, end - this.offset)
  }

  /** The node's span, without the trailing white space of a block value. */
  spanOf(node: Node): Span {
    const [start = 0, end = 0] = node.range ?? []
    return { start: this.offset + start, end: this.offset + start + trimAsciiEnd(this.source.slice(start, end)).length }
  }

  /** The keys of the map at `path`, in the order written. */
  entries(path: YamlPath = []): YamlPair[] {
    if (this.isPlain && path.length === 0) return plainEntries(this.source, this.offset)
    const map = this.document.getIn(path, true)
    return isMap(map) ? map.items.flatMap((pair) => this.entryOf(pair) ?? []) : []
  }

  entry(name: string, path: YamlPath = []): YamlPair | undefined {
    return this.entries(path).find((entry) => entry.name === name)
  }

  entryOf(pair: Pair): YamlPair | undefined {
    if (!isScalar(pair.key)) return undefined
    const key = this.spanOf(pair.key)
    const written = isNode(pair.value) ? this.spanOf(pair.value) : undefined
    const afterColon = key.end + (/^\s*:/.exec(this.source.slice(key.end - this.offset))?.[0].length ?? 0)
    const value = written && written.end > written.start ? written : { start: afterColon, end: afterColon }
    return { name: String(pair.key.value), key, value }
  }

  /** The span of the value at `path`, or of its nearest ancestor that exists. */
  locate(path: YamlPath): Span {
    const last = path.at(-1)
    if (last === undefined) return this.span
    const parent = path.length > 1 ? this.document.getIn(path.slice(0, -1), true) : undefined
    const item = isSeq(parent) ? parent.items[Number(last)] : undefined
    if (isNode(item)) return this.spanOf(item)
    const entry = this.entry(String(last), path.slice(0, -1))
    return entry ? visibleSpan(entry) : this.locate(path.slice(0, -1))
  }

  #readFully(): unknown {
    if (isTooDeep(this.source)) return void this.errors.push({ ...this.span, code: 'TOO_DEEP', message: '' })
    try {
      for (const { code, message, pos } of this.document.errors) {
        this.errors.push({ code, message, start: this.offset + pos[0], end: this.offset + pos[1] })
      }
      return this.errors.length > 0 ? undefined : this.document.toJS({ maxAliasCount: MAX_YAML_ALIASES })
    } catch (error) {
      const message = messageOf(error)
      this.errors.push({ ...this.span, code: message.startsWith('Excessive alias') ? 'TOO_MANY_ALIASES' : 'UNRESOLVED', message })
      return undefined
    }
  }
}

/** Building the values is recursive, and on a stack overflow V8 may abort the process instead of throwing. */
function isTooDeep(source: string): boolean {
  if ((source.match(/[[{:?]|-\s/g)?.length ?? 0) < MAX_YAML_DEPTH) return false
  const parser = new Parser()
  for (const lexeme of new Lexer().lex(source)) {
    Array.from(parser.next(lexeme))
    if (parser.stack.length > MAX_YAML_DEPTH) return true
  }
  return false
}

/** How a value is written, going by its first character. A list or a map on lines of its own counts as plain. */
export function styleOf(written: string): 'double' | 'single' | 'block' | 'other' | 'plain' {
  if (written.startsWith('"')) return 'double'
  if (written.startsWith("'")) return 'single'
  return /^[|>]/.test(written) ? 'block' : /^[[{*]/.test(written) ? 'other' : 'plain'
}

/** The span to underline: the value, or the key if the value is empty. */
export function visibleSpan({ key, value }: YamlPair): Span {
  return value.end > value.start ? value : key
}
