// Decides whether Accept would refuse a candidate, and why. Accept and every view of a candidate share these checks.
import { join } from 'node:path'
import { MAX_SKILL_BYTES } from '../../base/limits.ts'
import { t } from '../../base/messages.ts'
import { Refusal, type RefusalCode } from '../../base/refusal.ts'
import { retiresSources } from '../../library/candidate.ts'
import { type FindHolder, refusalsBesideLinks } from '../../library/changes/holders.ts'
import { isEditable } from '../../library/changes/placement.ts'
import { readRecord } from '../../library/skills/records.ts'
import { CLIENT_CODE_FILE, CodeHashes, HOST_CODE_FILE, isSameCode } from '../../library/skills/skill-code.ts'
import { tooLargeRefusal } from '../../library/skills/skill.ts'
import type { Desk } from '../../store/desk.ts'
import { isInside } from '../../store/paths.ts'
import { type Clash, toolsOf } from './inherited-files.ts'
import type { AcceptPlan, PlannedSkill, PlanOptions } from './plan.ts'
import { hashCandidateFiles, hashFile, readShown, type SeenFile, type Shown } from './shown.ts'

export interface AcceptOptions extends Omit<PlanOptions, 'findHolder'> {
  /** The approved code hashes, or `true` to approve any code. Without this option, a candidate with code is refused. */
  approveCode?: CodeHashes[] | true | undefined
  /** Refuses an unseen merge or an unseen replacement of a skill with the same name, so that the editor can show it first. */
  onlyIfSeen?: boolean
  /** The person has just typed the only change to the target, so a clean merge counts as seen. */
  isOwnEdit?: boolean
  /** Confirms that what looks like a secret may go into a project. */
  allowSecrets?: boolean
  /** Working folders. If the accept renames a user skill, its mentions are also updated in their projects. */
  cwds?: string[]
}

/** Something that the person must have seen or approved before Accept goes through. */
export interface Caution {
  kind: 'merged' | 'kept' | 'target-gone' | 'replaces' | 'code'
  skill: PlannedSkill
  message: string
}

const REFUSAL_CODES: Record<Caution['kind'], RefusalCode> = {
  merged: 'changed',
  kept: 'changed',
  'target-gone': 'changed',
  replaces: 'name-taken',
  code: 'needs-approval',
}

/** Throws the first reason why the plan must not be carried out. */
export function checkAcceptable(desk: Desk, plan: AcceptPlan, options: AcceptOptions, findHolder: FindHolder): void {
  const shown = readShown(desk, plan.candidate.id)
  if (shown) checkUnchangedSince(desk, plan, shown, options.texts ?? {})
  for (const refusal of findRefusals(desk, plan, findHolder)) throw refusal
  const unconfirmed = findCautions(plan).find((caution) => !isConfirmed(caution, options, shown?.places ?? []))
  if (unconfirmed) throw new Refusal(REFUSAL_CODES[unconfirmed.kind], unconfirmed.message)
}

/** Yields the refusals that no confirmation can override. */
export function* findRefusals(desk: Desk, plan: AcceptPlan, findHolder: FindHolder): Generator<Refusal> {
  for (const skill of plan.skills) {
    yield* refusalsOfContent(skill)
    yield* refusalsOfFiles(plan, skill)
    yield* refusalsOfDestination(desk, plan, skill, findHolder)
  }
  if ((['name', 'path'] as const).some((key) => new Set(plan.skills.map((skill) => skill[key])).size < plan.skills.length))
    yield new Refusal('invalid', t('A candidate needs at least one skill, each with a name of its own.'))
  for (const { base, skill, changed } of retiresSources(plan.candidate.kind) ? plan.sources : []) {
    if (skill && !changed) yield* refusalIfPinned(desk, skill)
    else
      yield new Refusal('conflict', t('{0} has changed since this was drafted. Revise the candidate, or reject it.', base.name))
  }
}

export function findCautions({ skills, sources }: AcceptPlan): Caution[] {
  return skills.flatMap((skill) => {
    const { name, keptFiles, proposal, target, holder, code } = skill
    const replacesAnother = holder && holder !== target && !sources.some((source) => source.skill?.path === holder.path)
    const messages: Record<Caution['kind'], string | false | undefined> = {
      merged:
        hasMergedEdits(skill) &&
        !hasConflict(skill) &&
        t('{0} was edited since the version that this is based on. Read the merged text, then accept.', name),
      kept:
        keptFiles.length > 0 &&
        t('The candidate’s change cannot be merged with yours, so these files stay as you have them: {0}', keptFiles.join(', ')),
      'target-gone':
        proposal.target &&
        !target &&
        t('{0} was deleted or disabled since this was drafted, so accepting adds it again. Read the diff, then accept.', name),
      replaces:
        replacesAnother &&
        t(
          'The name {0} is taken. Accepting replaces {1}, which stays in the history. Read the diff, then accept.',
          name,
          holder.path,
        ),
      code: code && t('{0} carries code that would run with DSH’s rights. Inspect it, then approve it.', name),
    }
    return Object.entries(messages).flatMap(([kind, message]) =>
      message ? { kind: kind as Caution['kind'], skill, message } : [],
    )
  })
}

export function checkNotPinned(desk: Desk, skill: { name: string; path: string }): void {
  for (const refusal of refusalIfPinned(desk, skill)) throw refusal
}

function* refusalIfPinned(desk: Desk, { name, path }: { name: string; path: string }): Generator<Refusal> {
  if (readRecord(desk, path).pinned) yield new Refusal('pinned', t('{0} is pinned, so no candidate may change it.', name))
}

