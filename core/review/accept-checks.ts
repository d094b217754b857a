import { join } from 'node:path'
import { readRecord } from '../library/records.ts'
import { checkSkillSize } from '../library/skill.ts'
import { CLIENT_CODE_FILE, type CodeHashes, HOST_CODE_FILE, isSameCode } from '../library/skill-code.ts'
import { t } from '../messages.ts'
import { Refusal } from '../refusal.ts'
import type { FindHolder } from '../shelves/holders.ts'
import { isEditable } from '../shelves/placement.ts'
import type { Desk } from '../state/desk.ts'
import { isInside } from '../state/paths.ts'
import { retiresSources } from './candidate.ts'
import type { AcceptPlan, PlannedSkill, PlanOptions } from './plan.ts'
import { readShown, seeCandidate, seeFile, type SeenFile, type Shown } from './shown.ts'

export interface AcceptOptions extends Omit<PlanOptions, 'findHolder'> {
  /** Approves the candidate's code: exactly these hashes, or with `true` whatever it holds. Without it, code is refused. */
  approveCode?: CodeHashes[] | true | undefined
  /** Refuses a merge, or the replacing of a namesake, that the person has not seen, so that the editor can show it first. */
  onlyIfSeen?: boolean
  /** The target's only change is what the person has just typed, so a clean merge holds nothing that they have not seen. */
  isOwnEdit?: boolean
  /** Confirms that what looks like a secret may go into a project. */
  allowSecrets?: boolean
}

/** Throws the first reason why the plan must not be carried out. */
export function checkAcceptable(desk: Desk, plan: AcceptPlan, options: AcceptOptions, findHolder: FindHolder): void {
  const shown = readShown(desk, plan.candidate.id)
  if (shown) checkUnchangedSince(desk, plan, shown, options.texts ?? {})
  for (const skill of plan.skills) {
    checkText(skill, options)
    checkPlace(desk, plan, skill, shown?.places ?? [], options)
    checkNewName(skill, findHolder)
    checkCode(skill, options)
  }
  if ((['name', 'path'] as const).some((key) => new Set(plan.skills.map((skill) => skill[key])).size < plan.skills.length)) {
    throw new Refusal('invalid', t('A candidate needs at least one skill, each with a name of its own.'))
  }
  for (const { base, skill, changed } of retiresSources(plan.candidate.kind) ? plan.sources : []) {
    if (!skill || changed)
      throw new Refusal('conflict', t('{0} has changed since this was drafted. Revise the candidate, or reject it.', base.name))
    checkNotPinned(desk, skill)
  }
}

export function checkNotPinned(desk: Desk, { name, path }: { name: string; path: string }): void {
  if (readRecord(desk, path).pinned) throw new Refusal('pinned', t('{0} is pinned, so no candidate may change it.', name))
}

function checkUnchangedSince(desk: Desk, { candidate }: AcceptPlan, shown: Shown, onScreen: Record<string, string>): void {
  const digest = (files: SeenFile[]): string =>
    files
      .filter(({ path }) => !(path in onScreen))
      .map(({ path, hash }) => `${path} ${hash}`)
      .join()
  if (digest(shown.files) !== digest(seeCandidate(desk, candidate))) {
    throw new Refusal('changed', t('{0} changed after it was shown. Read it again, then accept.', candidate.name))
  }
}

export function describeConflict({ name, text, markerLine = 0 }: PlannedSkill): string {
  return text.split('\n')[markerLine]?.startsWith('<')
    ? t('{0} was edited since this was drafted, and the two changes conflict. Resolve them in the editor.', name)
    : t('{0} has a conflict marker on line {1}. Remove it in the editor.', name, markerLine + 1)
}

function checkText(skill: PlannedSkill, { onlyIfSeen, isOwnEdit }: AcceptOptions): void {
  const { name, text, merge, error } = skill
  if (merge === 'conflict') throw new Refusal('conflict', describeConflict(skill))
  checkSkillSize(name, Buffer.byteLength(text))
  if (error !== undefined) throw new Refusal('invalid', t('DSH would not load {0}: {1}', name, error))
  if (merge === 'clean' && onlyIfSeen && !isOwnEdit)
    throw new Refusal('changed', t('{0} was edited since this was drafted. Read the merged text, then accept.', name))
}

function checkPlace(
  desk: Desk,
  plan: AcceptPlan,
  skill: PlannedSkill,
  places: SeenFile[],
  { onlyIfSeen, destination }: AcceptOptions,
): void {
  const { name, path, root, proposal, target, holder } = skill
  const isAsSeen = places.some((place) => place.path === path && place.hash === seeFile(path).hash)
  if (proposal.target && !target && !isAsSeen && !destination) {
    throw new Refusal(
      'changed',
      t('{0} was deleted or disabled since this was drafted. Read the diff; accepting then adds it anew.', name),
    )
  }
  if (target && plan.candidate.kind === 'promote') checkNotPinned(desk, target)
  if (!holder) return
  checkNotPinned(desk, holder)
  if (!isEditable(holder)) throw new Refusal('read-only', t('{0} is read-only.', holder.path))
  if (holder === target) return
  if (plan.sources.some((source) => source.skill?.path === holder.path)) {
    if (!retiresSources(plan.candidate.kind))
      throw new Refusal('invalid', t('This builds on {0}, so it needs a name of its own.', name))
  } else if (!isAsSeen && (onlyIfSeen || places.some((place) => isInside(root.path, place.path)))) {
    throw new Refusal('name-taken', t('{0} would replace the skill at {1}. Read the diff, then accept.', name, holder.path))
  }
}

/** An update in place may rename its skill, but not to a name that another one has. */
function checkNewName({ name, root, target, holder }: PlannedSkill, findHolder: FindHolder): void {
  const namesake = target && holder === target && name !== target.name ? findHolder(root, name) : undefined
  if (namesake) throw new Refusal('invalid', t('There is already a skill named {0}, at {1}.', name, namesake.path))
}

function checkCode({ name, code, resources, file }: PlannedSkill, { approveCode }: AcceptOptions): void {
  if (!code && resources.includes(CLIENT_CODE_FILE)) {
    throw new Refusal('invalid', t('{0} is missing: a browser half needs its host half.', join(file, '..', HOST_CODE_FILE)))
  }
  if (code && approveCode !== true && !approveCode?.some((approved) => isSameCode(approved, code))) {
    throw new Refusal(
      'needs-approval',
      t('{0} carries code that would run with DSH’s rights. Inspect it, then approve it.', name),
    )
  }
}
