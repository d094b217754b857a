import { createWriteStream, mkdirSync, renameSync } from 'node:fs'
import { dirname } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { deflateRawSync } from 'node:zlib'
import { Zip, ZipPassThrough } from 'fflate'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { removeFile, temporaryFileIn } from '../../store/files.ts'

export interface FileToZip {
  path: string
  content: Buffer
  executable: boolean
}

/** A quarter less time than zlib's default level, for 1% more bytes. */
const LEVEL = 4
/** Between two writes of this size the event loop gets a turn. */
const WRITE_BYTES = 256 * 1024
const MAX_ZIP_BYTES = 2 ** 32 - 2

/** Packs with Node's zlib, which takes half the time of fflate's own. */
class DeflatedFile extends ZipPassThrough {
  override compression = 8
  /** 3 means Unix, which makes readers apply the file mode. */
  override os = 3

  protected override process(content: Uint8Array, isLast: boolean): void {
    this.ondata(null, deflateRawSync(content, { level: LEVEL }), isLast)
  }
}

/** Replaces `archive` atomically, with one file in memory at a time. yazl would take quadratic time in the number of files. */
export async function writeZip(archive: string, files: Iterable<FileToZip>, signal?: AbortSignal): Promise<void> {
  const temporary = temporaryFileIn(dirname(archive), process.pid)
  mkdirSync(dirname(archive), { recursive: true })
  try {
    removeFile(temporary)
    const output = createWriteStream(temporary, { flags: 'wx', flush: true, highWaterMark: WRITE_BYTES })
    await pipeline(zipBytes(files), output, { signal })
    renameSync(temporary, archive)
  } finally {
    removeFile(temporary)
  }
}

function* zipBytes(files: Iterable<FileToZip>): Generator<Uint8Array> {
  const chunks: Uint8Array[] = []
  let bytes = 0
  const zip = new Zip((error, chunk) => {
    if (error) throw error
    bytes += chunk.length
    if (bytes > MAX_ZIP_BYTES) throw new Refusal('limit', t('The archive would be over the limit of 4 GB. Export fewer skills.'))
    chunks.push(chunk)
  })
  for (const { path, content, executable } of files) {
    const file = new DeflatedFile(path)
    file.attrs = (executable ? 0o100755 : 0o100644) * 0x10000
    zip.add(file)
    file.push(content, true)
    yield* chunks.splice(0)
  }
  zip.end()
  yield* chunks
}
