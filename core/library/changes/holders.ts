import { lstatSync } from 'node:fs'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import type { Desk } from '../../store/desk.ts'
import { nextEntryId } from '../../store/journal/entry.ts'
import { openDesk } from '../../store/journal/transaction.ts'
import { pathsOfSkill } from '../skills/links.ts'
import { rootOfSkill } from '../skills/locate.ts'
import type { Root } from '../skills/roots.ts'
import { findSkill, type Library, scanLibrary, scanLibrarySync } from '../skills/scan.ts'
import { type Skill, skillAt } from '../skills/skill.ts'

/** Returns the skill that has `name` in a root. */
export type FindHolder = (root: Root, name: string) => Skill | undefined

/** Scans the whole root, since any of its files may declare the name. */
export const holderOnDisk: FindHolder = (root, name) => holderIn(scanLibrarySync([root]))(root, name)

/** Looks names up in an already scanned library. Roots outside the library are scanned on demand. */
export function holderIn(library: Library): FindHolder {
  return (root, name) => {
    if (!library.roots.some(({ path }) => path === root.path)) return holderOnDisk(root, name)
    const skills = library.skills.filter((skill) => skill.name === name && skill.root.path === root.path)
    const skill = findSkill({ ...library, skills }, name)
    return skill && holdsItsName(skill) ? skill : undefined
  }
}

/**
 * Scans `roots` before the lock is taken, so that a large root blocks neither the host nor other processes. The returned function
 * scans again if another change was journaled meanwhile, or if the skill that has the name changed.
 */
export async function scanAhead(desk: Desk, roots: Root[]): Promise<FindHolder> {
  await openDesk(desk)
  const entryId = nextEntryId(desk)
  const scanned = holderIn(await scanLibrary(roots))
  return (root, name) => {
    const holder = scanned(root, name)
    const isCurrent = nextEntryId(desk) === entryId && (!holder || skillAt(holder.path, root) === holder)
    return isCurrent ? holder : holderOnDisk(root, name)
  }
}

export function checkNameIsFree(findHolder: FindHolder, root: Root, name: string): void {
  const holder = findHolder(root, name)
  if (holder) throw new Refusal('name-taken', t('There is already a skill named {0}, at {1}.', name, holder.path))
}

/** A broken skill keeps its name too, unless it may not be a skill: a link, or a flat file without a description. */
function holdsItsName({ fields, description, folder, path }: Skill): boolean {
  const isNote = folder === undefined && description === ''
  return fields !== undefined || !(isNote || lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink())
}

/** Refuses a new name that is taken in another root which links to the skill, since the skill is renamed there too. */
export function* refusalsBesideLinks(desk: Desk, findHolder: FindHolder, skill: Skill, name: string): Generator<Refusal> {
  for (const path of name === skill.name ? [] : pathsOfSkill(desk, skill.path)) {
    const holder = path === skill.path ? undefined : findHolder(rootOfSkill(desk, path), name)
    if (holder) yield new Refusal('invalid', t('There is already a skill named {0}, at {1}.', name, holder.path))
  }
}
