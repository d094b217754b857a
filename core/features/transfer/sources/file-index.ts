import { foldersAbove } from '../../../store/paths.ts'

/** Finds files, and the files below folders, by their `/`-separated paths. */
export class FileIndex<File extends { path: string }> {
  readonly #files = new Map<string, File>()
  readonly #folders = new Map<string, File[]>()

  constructor(files: File[]) {
    for (const file of files) {
      this.#files.set(file.path, file)
      for (const folder of foldersAbove(file.path)) {
        const below = this.#folders.get(folder)
        if (below) below.push(file)
        else this.#folders.set(folder, [file])
      }
    }
  }

  fileAt(path: string): File | undefined {
    return this.#files.get(path)
  }

  /** The file at `path`, or all the files below it. */
  find(path: string): File[] {
    const file = this.#files.get(path)
    return file ? [file] : (this.#folders.get(path) ?? [])
  }
}

/** The folder of a `/`-separated path. It is empty at the top. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')))
}

/** Whether `path` is `folder` or lies below it. */
export function isWithin(folder: string, path: string): boolean {
  return folder === '' || path === folder || path.startsWith(`${folder}/`)
}

/** `path` as seen from a folder that it lies below. */
export function below(folder: string, path: string): string {
  return folder === '' ? path : path.slice(folder.length + 1)
}
