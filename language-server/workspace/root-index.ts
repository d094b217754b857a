import { byName } from '../../core/features/checks/index.ts'
import type { Root } from '../../core/library/skills/roots.ts'
import { type RootFault, scanLibrary } from '../../core/library/skills/scan.ts'
import type { Skill } from '../../core/library/skills/skill.ts'
import { watchRoots } from '../../core/library/skills/watch-roots.ts'
import type { WatchListener } from '../../core/store/watch.ts'

/** The skills that DSH loads from one root, by name. It updates in the background, so a keystroke never causes a scan. */
export class RootIndex {
  byName = new Map<string, Skill[]>()
  faults: RootFault[] = []
  isReady = false
  /** Settles once the root has been read. */
  readonly ready: Promise<void>
  readonly #root: Root
  readonly #listener: WatchListener<string>
  readonly #changed = new Set<string>()
  #scanning: Promise<void> = Promise.resolve()
  #isQueued = false

  /** `listener.onChange` is called after each scan, with the changed paths that caused it. */
  constructor(root: Root, listener: WatchListener<string>) {
    this.#root = root
    this.#listener = listener
    this.ready = this.#rescan([])
    void this.ready.then(async () => {
      const watcher = watchRoots([root.path], { ...listener, onChange: (paths) => void this.#rescan(paths) })
      await watcher.ready
      await this.#rescan([])
    })
  }

  #rescan(paths: string[]): Promise<void> {
    for (const path of paths) this.#changed.add(path)
    if (this.#isQueued) return this.#scanning
    this.#isQueued = true
    return (this.#scanning = this.#scanning.then(() => this.#scan()).catch((error: unknown) => this.#listener.onError(error)))
  }

  async #scan(): Promise<void> {
    this.#isQueued = false
    const changed = [...this.#changed]
    this.#changed.clear()
    const { skills, faults } = await scanLibrary([this.#root])
    this.faults = faults
    this.isReady = true
    this.byName = byName(skills.filter(({ fields }) => fields))
    this.#listener.onChange(changed)
  }
}
