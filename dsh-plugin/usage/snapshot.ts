import { join } from 'node:path'
import { rootOfSkill, skillFileIn } from '../../core/library/skills/locate.ts'
import type { Root } from '../../core/library/skills/roots.ts'
import { readSkillFile, type Skill, skillAt } from '../../core/library/skills/skill.ts'
import type { Desk } from '../../core/store/desk.ts'
import { folderStamp, listFolder } from '../../core/store/files.ts'
import { LARGE_LIBRARY } from '../runtime/scans.ts'

export interface Change {
  path: string
  /** Absent for a new skill. */
  before: Buffer | undefined
  after: Buffer
}

/** `skillAt` gives the same object while a file is unchanged, so each version is read once. */
const texts = new WeakMap<Skill, Buffer>()
const listings = new Map<string, { stamp: bigint | undefined; entries: Set<string> }>()

/** The skills that a tool call may change, as they are before it. */
export class Snapshot {
  readonly takenAt = Date.now()
  private readonly desk: Desk
  private readonly files = new Map<string, { root: Root; text: Buffer | undefined }>()
  private readonly roots: { root: Root; entries: Set<string>; isWatched: (entry: string) => boolean }[] = []

  constructor(desk: Desk) {
    this.desk = desk
  }

  get hasRoots(): boolean {
    return this.roots.length > 0
  }

  /**
   * Watches every skill in a project root, and in any other writable root that is not large. In a large writable root it watches
   * new skills. Otherwise it watches only the entries named in `words`, because any other change is the user's own.
   */
  addRoot(root: Root, words: Set<string>, isWritable: () => boolean): void {
    const entries = entriesOf(root)
    const isWhole = root.shelf === 'project' || (entries.size > 0 && entries.size < LARGE_LIBRARY && isWritable())
    const watched = isWhole ? [...entries] : [...words].filter((word) => entries.has(word))
    for (const path of watched.flatMap((entry) => filesOf(root, entry))) this.addFile(path, root)
    this.roots.push({ root, entries, isWatched: (entry) => isWhole || words.has(entry) || isWritable() })
  }

  addFile(path: string, root = rootOfSkill(this.desk, path)): void {
    const text = textAt(path, root)
    if (text !== 'unreadable' && !this.files.has(path)) this.files.set(path, { root, text })
  }

  /** The skills written since the snapshot. Removed skills are left out, because they have nothing to review. */
  changes(): Change[] {
    const files = new Map(this.files)
    for (const { root, entries, isWatched } of this.roots) {
      const now = entriesOf(root)
      const added = now === entries ? [] : [...now].filter((entry) => !entries.has(entry) && isWatched(entry))
      for (const path of added.flatMap((entry) => filesOf(root, entry))) files.set(path, { root, text: undefined })
    }
    return [...files].flatMap(([path, { root, text: before }]) => {
      const after = textAt(path, root)
      return after instanceof Buffer && after !== before && !before?.equals(after) ? { path, before, after } : []
    })
  }
}

function entriesOf({ path }: Root): Set<string> {
  const stamp = folderStamp(path)
  const known = listings.get(path)
  if (known && known.stamp === stamp) return known.entries
  const entries = new Set(listFolder(path))
  listings.set(path, { stamp, entries })
  return entries
}

function filesOf(root: Root, entry: string): string[] {
  const path = join(root.path, entry)
  return entry.endsWith('.md') ? [path, skillFileIn(path)] : [skillFileIn(path)]
}

function textAt(path: string, root: Root): Buffer | 'unreadable' | undefined {
  try {
    const skill = skillAt(path, root)
    if (skill && !texts.has(skill)) texts.set(skill, readSkillFile(path))
    return skill && texts.get(skill)
  } catch {
    return 'unreadable' // A looping link or a file past the limit must not hide the other changes.
  }
}
