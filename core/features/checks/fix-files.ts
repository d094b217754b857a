import { realpathSync } from 'node:fs'
import { isEditable } from '../../library/changes/placement.ts'
import { stageVersion } from '../../library/changes/skill-files.ts'
import { Disk } from '../../library/references/disk.ts'
import { stageSelection, successorsIn } from '../../library/selection/change-selection.ts'
import { readRecord } from '../../library/skills/records.ts'
import { requireSkill } from '../../library/skills/skill.ts'
import type { Desk } from '../../store/desk.ts'
import { ChangeSet } from '../../store/journal/change-set.ts'
import { transact } from '../../store/journal/transaction.ts'
import { repairSkill } from '../../text/front-matter/repair.ts'
import { nameIn, parseSkill } from '../../text/front-matter/skill-file.ts'
import { readSkillSource } from '../../text/front-matter/skill-source.ts'
import { findSkillFiles, type PathsToCheck, uniqueByRealPath } from './find-skill-files.ts'
import type { SkillLocation } from './location.ts'
import { readOrExplain } from './read-bytes.ts'

export interface FixResult {
  fixed: string[]
  readOnly: string[]
}

/** Repairs the skills that DSH drops, in place and as one change for Undo. No file moves, and a skill that loads is not touched. */
export async function fixFiles(desk: Desk, search: PathsToCheck): Promise<FixResult> {
  const broken = uniqueByRealPath([...findSkillFiles(desk, new Disk(), search)]).filter(
    (found): found is SkillLocation => 'path' in found && repairedText(found) !== undefined,
  )
  const readOnly = new Set(broken.filter(({ path }) => !isEditable(requireSkill(desk, path))))
  const locations = new Map(
    broken.filter((location) => !readOnly.has(location)).map((location) => [realpathSync(location.path), location]),
  )
  const fixed = locations.size > 0 ? await transact(desk, () => journalRepairs(desk, [...locations.values()])) : []
  return { fixed, readOnly: [...readOnly].map(({ path }) => path) }
}

/** The repaired text, if a repair makes the skill load. Non-UTF-8 files are left alone, as rewriting would corrupt them. */
function repairedText({ path, folderName, layout }: SkillLocation): string | undefined {
  const bytes = readOrExplain(path)
  if ('code' in bytes || layout === 'wrong-name' || layout === 'too-deep') return undefined
  const { text, errors } = readSkillSource(bytes, folderName)
  if (!errors.some(({ fix }) => fix)) return undefined
  const mended = repairSkill(text, folderName)
  return parseSkill(mended).loads ? mended : undefined
}

/** Reads each file again, now that the lock is held. */
function journalRepairs(desk: Desk, locations: SkillLocation[]): string[] {
  const changes = new ChangeSet(desk)
  const repairs = locations.flatMap((location) => {
    const text = repairedText(location)
    if (text === undefined) return []
    const { path } = location
    const { id } = readRecord(desk, path)
    const name = nameIn(parseSkill(text)) ?? location.folderName ?? ''
    return stageVersion(changes, requireSkill(desk, path), { path, name, text }, id)
  })
  if (repairs.length === 0) return []
  stageSelection(changes, successorsIn(repairs))
  const names = repairs.map(({ name }) => name)
  changes.commit({ action: 'repair', subject: names.slice(0, 3).join(', ') + (names.length > 3 ? ', …' : '') })
  return repairs.map(({ path }) => path)
}
