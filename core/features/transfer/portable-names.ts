import { t } from '../../base/messages.ts'
import { SKILL_FILE } from '../../library/skills/locate.ts'
import { foldersAbove, isPortablePath } from '../../store/paths.ts'

/** The paths of one skill's resources, as a disk sees them that ignores case and how an accent is encoded. */
export class PortableNames {
  readonly #files = new Set([fold(SKILL_FILE)])
  readonly #folders = new Set<string>()

  /** Takes the path, or says why it cannot be written beside the earlier ones on every system. */
  admit(path: string): string | undefined {
    const unreadable = faultOfEncoding(path)
    if (unreadable) return unreadable
    if (!isPortablePath(path)) return t('{0} is a file name that Windows reserves or does not allow.', path)
    const file = fold(path)
    const folders = foldersAbove(file)
    if (this.#files.has(file) || this.#folders.has(file) || folders.some((folder) => this.#files.has(folder)))
      return t('{0} clashes with another file or folder of the same name.', path)
    this.#files.add(file)
    for (const folder of folders) this.#folders.add(folder)
    return undefined
  }
}

/** Bytes that are not UTF-8 are read as U+FFFD. Which code page they are in, no archive or disk says. */
export function faultOfEncoding(path: string): string | undefined {
  if (!path.includes('\uFFFD')) return undefined
  return t(
    'The name of {0} is not in UTF-8; Chinese Windows writes GBK. Unpack the archive in its own encoding, as with "unzip -O gbk", and import the folder.',
    path,
  )
}

function fold(path: string): string {
  return path.normalize().toLowerCase()
}
