// DSH appends each write to a session's log as a Zstandard frame of its own. The layout is that of RFC 8878, section 3.1.1.
import { decompress } from 'fzstd'

const MAGIC = 0xfd2fb528
const MAX_BLOCK_BYTES = 128 * 1024
const RLE_BLOCK = 1
/** The window descriptor for a window of one block. */
const ONE_BLOCK_WINDOW = (17 - 10) << 3

/** The complete frames at the start of `bytes`. A crash may have left an incomplete frame after them. */
export function* framesIn(bytes: Buffer): Generator<Buffer> {
  for (let start = 0, end = endOfFrame(bytes, 0); end <= bytes.length; start = end, end = endOfFrame(bytes, start))
    yield bytes.subarray(start, end)
}

/** Whether `bytes` could be the start of a frame. */
export function startsFrame(bytes: Buffer): boolean {
  return bytes.length < 4 || bytes.readUInt32LE() === MAGIC
}

/** fzstd allocates and shifts the whole window for each frame. DSH declares 2 MB, but a frame of one block never needs that. */
export function contentOfFrame(frame: Buffer): Buffer {
  const hasOnlyWindow = (frame[4]! & ~4) === 0
  const isOneBlock = hasOnlyWindow && (frame[6]! & 1) === 1
  const content = decompress(isOneBlock ? Buffer.from(frame).fill(ONE_BLOCK_WINDOW, 5, 6) : frame)
  return Buffer.from(content.buffer, content.byteOffset, content.length)
}

function endOfFrame(bytes: Buffer, start: number): number {
  if (start + 5 > bytes.length || bytes.readUInt32LE(start) !== MAGIC) return Infinity
  const descriptor = bytes[start + 4]!
  const isSingleSegment = (descriptor & 0x20) !== 0
  const sizeBytes = [isSingleSegment ? 1 : 0, 2, 4, 8][descriptor >> 6]!
  const dictionaryBytes = [0, 1, 2, 4][descriptor & 3]!
  const checksumBytes = descriptor & 4
  let at = start + 5 + (isSingleSegment ? 0 : 1) + dictionaryBytes + sizeBytes
  while (at + 3 <= bytes.length) {
    const header = bytes.readUIntLE(at, 3)
    at += 3 + (((header >> 1) & 3) === RLE_BLOCK ? 1 : header >> 3)
    if (header & 1) return at + checksumBytes
  }
  return Infinity
}

/** A frame that holds `content` uncompressed. Node 20 has no Zstandard, and only the few frames that change are written anew. */
export function storedFrame(content: Buffer): Buffer {
  // One segment, whose size takes four bytes.
  const header = Buffer.from([0, 0, 0, 0, 0xa0, 0, 0, 0, 0])
  header.writeUInt32LE(MAGIC)
  header.writeUInt32LE(content.length, 5)
  const parts: Buffer[] = [header]
  for (let at = 0, isLast = false; !isLast; at += MAX_BLOCK_BYTES) {
    const block = content.subarray(at, at + MAX_BLOCK_BYTES)
    const blockHeader = Buffer.alloc(3)
    isLast = at + MAX_BLOCK_BYTES >= content.length
    blockHeader.writeUIntLE((block.length << 3) | Number(isLast), 0, 3)
    parts.push(blockHeader, block)
  }
  return Buffer.concat(parts)
}
