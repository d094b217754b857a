import { MAX_INJECTED_SKILLS } from '../../base/limits.ts'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { storeBlob } from '../../store/blobs.ts'
import type { Desk } from '../../store/desk.ts'
import type { ChangeSet } from '../../store/journal/change-set.ts'
import type { SkillChange } from '../../store/journal/entry.ts'
import { transact } from '../../store/journal/transaction.ts'
import { writeState } from '../../store/state-file.ts'
import { causeOf } from '../../text/front-matter/finding.ts'
import { isSkillName, requireSkillName } from '../../text/front-matter/skill-name.ts'
import { rootOfSkill } from '../skills/locate.ts'
import { readSkillFile, requireSkill } from '../skills/skill.ts'
import {
  type InjectionMode,
  readSelection,
  type SelectedSkill,
  type Selection,
  selectionPath,
  toStoredSelection,
} from './selection.ts'

export interface SelectionChange {
  /** Skills by path, or by name if only DSH's registry knows them. Choosing a project skill approves its text. */
  add?: ({ path: string } | { name: string })[]
  remove?: string[]
  mode?: InjectionMode | undefined
}

/** Applies a change to the selection as it is now, so that another window's change is never lost. */
export function changeSelection(desk: Desk, { add = [], remove = [], mode }: SelectionChange): Promise<Selection> {
  return transact(desk, () => {
    const current = readSelection(desk)
    const skills = new Map(current.skills.filter(({ name }) => !remove.includes(name)).map((skill) => [skill.name, skill]))
    for (const choice of add.map((each) => ('path' in each ? chooseFile(desk, each.path) : chooseName(each.name))))
      skills.set(choice.name, choice)
    checkGrowth(current.skills.length, skills.size)
    return save(desk, { mode: mode ?? current.mode, skills: [...skills.values()] })
  })
}

/** Approves `text`, which the person saved or saw, for the selected project skill at `path`. Other paths are ignored. */
export async function approveSelectedText(desk: Desk, path: string, text: string | Uint8Array): Promise<void> {
  const needsApproval = (skill: SelectedSkill): boolean => skill.path === path && skill.project !== undefined
  if (!readSelection(desk).skills.some(needsApproval)) return
  await transact(desk, () => {
    const { mode, skills } = readSelection(desk)
    save(desk, {
      mode,
      skills: skills.map((skill) => (needsApproval(skill) ? { ...skill, approved: storeBlob(desk, text) } : skill)),
    })
  })
}

/**
 * Updates the selection for skills that move, change or retire. `successors` maps each old path to the skills that replace it. A
 * project skill's new text counts as approved if the person has `reviewed` it, or had approved the text it was made from.
 */
export function stageSelection(changes: ChangeSet, successors: Map<string, SkillChange[]>, { reviewed = false } = {}): void {
  const { desk } = changes
  const { mode, skills } = readSelection(desk)
  if (!skills.some(({ path }) => path !== undefined && successors.has(path))) return
  const followed = skills.flatMap((skill): SelectedSkill[] => {
    const next = skill.path === undefined ? undefined : successors.get(skill.path)
    return (
      next?.flatMap(({ name, path, before, after }) => {
        const { shelf, project } = rootOfSkill(desk, path)
        if (shelf === 'session' || after === null || !isSkillName(name)) return []
        const isApproved = reviewed || skill.approved === undefined || skill.approved === before
        // Outside a project the file itself is injected, so a skill with an unapproved change is deselected.
        if (project === undefined) return isApproved ? { name, path } : []
        return { name, path, project, approved: isApproved ? after : skill.approved }
      }) ?? [skill]
    )
  })
  const stored = toStoredSelection({ mode, skills: followed })
  checkGrowth(skills.length, Object.keys(stored.skills).length)
  changes.writeState(selectionPath(desk), stored, { shared: true })
}

function checkGrowth(before: number, after: number): void {
  if (after > Math.max(MAX_INJECTED_SKILLS, before)) {
    throw new Refusal('limit', t('At most {0} skills can be injected. Remove one first.', MAX_INJECTED_SKILLS))
  }
}

function chooseFile(desk: Desk, path: string): SelectedSkill {
  const { name, root, error } = requireSkill(desk, path)
  if (error) throw new Refusal('invalid', t('DSH does not load {0}: {1}', name, causeOf(error.message)))
  if (root.shelf === 'session') {
    throw new Refusal('invalid', t('{0} is private to one session. Move it to the project or user shelf to inject it.', name))
  }
  return root.project === undefined
    ? { name, path }
    : { name, path, project: root.project, approved: storeBlob(desk, readSkillFile(path)) }
}

function chooseName(name: string): SelectedSkill {
  requireSkillName(name)
  return { name }
}

function save(desk: Desk, selection: Selection): Selection {
  writeState(desk, selectionPath(desk), toStoredSelection(selection))
  return selection
}
