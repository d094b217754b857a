import { realpathSync, statSync } from 'node:fs'
import { repairSkill } from '../format/repair.ts'
import { nameIn, parseSkill } from '../format/skill-file.ts'
import { readSkillSource } from '../format/skill-source.ts'
import { ChangeSet } from '../journal/change-set.ts'
import { transact } from '../journal/transaction.ts'
import { readRecord } from '../library/records.ts'
import { requireSkill } from '../library/skill.ts'
import { stageSelection } from '../selection/change-selection.ts'
import { isEditable } from '../shelves/placement.ts'
import { captureText, stageText } from '../shelves/skill-files.ts'
import type { Desk } from '../state/desk.ts'
import { writeAtomically } from '../state/files.ts'
import { findSkillFiles, type Search } from './find-skill-files.ts'
import type { Place } from './place.ts'
import { readOrExplain } from './read-bytes.ts'
import { Disk } from './resources/disk.ts'

export interface FixResult {
  fixed: string[]
  readOnly: string[]
  /** Whether any was in a root, which makes the change one for Undo. */
  isJournaled: boolean
}

/** Repairs the skills that DSH drops, in place. No file moves, and a skill that loads is not touched. */
export async function fixFiles(desk: Desk, search: Search): Promise<FixResult> {
  const broken = [...findSkillFiles(desk, new Disk(), search)].filter(
    (found): found is Place => 'path' in found && repaired(found) !== undefined,
  )
  const result: FixResult = { fixed: [], readOnly: [], isJournaled: false }
  const inRoots = new Map<string, Place>()
  for (const place of broken) {
    if (!isEditable(requireSkill(desk, place.path))) result.readOnly.push(place.path)
    else if (place.root) inRoots.set(realpathSync(place.path), place)
    else if (writeRepair(place)) result.fixed.push(place.path)
  }
  const journaled = inRoots.size > 0 ? await transact(desk, () => journalRepairs(desk, [...inRoots.values()])) : []
  return { ...result, fixed: [...result.fixed, ...journaled], isJournaled: journaled.length > 0 }
}

/** Undefined where there is nothing to repair. Bytes that are not UTF-8 would not survive being written back. */
function repaired({ path, folderName }: Place): string | undefined {
  const bytes = readOrExplain(path)
  if ('code' in bytes) return undefined
  const { text, errors } = readSkillSource(bytes, folderName)
  const mended = errors.some(({ fix }) => fix) ? repairSkill(text, folderName) : text
  return mended === text ? undefined : mended
}

function writeRepair(place: Place): boolean {
  const text = repaired(place)
  if (text !== undefined) writeAtomically(realpathSync(place.path), text, { mode: statSync(place.path).mode & 0o777 })
  return text !== undefined
}

/** Reads each file again, now that the lock is held. */
function journalRepairs(desk: Desk, places: Place[]): string[] {
  const changes = new ChangeSet(desk)
  const repairs = places.flatMap((place) => {
    const text = repaired(place)
    if (text === undefined) return []
    const { path } = place
    const { id } = readRecord(desk, path)
    const name = nameIn(parseSkill(text)) ?? place.folderName ?? ''
    return changes.noteSkill({ id, name, path, before: captureText(changes, path), after: stageText(changes, path, text, id) })
  })
  if (repairs.length === 0) return []
  stageSelection(changes, new Map(repairs.map((repair) => [repair.path, [repair]])))
  const names = repairs.map(({ name }) => name)
  changes.commit({ action: 'repair', subject: names.slice(0, 3).join(', ') + (names.length > 3 ? ', …' : '') })
  return repairs.map(({ path }) => path)
}
