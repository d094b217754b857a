import { t } from '../../../base/messages.ts'
import { SKILL_FILE } from '../../../library/skills/locate.ts'
import { foldersAbove, isPortablePath } from '../../../store/paths.ts'

/** Detects clashes among one skill's resource paths, as on a disk that ignores case and Unicode normalization. */
export class PortableNames {
  readonly #files = new Set([fold(SKILL_FILE)])
  readonly #folders = new Set<string>()

  /** Adds the path, or returns why it cannot be written beside the earlier paths on every system. */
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

/** Bytes that are not UTF-8 are read as U+FFFD. Neither archives nor disks record which code page they use. */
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
