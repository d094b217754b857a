import { accessSync, constants } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import { watch } from 'chokidar'
import type { Desk, StateArea } from './desk.ts'
import { isInside } from './paths.ts'

const SETTLE_MS = 8

export interface Watcher {
  /** After this resolves, no change is missed. Read the watched files again at that point. */
  ready: Promise<void>
  close(): Promise<void>
}

export interface WatchListener<Change> {
  /** Receives a burst of changes together. An error thrown here goes to `onError`. */
  onChange(changed: Change[]): void
  onError(error: unknown): void
}

/** Gathers changed paths for a moment, then hands them to the listener together. */
export function inBursts(listener: WatchListener<string>): { note(path: string): void; stop(): void } {
  const changed = new Set<string>()
  let timer: NodeJS.Timeout | undefined
  let stopped = false
  const flush = (): void => {
    const paths = [...changed]
    changed.clear()
    timer = undefined
    try {
      if (!stopped) listener.onChange(paths)
    } catch (error) {
      listener.onError(error)
    }
  }
  return {
    note(path) {
      changed.add(path)
      timer ??= setTimeout(flush, SETTLE_MS)
    },
    stop: () => void (stopped = true),
  }
}

/** Watches parts of the state folder, and says which of them changed. */
export function watchState(desk: Desk, areas: StateArea[], listener: WatchListener<StateArea>): Watcher {
  const areaOf = (path: string): string | undefined => relative(desk.stateDir, path).split(sep)[0]
  return watchEntries(
    desk.stateDir,
    areas,
    { depth: 3, above: 2 },
    {
      onChange: (paths) =>
        listener.onChange(areas.filter((area) => paths.some((path) => areaOf(path) === area || isInside(path, desk.stateDir)))),
      onError: (error) => listener.onError(error),
    },
  )
}

interface WatchDepth {
  /** How many folder levels are watched: 0 for an entry's direct children, -1 for the entry alone. */
  depth: number
  /** How many levels above `parent` the watch starts, so that it outlives the deletion of a home or of a project's `.dsh`. */
  above: number
}

/** Watches the named entries of `parent`. They and `parent` may not exist yet, or may be deleted and made again. */
export function watchEntries(
  parent: string,
  names: string[],
  { depth, above }: WatchDepth,
  listener: WatchListener<string>,
): Watcher {
  const wanted = names.map((name) => join(parent, name))
  const bursts = inBursts(listener)
  const anchor = anchorOf(parent, above)
  const watcher = watch(anchor, {
    // chokidar counts from the anchor.
    depth: relative(anchor, parent).split(sep).filter(Boolean).length + 1 + depth,
    ignored: (path) => !isInside(path, parent) && !wanted.some((entry) => isInside(entry, path)),
    backend: 'native',
    ignoreInitial: true,
    ignorePermissionErrors: true,
    // With `atomic`, chokidar delays every removal by 100 ms.
    atomic: false,
  })
  watcher.on('error', (error) => listener.onError(error))
  watcher.on('all', (_event, path) => bursts.note(path))
  // chokidar reports nothing for a file that is created and deleted between two scans, but a listener may have read it.
  watcher.on('raw', (_event, name, details) => {
    const path = join((details as { watchedPath?: string }).watchedPath ?? '', name ?? '')
    if (depth >= 0 && wanted.some((entry) => isInside(entry, path))) bursts.note(path)
  })
  return {
    ready: new Promise((done) => watcher.once('ready', () => done())),
    close: () => {
      bursts.stop()
      return watcher.close()
    },
  }
}

/** The highest listable folder at most `levels` above `path`. If none of them exists, the nearest listable ancestor. */
function anchorOf(path: string, levels: number): string {
  let anchor: string | undefined
  for (let folder = path, level = 0; level <= levels || anchor === undefined; folder = dirname(folder), level++) {
    if (canList(folder) || folder === dirname(folder)) anchor = folder
    else if (anchor !== undefined) break
  }
  return anchor
}

function canList(folder: string): boolean {
  try {
    accessSync(folder, constants.R_OK)
    return true
  } catch {
    return false // Missing or forbidden.
  }
}
