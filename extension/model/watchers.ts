import { isDeepStrictEqual } from 'node:util'
import { PATCH_FILE } from '../../core/features/setup/index.ts'
import { watchRoots } from '../../core/library/skills/watch-roots.ts'
import type { Desk, StateArea } from '../../core/store/desk.ts'
import { watchEntries, type Watcher, watchState } from '../../core/store/watch.ts'
import { SOURCES } from './fields.ts'

const AREAS = [...new Set<StateArea>(['activity', 'plugin', ...Object.values(SOURCES).flatMap(({ areas }) => areas)])]
/** Watching the roots is delayed, because setting up a watcher on every skill would delay drawing the tree. */
const DRAW_FIRST_MS = 300

export interface WatchHandlers {
  onState: (areas: StateArea[]) => void
  /** If `changed` is absent, any path may have changed. */
  onRoots: (changed?: string[]) => void
  onError: (error: unknown) => void
}

/** Watches the state folder and the roots. Each watcher fires once when ready, to cover changes made while it started. */
export class Watchers {
  private readonly handlers: WatchHandlers
  private state: Watcher | undefined
  private connection: Watcher | undefined
  private roots: Watcher | undefined
  private rootsTimer: NodeJS.Timeout | undefined
  private rootPaths: string[] = []

  constructor(handlers: WatchHandlers) {
    this.handlers = handlers
  }

  watchState(desk: Desk): void {
    const { onState, onError } = this.handlers
    void this.state?.close()
    this.state = watchState(desk, AREAS, { onChange: onState, onError })
    void this.state.ready.then(() => onState(AREAS))
    void this.connection?.close()
    const listener = { onChange: () => onState(['plugin']), onError }
    this.connection = watchEntries(desk.dshHome, [PATCH_FILE, 'node_modules'], { depth: 0, above: 1 }, listener)
  }

  watchRoots(paths: string[]): void {
    if (isDeepStrictEqual(paths, this.rootPaths)) return
    const { onRoots, onError } = this.handlers
    this.rootPaths = paths
    clearTimeout(this.rootsTimer)
    this.rootsTimer = setTimeout(() => {
      void this.roots?.close()
      this.roots = watchRoots(paths, { onChange: onRoots, onError })
      void this.roots.ready.then(() => onRoots())
    }, DRAW_FIRST_MS)
  }

  close(): void {
    clearTimeout(this.rootsTimer)
    for (const watcher of [this.state, this.connection, this.roots]) void watcher?.close()
  }
}
