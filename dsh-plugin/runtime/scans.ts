import type { Root } from '../../core/library/skills/roots.ts'
import { loadedSkills, scanLibrary } from '../../core/library/skills/scan.ts'
import type { Skill } from '../../core/library/skills/skill.ts'
import { folderStamp } from '../../core/store/files.ts'

/** From this many skills, a scan is felt: DSH's takes about a millisecond a skill, and ours a two-hundredth of that. */
export const LARGE_LIBRARY = 200

/** Spares the picker and the drafter a look at every file of a large library at every turn. Read a skill anew before using it. */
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

  /** Call when a skill may have changed. One that comes or goes is noticed anyway. */
  forget(): void {
    this.changes++
    this.byRoots.clear()
  }
}
