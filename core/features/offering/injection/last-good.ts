import * as z from 'zod/mini'
import type { SelectedSkill } from '../../../library/selection/selection.ts'
import { type Desk, statePath } from '../../../store/desk.ts'
import { listFolder, PRIVATE_FILE, readIfPresent, removeFile, writeAtomically } from '../../../store/files.ts'
import { decodeState, encodeState } from '../../../store/state-file.ts'

const Kept = z.strictObject({ path: z.optional(z.string()), content: z.string() })
type Kept = z.infer<typeof Kept>

/** The last text that each selected skill loaded with. It is also kept on disk, because every headless run is a new process. */
export class LastGood {
  private readonly desk: Desk
  private readonly kept = new Map<string, Kept>()

  constructor(desk: Desk) {
    this.desk = desk
  }

  read({ name, path }: SelectedSkill): string | undefined {
    const kept = this.stored(name) ?? this.kept.get(name)
    return kept?.path === path ? kept?.content : undefined
  }

  keep({ name, path }: SelectedSkill, content: string): void {
    const known = this.kept.get(name) ?? this.stored(name)
    this.kept.set(name, { path, content })
    if (known?.content === content && known.path === path) return
    tryCache(() =>
      writeAtomically(this.fileOf(name), encodeState(this.desk, { path, content }), { mode: PRIVATE_FILE, durable: false }),
    )
  }

  forgetAllBut(names: string[]): void {
    for (const name of this.kept.keys()) if (!names.includes(name)) this.kept.delete(name)
    tryCache(() => {
      const others = listFolder(statePath(this.desk, 'cache', 'injection')).filter(
        (file) => !names.some((name) => file === `${name}.json`),
      )
      for (const file of others) removeFile(statePath(this.desk, 'cache', 'injection', file))
    })
  }

  private stored(name: string): Kept | undefined {
    return tryCache(() => decodeState(this.desk, readIfPresent(this.fileOf(name))?.toString() ?? '', Kept, name))
  }

  private fileOf(name: string): string {
    return statePath(this.desk, 'cache', 'injection', `${name}.json`)
  }
}

function tryCache<T>(work: () => T): T | undefined {
  try {
    return work()
  } catch {
    return undefined // A full or read-only disk must not stop the injection. The copy in memory is used.
  }
}
