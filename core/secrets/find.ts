import { findInAddresses } from './addresses.ts'
import { findInCommands } from './commands.ts'
import { findUnderEscapes } from './escapes.ts'
import { findLabelled } from './labels.ts'
import { likelyLines } from './likely-lines.ts'
import { findPrivateKeys } from './private-keys.ts'
import { findProviderKeys } from './provider-keys.ts'
import { mergeSpans, type Secret, type Span } from './span.ts'

const FINDERS = [findPrivateKeys, findProviderKeys, findInAddresses, findInCommands, findLabelled]
/** JSON inside a shell command inside a tool's arguments. */
const MAX_ESCAPE_LAYERS = 3

/** All that could be a secret, doubtful or not, in no order and perhaps overlapping. Linear in the text's length. */
export function findSuspects(text: string, layers: number = MAX_ESCAPE_LAYERS): Secret[] {
  const found = FINDERS.flatMap((find) => find(text))
  return layers === 0 ? found : found.concat(findUnderEscapes(text, (decoded) => findSuspects(decoded, layers - 1)))
}

/** Scans the lines as one text, a blank line between them, and gives each find its place in the whole. */
function findInLines(text: string, lines: Span[]): Secret[] {
  const found = findSuspects(lines.map(({ start, end }) => text.slice(start, end)).join('\n\n'))
  let line = 0
  let offset = 0
  return mergeSpans(found.filter(({ doubtful }) => !doubtful)).map((secret) => {
    for (let each = lines[line]!; secret.start > offset + each.end - each.start; each = lines[++line]!)
      offset += each.end - each.start + 2
    const shift = lines[line]!.start - offset
    return { ...secret, start: secret.start + shift, end: Math.min(secret.end + shift, lines[line]!.end) }
  })
}

/** The secrets worth a warning, in order. Masking takes more: see `maskSecrets`. */
export function findSecrets(text: string): Secret[] {
  return mergeSpans([...findPrivateKeys(text).filter(({ doubtful }) => !doubtful), ...findInLines(text, likelyLines(text))])
}
