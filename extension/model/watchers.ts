import { isDeepStrictEqual } from 'node:util'
import { watchRoots } from '../../core/library/watch-roots.ts'
import type { Desk, StateArea } from '../../core/state/desk.ts'
import { type Watcher, watchState } from '../../core/state/watch.ts'
import { SOURCES } from './parts.ts'

const AREAS = [...new Set<StateArea>(['activity', 'plugin', ...Object.values(SOURCES).flatMap(({ areas }) => areas)])]

export interface WatchHandlers {
  onState: (areas: StateArea[]) => void
  onRoots: () => void
  onError: (error: unknown) => void
}

/** Keeps one watcher on the state folder and one on the roots. Each reports once when ready, for what it may have missed. */
export class Watchers {
  private readonly handlers: WatchHandlers
  private state: Watcher | undefined
  private roots: Watcher | undefined
  private rootPaths: string[] = []

  constructor(handlers: WatchHandlers) {
    this.handlers = handlers
  }

  watchState(desk: Desk): void {
    const { onState, onError } = this.handlers
    void this.state?.close()
    this.state = watchState(desk, AREAS, { onChange: onState, onError })
    void this.state.ready.then(() => onState(AREAS))
  }

  watchRoots(paths: string[]): void {
    if (isDeepStrictEqual(paths, this.rootPaths)) return
    const { onRoots, onError } = this.handlers
    void this.roots?.close()
    this.rootPaths = paths
    this.roots = watchRoots(paths, { onChange: onRoots, onError })
    void this.roots.ready.then(onRoots)
  }

  close(): void {
    void this.state?.close()
    void this.roots?.close()
  }
}
