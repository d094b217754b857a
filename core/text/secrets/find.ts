import { findInAddresses } from './addresses.ts'
import { findAnswers } from './answers.ts'
import { findInCommands } from './commands.ts'
import { SiftedText } from './cues.ts'
import { findUnderEscapes } from './escapes.ts'
import { findLabelled } from './labels.ts'
import { likelyLines } from './likely-lines.ts'
import { findInManifests } from './manifests.ts'
import { findPrivateKeys } from './private-keys.ts'
import { findProviderKeys } from './provider-keys.ts'
import { mergeSpans, type Secret, type Span } from './span.ts'
import { findInTables } from './tables.ts'
import { findUnlabelled } from './unlabelled.ts'

type Finder = (sifted: SiftedText) => Secret[]

/** The finders that are reliable enough for a warning. */
const SURE_FINDERS: Finder[] = [
  ({ text }) => findPrivateKeys(text),
  findProviderKeys,
  findInAddresses,
  findInCommands,
  findLabelled,
]
const ALL_FINDERS: Finder[] = [...SURE_FINDERS, findUnlabelled, findAnswers, findInTables, findInManifests]
/** JSON inside a shell command inside a tool's arguments. */
const MAX_ESCAPE_LAYERS = 3

function findWith(finders: Finder[], text: string, layers = MAX_ESCAPE_LAYERS): Secret[] {
  const sifted = new SiftedText(text)
  const found = finders.flatMap((find) => find(sifted))
  return layers === 0 ? found : found.concat(findUnderEscapes(sifted, (decoded) => findWith(finders, decoded, layers - 1)))
}

/** All that could be a secret, doubtful or not, in no order and perhaps overlapping. Linear in the text's length. */
export function findSuspects(text: string): Secret[] {
  return findWith(ALL_FINDERS, text)
}

/** Scans the lines as one text, joined by blank lines, and maps each secret back to its position in `text`. */
function findInLines(text: string, lines: Span[]): Secret[] {
  const found = findWith(SURE_FINDERS, lines.map(({ start, end }) => text.slice(start, end)).join('\n\n'))
  let line = 0
  let offset = 0
  return mergeSpans(found.filter(({ doubtful }) => !doubtful)).map((secret) => {
    for (let each = lines[line]!; secret.start > offset + each.end - each.start; each = lines[++line]!)
      offset += each.end - each.start + 2
    const shift = lines[line]!.start - offset
    return { ...secret, start: secret.start + shift, end: Math.min(secret.end + shift, lines[line]!.end) }
  })
}

/** The secrets that deserve a warning, in order. `maskSecrets` also masks doubtful ones. */
export function findSecrets(text: string): Secret[] {
  return mergeSpans([...findPrivateKeys(text).filter(({ doubtful }) => !doubtful), ...findInLines(text, likelyLines(text))])
}
