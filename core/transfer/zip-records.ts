/** The records of a zip file, as PKWARE's APPNOTE 4.3 lays them out. */

export const STORED = 0
export const DEFLATED = 8
export const UTF8_NAMES = 0x800
/** The local header without the name and the extra field, whose lengths are its last four bytes. */
export const LOCAL_HEADER_BYTES = 30

/** Made on Unix, so that readers heed the mode, by version 2.0 of the format. */
const MADE_BY = 0x314
const VERSION = { plain: 20, zip64: 45 }
const MAX_PLAIN_ENTRIES = 0xffff

export interface ZipEntry {
  name: Buffer
  method: typeof STORED | typeof DEFLATED
  modified: Date
  crc32: number
  packedBytes: number
  bytes: number
  mode: number
}

type Field = [width: 2 | 4 | 8, value: number]

export function localHeader(entry: ZipEntry): Buffer {
  return Buffer.concat([record([4, 0x04034b50], ...sharedFields(entry)), entry.name])
}

/** `offset` is where the local header is. The zeros are the comment's length, the disk and the internal attributes. */
export function directoryHeader(entry: ZipEntry, offset: number): Buffer {
  const attributes = entry.mode * 0x10000
  const fields = record(
    [4, 0x02014b50],
    [2, MADE_BY],
    ...sharedFields(entry),
    [2, 0],
    [2, 0],
    [2, 0],
    [4, attributes],
    [4, offset],
  )
  return Buffer.concat([fields, entry.name])
}

/** What follows a directory of `count` entries. The zeros are disk numbers and, last, the comment's length. */
export function directoryEnd(count: number, offset: number, bytes: number): Buffer {
  const capped = Math.min(count, MAX_PLAIN_ENTRIES)
  const plain = record([4, 0x06054b50], [2, 0], [2, 0], [2, capped], [2, capped], [4, bytes], [4, offset], [2, 0])
  if (count < MAX_PLAIN_ENTRIES) return plain
  const totals = record([2, MADE_BY], [2, VERSION.zip64], [4, 0], [4, 0], [8, count], [8, count], [8, bytes], [8, offset])
  const locator = record([4, 0x07064b50], [4, 0], [8, offset + bytes], [4, 1])
  return Buffer.concat([record([4, 0x06064b50], [8, totals.length]), totals, locator, plain])
}

/** The zero is the length of the extra field. */
function sharedFields({ name, method, modified, crc32, packedBytes, bytes }: ZipEntry): Field[] {
  const time = (modified.getHours() << 11) | (modified.getMinutes() << 5) | (modified.getSeconds() >> 1)
  const date = ((modified.getFullYear() - 1980) << 9) | ((modified.getMonth() + 1) << 5) | modified.getDate()
  // prettier-ignore
  return [
    [2, VERSION.plain], [2, UTF8_NAMES], [2, method], [2, time], [2, date],
    [4, crc32], [4, packedBytes], [4, bytes], [2, name.length], [2, 0],
  ]
}

function record(...fields: Field[]): Buffer {
  const bytes = Buffer.allocUnsafe(fields.reduce((sum, [width]) => sum + width, 0))
  let position = 0
  for (const [width, value] of fields) {
    position = width === 8 ? bytes.writeBigUInt64LE(BigInt(value), position) : bytes.writeUIntLE(value, position, width)
  }
  return bytes
}
