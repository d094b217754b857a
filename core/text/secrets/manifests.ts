import { Cues, type SiftedText } from './cues.ts'
import { guessAt, readValue } from './read-value.ts'
import { SETTING_NAME } from './secret-name.ts'
import { lineAround, matchAt, type Secret } from './span.ts'

/** The data of a Kubernetes object, in YAML or JSON. */
const CUES = new Cues(/\bdata(?:": \{|:)(?=\r?\n)|stringData(?:": \{|:)(?=\r?\n)/)
const INDENT = /(?<=(?:^|\n)([ -]{0,40})"?)/y
/** A line's indent, and its key unless it is part of a block. */
const ENTRY = /\n( {1,60})("?[\w.-]{1,100}"?: (?![|>]))?/y
const SETTING = new RegExp(`^"?${SETTING_NAME}"?:`, 'i')
/** In a hand-written manifest `kind` comes before the data. `kubectl` prints it right after the data. */
const KIND_BEFORE = /(?<=\bkind"?: "?(\w{1,40})(?:(?!\n---)[^]){0,1000}?)/y
const KIND_AFTER = /(?:\n(?!---)[^\n]{0,40}){0,1}\n {0,40}"?kind"?: "?(\w{1,40})/y

/** The values of a Kubernetes Secret, except those of plain settings. */
export function findInManifests(sifted: SiftedText): Secret[] {
  const { text } = sifted
  const found: Secret[][] = []
  sifted.atEach(CUES, ({ index }) => {
    const indent = matchAt(INDENT, text, index)?.[1]?.length ?? Infinity
    const values: Secret[] = []
    let { end } = lineAround(text, index)
    for (let entry = matchAt(ENTRY, text, end); entry && entry[1]!.length > indent; entry = matchAt(ENTRY, text, end)) {
      if (entry[2] && !SETTING.test(entry[2])) values.push(...guessAt(text, readValue(text, end + entry[0].length)))
      end = lineAround(text, end + 1).end
    }
    const kind = values.length > 0 && (matchAt(KIND_AFTER, text, end) ?? matchAt(KIND_BEFORE, text, index))?.[1]
    if (kind === 'Secret') found.push(values)
    return end
  })
  return found.flat()
}
