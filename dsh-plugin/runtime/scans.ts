import type { Root } from '../../core/library/skills/roots.ts'
import { loadedSkills, scanLibrary } from '../../core/library/skills/scan.ts'
import type { Skill } from '../../core/library/skills/skill.ts'
import { folderStamp } from '../../core/store/files.ts'

/** From this many skills a scan causes a noticeable delay. DSH takes about 1 ms per skill, and Skill Desk 1/200 of that. */
export const LARGE_LIBRARY = 200

/** Caches scans of large libraries for the picker and the drafter. Entries may be stale: read a skill again before using it. */
export class Scans {
  private readonly byRoots = new Map<string, { stamp: string; skills: Skill[] }>()
  private changes = 0

  /** The skills that DSH loads from the roots, in the catalog's order, so that they can share its index. */
  async skillsIn(roots: Root[], signal?: AbortSignal): Promise<Skill[]> {
    const present = roots.filter(({ path }) => folderStamp(path) !== undefined)
    const key = present.map(({ path }) => path).join('\0')
    const stamp = [this.changes, ...present.map(({ path }) => folderStamp(path))].join()
    const known = this.byRoots.get(key)
    if (known?.stamp === stamp) return known.skills
    const skills = loadedSkills(await scanLibrary(present, signal)).sort((a, b) => (a.name < b.name ? -1 : 1))
    if (skills.length >= LARGE_LIBRARY) this.byRoots.set(key, { stamp, skills })
    return skills
  }

  /** Call when a skill may have changed. Added and removed skills are noticed without this. */
  forget(): void {
    this.changes++
    this.byRoots.clear()
  }
}
