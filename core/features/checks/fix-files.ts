import { realpathSync } from 'node:fs'
import { isEditable } from '../../library/changes/placement.ts'
import { captureText, stageText } from '../../library/changes/skill-files.ts'
import { stageSelection } from '../../library/selection/change-selection.ts'
import { readRecord } from '../../library/skills/records.ts'
import { requireSkill } from '../../library/skills/skill.ts'
import type { Desk } from '../../store/desk.ts'
import { ChangeSet } from '../../store/journal/change-set.ts'
import { transact } from '../../store/journal/transaction.ts'
import { repairSkill } from '../../text/front-matter/repair.ts'
import { nameIn, parseSkill } from '../../text/front-matter/skill-file.ts'
import { readSkillSource } from '../../text/front-matter/skill-source.ts'
import { findSkillFiles, type PathsToCheck, withoutDoubles } from './find-skill-files.ts'
import type { SkillLocation } from './place.ts'
import { readOrExplain } from './read-bytes.ts'
import { Disk } from './resources/disk.ts'

export interface FixResult {
  fixed: string[]
  readOnly: string[]
}

/** Repairs the skills that DSH drops, in place and as one change for Undo. No file moves, and a skill that loads is not touched. */
export async function fixFiles(desk: Desk, search: PathsToCheck): Promise<FixResult> {
  const broken = withoutDoubles([...findSkillFiles(desk, new Disk(), search)]).filter(
    (found): found is SkillLocation => 'path' in found && repaired(found) !== undefined,
  )
  const readOnly = new Set(broken.filter(({ path }) => !isEditable(requireSkill(desk, path))))
  const places = new Map(broken.filter((place) => !readOnly.has(place)).map((place) => [realpathSync(place.path), place]))
  const fixed = places.size > 0 ? await transact(desk, () => journalRepairs(desk, [...places.values()])) : []
  return { fixed, readOnly: [...readOnly].map(({ path }) => path) }
}

/** Undefined where there is nothing to repair, or DSH would still drop it. Bytes that are not UTF-8 would not survive being written back. */
function repaired({ path, folderName, layout }: SkillLocation): string | undefined {
  const bytes = readOrExplain(path)
  if ('code' in bytes || layout === 'wrong-name' || layout === 'too-deep') return undefined
  const { text, errors } = readSkillSource(bytes, folderName)
  if (!errors.some(({ fix }) => fix)) return undefined
  const mended = repairSkill(text, folderName)
  return parseSkill(mended).loads ? mended : undefined
}

/** Reads each file again, now that the lock is held. */
function journalRepairs(desk: Desk, places: SkillLocation[]): string[] {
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
