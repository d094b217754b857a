import { buffer } from 'node:stream/consumers'
import zlib from 'node:zlib'
import yauzl from 'yauzl'
import { t } from '../messages.ts'
import { messageOf, Refusal } from '../refusal.ts'
import { checkFileCount, checkTotalSize, isClutter, type SourceFile } from './source-file.ts'

const UTF8_NAMES = 0x800
const FILE_TYPE = 0o170000
const LINK = 0o120000

function damaged(archive: string, error: unknown): Refusal {
  if (error instanceof Refusal) return error
  return new Refusal('invalid', t('{0} cannot be read as a zip archive: {1}', archive, messageOf(error)), { cause: error })
}

async function readEntry(zip: yauzl.ZipFile, entry: yauzl.Entry, path: string): Promise<Buffer> {
  // yauzl ends the stream as soon as an entry outgrows its declared size, which is what was held against the limit.
  const content = await buffer(await zip.openReadStreamPromise(entry))
  if (zlib.crc32(content) !== entry.crc32) throw new Error(t('The checksum of {0} is wrong.', path))
  return content
}

async function listEntries(archive: string, zip: yauzl.ZipFile): Promise<SourceFile[]> {
  checkFileCount(archive, 0, zip.entryCount)
  const files: SourceFile[] = []
  let bytes = 0
  for await (const entry of zip.eachEntry()) {
    // Many tools write UTF-8 names without saying so. Windows' backslashes become slashes here.
    const name = yauzl.getFileNameLowLevel(UTF8_NAMES, entry.fileNameRaw, entry.extraFields, false)
    if (yauzl.validateFileName(name) !== null) {
      throw new Refusal('invalid', t('{0} has an entry that would be written outside its folder: {1}', archive, name))
    }
    const segments = name.split('/').filter((segment) => segment !== '' && segment !== '.')
    if (name.endsWith('/') || segments.some(isClutter)) continue
    const path = segments.join('/')
    const mode = entry.externalFileAttributes >>> 16
    const fault =
      (mode & FILE_TYPE) === LINK
        ? t('{0} is a link, and links in an archive are not imported.', path)
        : entry.isEncrypted()
          ? t('{0} is encrypted. Unpack the archive and import the folder.', path)
          : undefined
    const read = (): Promise<Buffer> =>
      readEntry(zip, entry, path).catch((error: unknown) => Promise.reject(damaged(archive, error)))
    files.push({ path, bytes: entry.uncompressedSize, executable: (mode & 0o100) !== 0, fault, read })
    checkFileCount(archive, files.length, zip.entryCount)
    checkTotalSize(archive, (bytes += entry.uncompressedSize))
  }
  return files
}

/** Hands `use` the files of an archive. Nothing is unpacked before the whole listing has passed the limits, and never to disk. */
export async function withZipSource<T>(archive: string, use: (files: SourceFile[]) => Promise<T>): Promise<T> {
  const refuse = (error: unknown): Promise<never> => Promise.reject(damaged(archive, error))
  const zip = await yauzl.openPromise(archive, { autoClose: false, decodeStrings: false }).catch(refuse)
  try {
    return await use(await listEntries(archive, zip).catch(refuse))
  } finally {
    zip.close()
  }
}
