import { dirname, relative, resolve, sep } from 'node:path'
import { watch } from 'chokidar'
import type { Desk, StateArea } from './desk.ts'
import { isInside } from './paths.ts'

const SETTLE_MS = 8

export interface Watcher {
  /** From here on no change is missed: read what you watch once more. */
  ready: Promise<void>
  close(): Promise<void>
}

export interface WatchListener<Change> {
  /** Gets a burst of changes at once. A throw goes to `onError`. */
  onChange(changed: Change[]): void
  onError(error: unknown): void
}

/** Watches roots, present or not, for changed paths down to the files beside each SKILL.md. */
export function watchRoots(roots: string[], listener: WatchListener<string>): Watcher {
  return watchFolders(roots, { depth: 1 }, listener)
}

/** Watches parts of the state folder, and says which of them changed. It outlives the deletion of the home. */
export function watchState(desk: Desk, areas: StateArea[], listener: WatchListener<StateArea>): Watcher {
  const areaOf = (path: string): string | undefined => relative(desk.stateDir, path).split(sep)[0]
  const isWatched = (path: string): boolean =>
    isInside(path, desk.stateDir) || (isInside(desk.stateDir, path) && areas.some((area) => area === areaOf(path)))
  return watchFolders([dirname(desk.dshHome)], { depth: 6, ignored: (path) => !isWatched(path) }, {
    onChange: (paths) => listener.onChange(areas.filter((area) =>
      paths.some((path) => areaOf(path) === area || isInside(path, desk.stateDir)))),
    onError: (error) => listener.onError(error),
  })
}

export function watchFolders(
  folders: string[],
  options: { depth: number; ignored?: (path: string) => boolean },
  listener: WatchListener<string>,
): Watcher {
  const changed = new Set<string>()
  let timer: NodeJS.Timeout | undefined
  const flush = (): void => {
    const paths = [...changed]
    changed.clear()
    timer = undefined
    try {
      listener.onChange(paths)
    } catch (error) {
      listener.onError(error)
    }
  }
  // `atomic` would hold every removal back for 100 ms.
  const watcher = watch(folders, { ...options, ignoreInitial: true, atomic: false, ignorePermissionErrors: true })
  watcher.on('error', (error) => listener.onError(error))
  const note = (path: string): void => {
    changed.add(path)
    timer ??= setTimeout(flush, SETTLE_MS)
  }
  watcher.on('all', (_event, path) => note(path))
  // chokidar drops a second change to a file within 50 ms; the system's own event still comes.
  watcher.on('raw', (_event, name, details) => {
    const { watchedPath } = details as { watchedPath?: string }
    const path = watchedPath === undefined ? undefined : resolve(watchedPath, name ?? '')
    if (path && folders.some((folder) => isInside(folder, path)) && !options.ignored?.(path)) note(path)
  })
  return {
    ready: folders.length ? new Promise((done) => watcher.once('ready', () => done())) : Promise.resolve(),
    close: () => {
      clearTimeout(timer)
      return watcher.close()
    },
  }
}
