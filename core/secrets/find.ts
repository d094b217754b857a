import { findInAddresses } from './addresses.ts'
import { findInCommands } from './commands.ts'
import { findUnderEscapes } from './escapes.ts'
import { findLabelled } from './labels.ts'
import { likelyLines } from './likely-lines.ts'
import { findPrivateKeys } from './private-keys.ts'
import { findProviderKeys } from './provider-keys.ts'
import { mergeSpans, type Secret } from './span.ts'

const FINDERS = [findPrivateKeys, findProviderKeys, findInAddresses, findInCommands, findLabelled]
/** JSON inside a shell command inside a tool's arguments. */
const MAX_ESCAPE_LAYERS = 3

/** All that could be a secret, doubtful or not, in no order and perhaps overlapping. Linear in the text's length. */
export function findSuspects(text: string, layers: number = MAX_ESCAPE_LAYERS): Secret[] {
  const found = FINDERS.flatMap((find) => find(text))
  return layers === 0 ? found : found.concat(findUnderEscapes(text, (decoded) => findSuspects(decoded, layers - 1)))
}

/** The secrets worth a warning, in order. Masking takes more: see `maskSecrets`. */
export function findSecrets(text: string): Secret[] {
  const inLines = likelyLines(text).flatMap(({ start, end }) =>
    findSuspects(text.slice(start, end)).map((secret) => ({ ...secret, start: start + secret.start, end: start + secret.end })))
  return mergeSpans([...findPrivateKeys(text), ...inLines].filter(({ doubtful }) => !doubtful))
}
