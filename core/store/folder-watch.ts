import { existsSync, type FSWatcher, watch } from 'node:fs'
import { basename, dirname } from 'node:path'
import { inBursts, type WatchListener } from './watch.ts'

/**
 * Watches the direct entries of some folders, which need not exist, and reports which folder changed. We do not use chokidar: it
 * would list and stat the whole root around each folder, and it starts too late to see the next change.
 */
export class FolderWatch {
  readonly #bursts: ReturnType<typeof inBursts>
  readonly #watchers = new Map<string, FSWatcher[]>()

  constructor(listener: WatchListener<string>) {
    this.#bursts = inBursts({
      onError: (error) => listener.onError(error),
      onChange: (changed) => {
        const folders = changed.filter((folder) => this.#watchers.has(folder))
        // A watcher stops when its folder is deleted, and a git checkout deletes and recreates folders.
        for (const folder of folders) this.#open(folder)
        if (folders.length > 0) listener.onChange(folders)
      },
    })
  }

  /** Returns true if the folder was not watched before. */
  add(folder: string): boolean {
    const isNew = !this.#watchers.has(folder)
    if (isNew) this.#open(folder)
    return isNew
  }

  /** Watches exactly these folders. */
  follow(folders: string[]): void {
    const wanted = new Set(folders)
    for (const folder of this.#watchers.keys()) if (!wanted.has(folder)) this.remove(folder)
    for (const folder of wanted) this.add(folder)
  }

  remove(folder: string): void {
    for (const watcher of this.#watchers.get(folder) ?? []) watcher.close()
    this.#watchers.delete(folder)
  }

  #open(folder: string): void {
    this.remove(folder)
    const note = (): void => this.#bursts.note(folder)
    let entry = folder
    while (!existsSync(dirname(entry)) && dirname(entry) !== entry) entry = dirname(entry)
    // To see a missing folder appear, watch its nearest existing ancestor.
    const watchers = [tryWatching(dirname(entry), note, basename(entry)), tryWatching(folder, note)]
    this.#watchers.set(folder, watchers.flat())
    if (entry !== folder && existsSync(entry)) note()
  }
}

function tryWatching(folder: string, note: () => void, onlyName?: string): FSWatcher[] {
  try {
    const watcher = watch(
      folder,
      { persistent: false },
      (_event, name) => (onlyName === undefined || name === onlyName) && note(),
    )
    return [watcher.on('error', note)]
  } catch {
    return [] // The folder is missing or not readable.
  }
}
