import { createWriteStream, mkdirSync, renameSync, rmSync } from 'node:fs'
import { dirname } from 'node:path'
import { pipeline } from 'node:stream/promises'
import zlib from 'node:zlib'
import { t } from '../messages.ts'
import { Refusal } from '../refusal.ts'
import { temporaryFileIn } from '../state/files.ts'
import { DEFLATED, directoryEnd, directoryHeader, localHeader, STORED, type ZipEntry } from './zip-records.ts'

export interface FileToZip {
  path: string
  content: Buffer
  executable: boolean
}

/** A quarter less time than zlib's default level, for 1% more bytes. */
const LEVEL = 4
/** Packing a smaller file saves too little for what a compressor costs. */
const MIN_PACKED_BYTES = 256
/** Between two writes of this size the event loop gets a turn. */
const WRITE_BYTES = 256 * 1024
const MAX_ZIP_BYTES = 2 ** 32 - 2

/**
 * Replaces `archive` in one step, and holds only one file at a time. Not yazl: it keeps every file's data to the end
 * and takes time by the square of their number, which 10,000 skills with their resources make felt.
 */
export async function writeZip(archive: string, files: Iterable<FileToZip>, signal?: AbortSignal): Promise<void> {
  const temporary = temporaryFileIn(dirname(archive), process.pid)
  mkdirSync(dirname(archive), { recursive: true })
  try {
    rmSync(temporary, { force: true })
    const output = createWriteStream(temporary, { flags: 'wx', flush: true, highWaterMark: WRITE_BYTES })
    await pipeline(zipBytes(files), output, { signal })
    renameSync(temporary, archive)
  } finally {
    rmSync(temporary, { force: true })
  }
}

function* zipBytes(files: Iterable<FileToZip>): Generator<Buffer> {
  const now = new Date()
  const directory: Buffer[] = []
  let offset = 0
  for (const { path, content, executable } of files) {
    const data = pack(content)
    const entry: ZipEntry = {
      name: Buffer.from(path),
      method: data === content ? STORED : DEFLATED,
      modified: now,
      crc32: zlib.crc32(content),
      packedBytes: data.length,
      bytes: content.length,
      mode: executable ? 0o100755 : 0o100644,
    }
    const header = localHeader(entry)
    directory.push(directoryHeader(entry, offset))
    offset += header.length + data.length
    if (offset > MAX_ZIP_BYTES) throw new Refusal('limit', t('The archive would be over the limit of 4 GB. Export fewer skills.'))
    yield header
    yield data
  }
  const listing = Buffer.concat(directory)
  yield listing
  yield directoryEnd(directory.length, offset, listing.length)
}

/** `content` itself where packing gains nothing. */
function pack(content: Buffer): Buffer {
  const packed = content.length < MIN_PACKED_BYTES ? content : zlib.deflateRawSync(content, { level: LEVEL })
  return packed.length < content.length ? packed : content
}
