/** Serves every text of a usual length. */
const reused = new Uint16Array(0x10000)
const reusedBytes = Buffer.from(reused.buffer)

/**
 * A text's UTF-16 code units and then a NUL, in an array that may be longer and is good until the next call.
 * A loop reads a typed array much faster than a string.
 */
export function codeUnitsOf(text: string): Uint16Array {
  const units = text.length < reused.length ? reused : new Uint16Array(text.length + 1)
  const bytes = units === reused ? reusedBytes : Buffer.from(units.buffer)
  bytes.write(text, 'utf16le')
  units[text.length] = 0
  return units
}
