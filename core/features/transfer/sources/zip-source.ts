import { closeSync, fstatSync, openSync, readSync } from 'node:fs'
import zlib from 'node:zlib'
import yauzl from 'yauzl'
import { t } from '../../../base/messages.ts'
import { errnoOf, messageOf, Refusal } from '../../../base/refusal.ts'
import { isClutter } from '../../../text/local-files.ts'
import { isLinkMode, type ListedFile, withLinksFollowed, withLocalFilesNamed } from './listed-files.ts'
import { checkFileCount, checkTotalSize, sizeOf, type SourceFile } from './source-file.ts'

const STORED = 0
const DEFLATED = 8
const UTF8_NAMES = 0x800
/** The local header without the name and the extra field, whose lengths are its last four bytes. */
const LOCAL_HEADER_BYTES = 30
/** The longest path that macOS accepts. */
const MAX_PATH_BYTES = 1024
const MAX_PATH_DEPTH = 64

/** Reads synchronously. For small records, a trip through the thread pool costs far more than the read. */
class Archive extends yauzl.RandomAccessReader {
  readonly path: string
  readonly descriptor: number

  constructor(path: string) {
    super()
    this.path = path
    this.descriptor = openSync(path, 'r')
  }

  override read(
    buffer: Buffer,
    offset: number,
    length: number,
    position: number,
    done: (error: Error | null, count?: number) => void,
  ): void {
    try {
      process.nextTick(done, null, readSync(this.descriptor, buffer, offset, length, position))
    } catch (error) {
      process.nextTick(done, error)
    }
  }

  /** Bytes past the end of the file read as zeros, so the checksum test then fails. */
  bytesAt(position: number, length: number): Buffer {
    const bytes = Buffer.alloc(length)
    readSync(this.descriptor, bytes, 0, length, position)
    return bytes
  }
}

/** Lists the files of an archive. Each is unpacked in memory when it is read, which is after the listing has passed the limits. */
export async function openZip(path: string): Promise<{ files: SourceFile[]; close: () => void }> {
  const archive = new Archive(path)
  const close = (): void => closeSync(archive.descriptor)
  try {
    return { files: await listEntries(archive), close }
  } catch (error) {
    close()
    return refuse(path, error)
  }
}

function refuse(archive: string, error: unknown): never {
  if (error instanceof Refusal) throw error
  throw new Refusal('invalid', t('{0} cannot be read as a zip archive: {1}', archive, messageOf(error)), { cause: error })
}

async function listEntries(archive: Archive): Promise<SourceFile[]> {
  const zip = await yauzl.fromRandomAccessReaderPromise(archive, fstatSync(archive.descriptor).size, {
    autoClose: false,
    decodeStrings: false,
  })
  checkFileCount(archive.path, 0, zip.entryCount)
  const files: ListedFile[] = []
  for await (const entry of zip.eachEntry()) {
    const name = nameOf(entry)
    if (yauzl.validateFileName(name) !== null) {
      throw new Refusal('invalid', t('{0} has an entry that would be written outside its folder: {1}', archive.path, name))
    }
    const segments = name.split('/').filter((segment) => segment !== '' && segment !== '.')
    if (name.endsWith('/') || segments.length === 0 || segments.some(isClutter)) continue
    if (entry.fileNameLength > MAX_PATH_BYTES || segments.length > MAX_PATH_DEPTH) {
      const message = t(
        '{0} has a path past the limit of {1} bytes or {2} folders.',
        archive.path,
        MAX_PATH_BYTES,
        MAX_PATH_DEPTH,
      )
      throw new Refusal('limit', message)
    }
    files.push(describeEntry(archive, entry, segments.join('/')))
  }
  const taken = withLocalFilesNamed(withLinksFollowed(archive.path, files))
  checkFileCount(archive.path, taken.length, zip.entryCount)
  checkTotalSize(archive.path, sizeOf(taken))
  return taken
}

function nameOf({ fileNameRaw, extraFields }: yauzl.Entry): string {
  // Many tools write UTF-8 names without saying so. Windows' backslashes become slashes here.
  const name = yauzl.getFileNameLowLevel(UTF8_NAMES, fileNameRaw, extraFields, false)
  if (!name.includes('\uFFFD')) return name
  // Such a name is never written to disk, but different folders must keep different names. So each GBK-like character (whose
  // second byte may look like a backslash) becomes U+FFFD plus its own private-use code point.
  return fileNameRaw
    .toString('latin1')
    .replace(
      /[\x80-\xff][@-\xff]?/g,
      (pair) => `\uFFFD${String.fromCodePoint(0xf0000 + Buffer.from(pair, 'latin1').readUIntBE(0, pair.length))}`,
    )
    .replaceAll('\\', '/')
}

function describeEntry(archive: Archive, entry: yauzl.Entry, path: string): ListedFile {
  const mode = entry.externalFileAttributes >>> 16
  const read = (): Buffer => {
    try {
      return unpack(archive, entry, path)
    } catch (error) {
      return refuse(archive.path, errnoOf(error) === 'ERR_BUFFER_TOO_LARGE' ? wrongSize(path) : error)
    }
  }
  return {
    path,
    bytes: entry.uncompressedSize,
    executable: (mode & 0o100) !== 0,
    isLink: isLinkMode(mode),
    fault: faultOf(entry, path),
    read,
  }
}

function faultOf(entry: yauzl.Entry, path: string): string | undefined {
  if (entry.isEncrypted()) return t('{0} is encrypted. Unpack the archive and import the folder.', path)
  if (entry.compressionMethod === STORED || entry.compressionMethod === DEFLATED) return undefined
  return t('{0} is packed by a method other than Deflate. Unpack the archive and import the folder.', path)
}

/** Unpacks in one step. For a small file, yauzl's streams cost several times more than the unpacking itself. */
function unpack(archive: Archive, entry: yauzl.Entry, path: string): Buffer {
  const { relativeOffsetOfLocalHeader: offset, compressedSize, uncompressedSize: declared } = entry
  // The declared size was checked against the limit, so it bounds both buffers. Compression adds an eighth at worst.
  if (compressedSize > declared * 1.25 + 1024) throw wrongSize(path)
  const lengths = archive.bytesAt(offset + LOCAL_HEADER_BYTES - 4, 4)
  const packed = archive.bytesAt(offset + LOCAL_HEADER_BYTES + lengths.readUInt16LE(0) + lengths.readUInt16LE(2), compressedSize)
  const room = Math.max(declared + 1, zlib.constants.Z_MIN_CHUNK)
  const isStored = entry.compressionMethod === STORED || compressedSize === 0
  const content = isStored ? packed : zlib.inflateRawSync(packed, { chunkSize: room, maxOutputLength: room })
  if (content.length !== declared) throw wrongSize(path)
  if (zlib.crc32(content) !== entry.crc32) throw new Error(t('The checksum of {0} is wrong.', path))
  return content
}

function wrongSize(path: string): Error {
  return new Error(t('{0} does not have the size that the archive declares.', path))
}
