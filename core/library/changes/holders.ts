import { lstatSync } from 'node:fs'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import type { Desk } from '../../store/desk.ts'
import { nextEntryId } from '../../store/journal/entry.ts'
import { openDesk } from '../../store/journal/transaction.ts'
import type { Root } from '../skills/roots.ts'
import { findSkill, type Library, scanLibrary, scanLibrarySync } from '../skills/scan.ts'
import { type Skill, skillAt } from '../skills/skill.ts'

/** Gives the skill that has `name` in a root. */
export type FindHolder = (root: Root, name: string) => Skill | undefined

/** Scans the whole root, since any of its files may declare the name. */
export const holderOnDisk: FindHolder = (root, name) => holderIn(scanLibrarySync([root]))(root, name)

/** Answers from a library that is already scanned, for the roots that it has. */
export function holderIn(library: Library): FindHolder {
  return (root, name) => {
    if (!library.roots.some(({ path }) => path === root.path)) return holderOnDisk(root, name)
    const skills = library.skills.filter((skill) => skill.name === name && skill.root.path === root.path)
    const skill = findSkill({ ...library, skills }, name)
    return skill && holdsItsName(skill) ? skill : undefined
  }
}

/**
 * Scans `roots` for a change that is about to take the lock, so that a large root blocks neither the host nor other processes.
 * The answers come from the disk again if another change has got in between, or if the holder is no longer as it was scanned.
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

/** A broken skill does, unless it may be no skill at all: a link could lead to any file, and a flat file without a description could be a note. */
function holdsItsName({ fields, description, folder, path }: Skill): boolean {
  const isNote = folder === undefined && description === ''
  return fields !== undefined || !(isNote || lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink())
}