function checkUnchangedSince(desk: Desk, { candidate }: AcceptPlan, shown: Shown, onScreen: Record<string, string>): void {
  const digest = (files: SeenFile[]): string =>
    files
      .filter(({ path }) => !(path in onScreen))
      .map(({ path, hash }) => `${path} ${hash}`)
      .join()
  if (digest(shown.files) !== digest(hashCandidateFiles(desk, candidate))) {
    throw new Refusal('changed', t('{0} changed after it was shown. Read it again, then accept.', candidate.name))
  }
}

function isConfirmed({ kind, skill }: Caution, options: AcceptOptions, seenPlaces: SeenFile[]): boolean {
  const { onlyIfSeen, isOwnEdit, destination, approveCode } = options
  const isAsSeen = (): boolean => seenPlaces.some(({ path, hash }) => path === skill.path && hash === hashFile(path).hash)
  switch (kind) {
    case 'merged':
      return !onlyIfSeen || isOwnEdit === true
    case 'kept':
      return true
    case 'target-gone':
      return destination !== undefined || isAsSeen()
    case 'replaces':
      return isAsSeen() || !(onlyIfSeen || seenPlaces.some(({ path }) => isInside(skill.root.path, path)))
    case 'code':
      return approveCode === true || (approveCode ?? []).some((approved) => isSameCode(approved, skill.code))
  }
}

function* refusalsOfContent(skill: PlannedSkill): Generator<Refusal> {
  const { name, text, merge, error, code, resources, file } = skill
  if (merge === 'conflict') yield new Refusal('conflict', describeConflict(skill))
  else if (Buffer.byteLength(text) > MAX_SKILL_BYTES) yield tooLargeRefusal(name)
  else if (error !== undefined) yield new Refusal('invalid', t('DSH would not load {0}: {1}', name, error))
  if (!code && resources.includes(CLIENT_CODE_FILE))
    yield new Refusal(
      'invalid',
      t('{0} is missing, and plugin.client.js cannot run without it.', join(file, '..', HOST_CODE_FILE)),
    )
}

function* refusalsOfFiles({ candidate, skills }: AcceptPlan, skill: PlannedSkill): Generator<Refusal> {
  const { name, text, conflicts, clashes, files, donors, code } = skill
  for (const { path, line } of conflicts)
    yield new Refusal(
      'conflict',
      t('{0} has a conflict marker on line {1}. Remove it in the editor.', `${name}/${path}`, line + 1),
    )
  for (const clash of clashes) {
    const withoutNewNames = clash.renamed.reduce((rest, { path }) => rest.replaceAll(path, ''), text)
    const isMentioned = withoutNewNames
      .split(clash.path)
      .slice(1)
      .some((after) => !/^(?:[\w/-]|\.\w)/.test(after))
    if (!files.has(clash.path) && isMentioned)
      yield new Refusal(
        'conflict',
        `${describeClash(clash)} ${t('The text still says {0}. Change it to the file that is meant.', clash.path)}`,
      )
  }
  if (!code && skill === skills[0] && retiresSources(candidate.kind) && toolsOf(donors).length > 1)
    yield new Refusal('conflict', t('Several of these skills have a tool, and all but one would be lost. Revise the candidate.'))
}

export function describeClash({ path, renamed }: Clash): string {
  const files = renamed.map((each) => t('{0} from {1}', each.path, each.skill))
  return t('The skills have different files named {0}. They are kept as: {1}.', path, files.join(', '))
}

/** Whether an edit that the person made after drafting is merged into any file. */
export function hasMergedEdits({ merge, mergedFiles }: PlannedSkill): boolean {
  return merge !== 'unchanged' || mergedFiles.length > 0
}

export function hasConflict({ merge, conflicts }: PlannedSkill): boolean {
  return merge === 'conflict' || conflicts.length > 0
}

function describeConflict({ name, text, markerLine = 0 }: PlannedSkill): string {
  return text.split('\n')[markerLine]?.startsWith('<')
    ? t('{0} was edited since the version that this is based on, and the two changes conflict. Resolve them in the editor.', name)
    : t('{0} has a conflict marker on line {1}. Remove it in the editor.', name, markerLine + 1)
}

function* refusalsOfDestination(
  desk: Desk,
  { candidate, sources }: AcceptPlan,
  { name, root, target, holder, needsShelf }: PlannedSkill,
  findHolder: FindHolder,
): Generator<Refusal> {
  if (needsShelf)
    yield new Refusal(
      'needs-shelf',
      t('{0} comes from a project’s skill, but cannot simply go back there. Choose its shelf.', name),
    )
  if (target && target !== holder && candidate.kind === 'promote') yield* refusalIfPinned(desk, target)
  if (!holder) return
  yield* refusalIfPinned(desk, holder)
  if (!isEditable(holder)) yield new Refusal('read-only', t('{0} is read-only.', holder.path))
  if (holder === target) {
    // An update may rename its skill, but not to a name that another skill has.
    const namesake = name === target.name ? undefined : findHolder(root, name)
    if (namesake) yield new Refusal('invalid', t('There is already a skill named {0}, at {1}.', name, namesake.path))
    yield* refusalsBesideLinks(desk, findHolder, target, name)
  } else if (!retiresSources(candidate.kind) && sources.some((source) => source.skill?.path === holder.path)) {
    yield new Refusal('invalid', t('This builds on {0}, so it needs a name of its own.', name))
  }
}
