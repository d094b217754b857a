import { MAX_INJECTED_SKILLS } from '../../base/limits.ts'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { findBlob, storeBlob } from '../../store/blobs.ts'
import type { Desk } from '../../store/desk.ts'
import type { ChangeSet } from '../../store/journal/change-set.ts'
import type { SkillChange } from '../../store/journal/entry.ts'
import { transact } from '../../store/journal/transaction.ts'
import { isInside, realPathOf } from '../../store/paths.ts'
import { writeState } from '../../store/state-file.ts'
import { causeOf } from '../../text/front-matter/finding.ts'
import { isSkillName, requireSkillName } from '../../text/front-matter/skill-name.ts'
import { rootOfSkill } from '../skills/locate.ts'
import { noteProject, projectKeyOf } from '../skills/projects.ts'
import { readSkillFile, requireSkill } from '../skills/skill.ts'
import {
  type InjectionMode,
  isChosenFile,
  projectKeyOfChoice,
  readSelection,
  readSelectionAt,
  type SelectedSkill,
  type Selection,
  selectionPath,
  toStoredSelection,
} from './selection.ts'

export interface SelectionChange {
  /** Skills by path, or by name if only DSH's registry knows them. Choosing a project skill approves its text. */
  add?: ({ path: string } | { name: string })[]
  remove?: string[]
  /** If several projects have a skill of a name in `remove`, only the one of these working folders is removed. */
  cwds?: string[]
  mode?: InjectionMode | undefined
}

/** Applies a change to the selection as it is now, so that another window's change is never lost. */
export function changeSelection(desk: Desk, { add = [], remove = [], cwds = [], mode }: SelectionChange): Promise<Selection> {
  return transact(desk, () => {
    const current = readSelection(desk)
    const removed = readSelectionAt(desk, cwds).skills.filter(({ name }) => remove.includes(name))
    let skills = current.skills.filter(({ name, key }) => !removed.some((each) => each.name === name && each.key === key))
    for (const choice of add.map((each) => ('path' in each ? chooseFile(desk, each.path) : chooseName(each.name)))) {
      const at = skills.findIndex((other) => competes(desk, other, choice))
      skills =
        at < 0
          ? [...skills, choice]
          : skills.flatMap((other, index) => (index === at ? choice : competes(desk, other, choice) ? [] : other))
    }
    checkGrowth(current.skills.length, skills.length)
    return save(desk, { mode: mode ?? current.mode, skills })
  })
}

/** Two skills of one name can both be selected only if they belong to two different projects. */
function competes(desk: Desk, a: SelectedSkill, b: SelectedSkill): boolean {
  if (a.name !== b.name) return false
  return a.project === undefined || b.project === undefined || projectKeyOfChoice(desk, a) === projectKeyOfChoice(desk, b)
}

/** Whether the skill's file is somewhere that the agent can write to. If so, only text that the person approved is injected. */
export function needsApproval(desk: Desk, path: string): boolean {
  const homes = [desk.dshHome, desk.agentsHome, desk.bundledRoot ?? []].flat().map(realPathOf)
  return rootOfSkill(desk, path).project !== undefined || !homes.some((home) => isInside(home, realPathOf(path)))
}

/** Approves `text`, which the person saved or saw, for the selected skill at `path`. Other paths are ignored. */
export async function approveSelectedText(desk: Desk, path: string, text: string | Uint8Array): Promise<void> {
  const isHeld = (skill: SelectedSkill): boolean =>
    isChosenFile(desk, skill, path) && (skill.approved !== undefined || needsApproval(desk, skill.path!))
  if (!readSelection(desk).skills.some(isHeld)) return
  await transact(desk, () =>
    updateChoices(desk, isHeld, (skill) => (needsApproval(desk, skill.path!) ? storeBlob(desk, text) : undefined)),
  )
}

/** Keeps injecting the text that a selected skill had before the agent changed its file. Call inside `transact`. */
export function holdApprovedText(desk: Desk, path: string, hash: string): void {
  updateChoices(
    desk,
    (skill) => skill.approved === undefined && isChosenFile(desk, skill, path),
    () => hash,
  )
}

function updateChoices(
  desk: Desk,
  matches: (skill: SelectedSkill) => boolean,
  approvedOf: (skill: SelectedSkill) => string | undefined,
): void {
  const { mode, skills } = readSelection(desk)
  if (skills.some(matches))
    save(desk, { mode, skills: skills.map((skill) => (matches(skill) ? { ...skill, approved: approvedOf(skill) } : skill)) })
}

/**
 * Updates the selection for skills that move, change or retire. `successors` maps each old path to the skills that replace it.
 * A new text counts as approved if its change is among those that the person `reviewed`, or if they approved the old text.
 */
export function stageSelection(changes: ChangeSet, successors: Map<string, SkillChange[]>, reviewed: SkillChange[] = []): void {
  const { desk } = changes
  const { mode, skills } = readSelection(desk)
  const nextOf = skills.map((skill) => [...successors].find(([path]) => isChosenFile(desk, skill, path))?.[1])
  if (nextOf.every((next) => next === undefined)) return
  const follow = (skill: SelectedSkill, change: SkillChange): SelectedSkill[] => {
    const { name, before, after } = change
    // The skill may have been chosen through a link on another shelf. That choice stays while the skill does not move.
    const path = !change.from && skill.project === undefined && isChosenFile(desk, skill, change.path) ? skill.path! : change.path
    const { shelf, project } = rootOfSkill(desk, path)
    if (shelf === 'session' || after === null || !isSkillName(name)) return []
    const isApproved = reviewed.includes(change) || skill.approved === undefined || skill.approved === before
    const key = name === skill.name ? skill.key : undefined
    const approved = isApproved ? after : withName(desk, skill, name)
    if (project !== undefined) return [{ name, key, path, project, projectKey: projectKeyOf(desk, project), approved }]
    // A change that nobody approved must not go from one project into every session.
    if (!isApproved) return skill.project === undefined ? [{ name, path, approved }] : []
    return [{ name, path, ...(skill.project === undefined && needsApproval(desk, skill.path!) && { approved: after }) }]
  }
  const followed = skills.flatMap((skill, index) => nextOf[index]?.flatMap((change) => follow(skill, change)) ?? skill)
  const stored = toStoredSelection({ mode, skills: followed })
  checkGrowth(skills.length, Object.keys(stored.skills).length)
  changes.writeState(selectionPath(desk), stored, { shared: true })
}

/** The approved text of a skill that is renamed while an edit waits for approval. Only its name changes. */
function withName(desk: Desk, { name: oldName, approved }: SelectedSkill, name: string): string | undefined {
  const text = name === oldName || approved === undefined ? undefined : findBlob(desk, approved)?.toString()
  return text === undefined ? approved : storeBlob(desk, text.replace(/^name:.*/m, `name: "${name}"`))
}

/** The `successors` of skills that are each replaced by their own next version. */
export function successorsIn(changes: SkillChange[]): Map<string, SkillChange[]> {
  return new Map(changes.map((change) => [change.from?.path ?? change.path, [change]]))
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
  const approved = needsApproval(desk, path) && { approved: storeBlob(desk, readSkillFile(path)) }
  if (root.project === undefined) return { name, path, ...approved }
  noteProject(desk, root.project)
  return { name, path, project: root.project, projectKey: projectKeyOf(desk, root.project), ...approved }
}

function chooseName(name: string): SelectedSkill {
  requireSkillName(name)
  return { name }
}

function save(desk: Desk, selection: Selection): Selection {
  writeState(desk, selectionPath(desk), toStoredSelection(selection))
  return selection
}
