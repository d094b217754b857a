import { type FSWatcher, lstatSync, realpathSync, statSync, watch } from 'node:fs'
import { basename, dirname, isAbsolute, join, sep } from 'node:path'
import { errnoOf } from '../../base/refusal.ts'
import { collectInSlices } from '../../base/slices.ts'
import { listFolder } from '../../store/files.ts'
import { inBursts, watchEntries, type Watcher, type WatchListener } from '../../store/watch.ts'
import { skillFileIn } from './locate.ts'

/** An entry that is missing, loops or is not readable cannot be watched. The library scan reports it. */
const UNWATCHABLE = ['ENOENT', 'ENOTDIR', 'ELOOP', 'EACCES', 'EPERM']
/** These systems watch a whole tree with one handle. Windows would also refuse to rename or remove a folder above a watched one. */
const WATCHES_TREES = process.platform === 'win32' || process.platform === 'darwin'

/**
 * Reports changed paths in roots, down to the files beside each SKILL.md. The roots need not exist: chokidar sees them appear and
 * disappear. Inside a root we use `fs.watch`, which takes a twentieth of chokidar's time at 10,000 skills.
 */
export function watchRoots(roots: string[], listener: WatchListener<string>): Watcher {
  const bursts = inBursts(listener)
  const closing = new AbortController()
  const watchers = new Map<string, FSWatcher[]>()

  function unwatch(path: string): void {
    for (const watcher of watchers.get(path) ?? []) watcher.close()
    watchers.delete(path)
  }

  function attempt(work: () => void): void {
    try {
      work()
    } catch (error) {
      if (!UNWATCHABLE.includes(errnoOf(error) ?? '')) listener.onError(error)
    }
  }

  function add(owner: string, folder: string, onEvent: (name: string) => void, recursive = false): void {
    const watcher = watch(folder, { recursive }, (_event, name) => onEvent(name ?? '')).on('error', () => onEvent(''))
    watchers.set(owner, [...(watchers.get(owner) ?? []), watcher])
  }

  function watchEntry(path: string): void {
    unwatch(path)
    attempt(() => {
      const own = lstatSync(path)
      const isFlat = !(own.isSymbolicLink() ? statSync(path) : own).isDirectory()
      if (!isFlat && (own.isSymbolicLink() || !WATCHES_TREES)) add(path, path, (name) => bursts.note(join(path, name)))
      const file = isFlat ? path : skillFileIn(path)
      if (!lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) return
      const target = realpathSync(file)
      add(path, dirname(target), (name) => void (name === basename(target) && bursts.note(file)))
    })
  }

  function onRootEvent(root: string, name: string): void {
    // The deletion of the watched folder is reported under the folder's name, or on Windows under its path.
    if (name === '' || name === basename(root) || isAbsolute(name)) return void rewatch(root)
    const [entry = '', ...below] = name.split(sep)
    if (below.length > 1) return
    watchEntry(join(root, entry))
    bursts.note(join(root, name))
    if (below.length === 0) bursts.note(skillFileIn(join(root, name)))
  }

  function* watchRoot(root: string): Generator<void> {
    if (closing.signal.aborted) return
    for (const path of watchers.keys()) if (path === root || dirname(path) === root) unwatch(path)
    let names: string[] = []
    attempt(() => {
      add(root, root, (name) => onRootEvent(root, name), WATCHES_TREES)
      names = listFolder(root)
    })
    for (const name of names) yield watchEntry(join(root, name))
  }

  async function rewatch(root: string): Promise<void> {
    // The only rejection is the abort on closing.
    await collectInSlices(watchRoot(root), closing.signal).then(
      () => bursts.note(root),
      () => undefined,
    )
  }

  const outer = roots.map((root) =>
    watchEntries(
      dirname(root),
      [basename(root)],
      { depth: -1, above: 1 },
      {
        onChange: () => void rewatch(root),
        onError: (error) => listener.onError(error),
      },
    ),
  )
  return {
    ready: Promise.all(outer.map(({ ready }) => ready)).then(async () => {
      for (const root of roots) await collectInSlices(watchRoot(root), closing.signal).catch(() => undefined)
    }),
    async close() {
      closing.abort()
      bursts.stop()
      for (const path of watchers.keys()) unwatch(path)
      await Promise.all(outer.map((watcher) => watcher.close()))
    },
  }
}
