import { existsSync, type FSWatcher, watch } from 'node:fs'
import { basename, dirname } from 'node:path'
import { inBursts, type WatchListener } from './watch.ts'

/**
 * Watches what is directly in some folders, which may come and go, and reports the folder. Not chokidar: it would list and stat
 * the whole root around each one, and it starts too late to see the next change.
 */
export class FolderWatch {
  readonly #bursts: ReturnType<typeof inBursts>
  readonly #watchers = new Map<string, FSWatcher[]>()

  constructor(listener: WatchListener<string>) {
    this.#bursts = inBursts({
      onError: (error) => listener.onError(error),
      onChange: (changed) => {
        const folders = changed.filter((folder) => this.#watchers.has(folder))
        // A watcher does not outlive its folder, and a checkout deletes and makes them.
        for (const folder of folders) this.#open(folder)
        if (folders.length > 0) listener.onChange(folders)
      },
    })
  }

  /** Answers whether it was not watched before. */
  add(folder: string): boolean {
    const isNew = !this.#watchers.has(folder)
    if (isNew) this.#open(folder)
    return isNew
  }

  /** Watches these and no others. */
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
    // The way to a missing folder is seen to appear from the nearest one above it.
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
    return [] // It is missing or forbidden.
  }
}
