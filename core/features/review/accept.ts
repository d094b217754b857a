import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { requirePending, retiresSources } from '../../library/candidate.ts'
import { type FindHolder, scanAhead } from '../../library/changes/holders.ts'
import { entersProject, flaggedInFiles } from '../../library/changes/project-guard.ts'
import {
  leftBehind,
  stageLocalMoves,
  stageNewIdentity,
  stageOtherLinks,
  stageRetirement,
  stageVersion,
} from '../../library/changes/skill-files.ts'
import { stageSelection, successorsIn } from '../../library/selection/change-selection.ts'
import { readFileList, sizeOf, type VersionFile } from '../../library/skills/file-lists.ts'
import { SKILL_FILE } from '../../library/skills/locate.ts'
import {
  type Parent,
  readRecord,
  type SkillRecord,
  stageRecord,
  withApprovedCode,
  withoutMarks,
} from '../../library/skills/records.ts'
import { listRoots } from '../../library/skills/roots.ts'
import { findSkill, scanLibrary } from '../../library/skills/scan.ts'
import { readSkillFile, type Skill } from '../../library/skills/skill.ts'
import { type Desk, statePath } from '../../store/desk.ts'
import { PRIVATE_FILE, writeAtomically } from '../../store/files.ts'
import { ChangeSet } from '../../store/journal/change-set.ts'
import type { JournalEntry, SkillChange } from '../../store/journal/entry.ts'
import { openDesk, transact } from '../../store/journal/transaction.ts'
import { flaggedPlaces, refuseIfFlagged } from '../../text/secrets/sharing.ts'
import { type AcceptOptions, checkAcceptable } from './accept-checks.ts'
import { type AcceptPlan, planAccept, type PlannedSkill } from './plan.ts'
import { stageSettling } from './settle.ts'
import { markShown } from './shown.ts'

const LARGE_FILE_BYTES = 256 * 1024

export interface Acceptance {
  /** Pass the entry's id to `undo` to reverse the accept. */
  entry: JournalEntry
  plan: AcceptPlan
  /** The local files that did not go with the skill. */
  leftOut: string[]
}

/** Writes a candidate's skills, all or nothing. This is the only way for a candidate to reach a root. */
export async function acceptCandidate(desk: Desk, id: string, options: AcceptOptions = {}): Promise<Acceptance> {
  const planWith = (findHolder: FindHolder): AcceptPlan => planAccept(desk, requirePending(desk, id), { ...options, findHolder })
  await openDesk(desk)
  const takingNames = planWith(() => undefined).skills.filter(({ name, holder }) => holder?.name !== name)
  const findHolder = await scanAhead(
    desk,
    takingNames.map(({ root }) => root),
  )
  const renames = await prepareRenames(desk, planWith(findHolder), options.cwds ?? [])
  return transact(desk, () => {
    const plan = planWith(findHolder)
    checkAcceptable(desk, plan, options, findHolder)
    if (!options.allowSecrets) refuseIfFlagged(plan.skills.flatMap((skill) => flaggedIn(desk, skill)))
    keepEdits(desk, plan, options.texts ?? {})
    const changes = new ChangeSet(desk)
    const written = plan.skills.map((skill) => stageSkill(changes, plan, skill))
    const successors = successorsIn(written)
    for (const skill of retiredBy(plan)) {
      if (!successors.has(skill.path)) stageRetired(changes, skill, plan.skills[0]!, written[0]!.id)
      successors.set(skill.path, written)
    }
    for (const [path, next] of successorsIn(renames.flatMap((stageRename) => stageRename(changes, plan))))
      successors.set(path, next)
    // A merge brings in text that the person may never have read, and that the agent may have written.
    stageSelection(changes, successors, plan.skills.every(({ merge }) => merge === 'unchanged') ? written : [])
    stageSettling(changes, plan.candidate, 'accepted')
    const leftOut = leftBehind(
      changes,
      [...new Set(plan.skills.flatMap(({ donors }) => donors))],
      written.map(({ path }) => dirname(path)),
    )
    const subject = written.map(({ name }) => name).join(', ')
    const sessionId = plan.candidate.evidence[0]?.sessionId
    const entry = changes.commit({ action: 'accept', subject, candidateId: id, sessionId })
    return { plan: { ...plan, skills: plan.skills.map((skill) => withStoredFiles(desk, skill)) }, leftOut, entry }
  })
}

/** After the accept, the files that were replaced or moved exist only as stored blobs. */
function withStoredFiles(desk: Desk, skill: PlannedSkill): PlannedSkill {
  const stored = (file: VersionFile | undefined): VersionFile | undefined =>
    file && 'hash' in file.state && existsSync(statePath(desk, 'blobs', file.state.hash)) ? { state: file.state } : file
  return {
    ...skill,
    fileDiffs: skill.fileDiffs.map((diff) => ({ ...diff, before: stored(diff.before), after: stored(diff.after) })),
  }
}

/** For each update that renames its skill, a function that stages the edits which other skills then need. */
async function prepareRenames(
  desk: Desk,
  { skills }: AcceptPlan,
  cwds: string[],
): Promise<((changes: ChangeSet, plan: AcceptPlan) => SkillChange[])[]> {
  const prepared = skills.map(async ({ name, target, holder }, index) => {
    if (!target || target !== holder || name === target.name) return []
    // This loads the Markdown parser, which few accepts need.
    const { findMentioning, renameOf, stageMentions } = await import('../../library/changes/mentions.ts')
    const mentioning = await findMentioning(desk, target, cwds)
    return [
      (changes: ChangeSet, plan: AcceptPlan) => stageMentions(changes, mentioning, renameOf(target, plan.skills[index]!, true)),
    ]
  })
  return (await Promise.all(prepared)).flat()
}

/** The lines that would bring something like a secret into a project. */
function flaggedIn(desk: Desk, { root, donors, name, text, holder, files }: PlannedSkill): string[] {
  if (root.project === undefined) return []
  const shared = [holder, ...donors].flatMap((each) => (each && !entersProject(root, each.root) ? each : []))
  return [
    ...flaggedPlaces(`${name}/${SKILL_FILE}`, Buffer.from(text), shared.map(({ path }) => readSkillFile(path)).join('\n')),
    ...flaggedInFiles(
      desk,
      name,
      files,
      shared.map(({ folder }) => readFileList(folder)),
    ),
  ]
}

/** The local files of a retired skill go to the skill that replaces it, unless that would put them into a project. */
function stageRetired(changes: ChangeSet, skill: Skill, successor: PlannedSkill, owner: string): void {
  stageRetirement(changes, skill)
  if (skill.folder !== undefined && successor.path.endsWith(SKILL_FILE) && !entersProject(successor.root, skill.root))
    stageLocalMoves(changes, skill.folder, dirname(successor.path), owner)
}

/** Saves what was on screen, so that the candidate still has the person's edits after an Undo. */
function keepEdits(desk: Desk, plan: AcceptPlan, texts: Record<string, string>): void {
  const edited = plan.skills.filter(({ file }) => file in texts)
  for (const { file } of edited) writeAtomically(file, texts[file] ?? '', { mode: PRIVATE_FILE })
  if (edited.length) markShown(desk, plan)
}

function retiredBy({ candidate, skills, sources }: AcceptPlan): Skill[] {
  if (candidate.kind === 'promote') return skills.flatMap(({ target }) => target ?? [])
  return retiresSources(candidate.kind) ? sources.flatMap(({ skill }) => skill ?? []) : []
}

function stageSkill(changes: ChangeSet, plan: AcceptPlan, skill: PlannedSkill): SkillChange {
  const { desk } = changes
  const { path, name, text, files, holder, target } = skill
  // The new version takes over the identity and history of this skill.
  const predecessor = holder ?? (plan.candidate.kind === 'promote' ? target : undefined)
  const record = nextRecord(desk, plan, skill, predecessor)
  const change = stageVersion(changes, predecessor, { path, name, text, files }, record.id)
  if (predecessor && predecessor.path !== path) {
    stageOtherLinks(changes, predecessor, record.id, holder && path)
    stageNewIdentity(changes, predecessor.path)
  }
  stageRecord(changes, record)
  // A large file is stored now, so the candidate needs no copy of it. Undo brings the copy back.
  for (const [resource, file] of readFileList(dirname(skill.file)))
    if (sizeOf(desk, file) > LARGE_FILE_BYTES) changes.remove(join(dirname(skill.file), resource), plan.candidate.id)
  return change
}

function nextRecord(desk: Desk, plan: AcceptPlan, skill: PlannedSkill, predecessor: Skill | undefined): SkillRecord {
  const { id: candidateId, kind, evidence } = plan.candidate
  const record = predecessor ? readRecord(desk, predecessor.path) : withoutMarks(readRecord(desk, skill.path))
  const relation: Parent['relation'] = kind === 'new' ? 'derived' : kind === 'update' || kind === 'promote' ? 'copy' : kind
  const ancestors = [skill.target, ...plan.sources.map((source) => source.skill)].flatMap((ancestor) =>
    ancestor && ancestor.path !== predecessor?.path ? { ...readRecord(desk, ancestor.path), name: ancestor.name } : [],
  )
  const parents = [...(record.parents ?? []), ...ancestors.map(({ id, name }) => ({ id, name, relation }))]
  const inheritedCode = skill.donors.map((donor) => readRecord(desk, donor.path).approvedCode).find(Boolean)
  return {
    approvedCode: inheritedCode,
    ...(skill.code ? withApprovedCode(record, skill.code) : record),
    path: skill.path,
    imported: skill.proposal.imported ?? record.imported,
    lineage: predecessor ? record.lineage : (ancestors[0]?.lineage ?? record.lineage),
    parents: parents.length ? [...new Map(parents.map((parent) => [parent.id, parent])).values()] : undefined,
    origin: predecessor
      ? record.origin
      : { candidateId, at: new Date().toISOString(), sessionId: evidence[0]?.sessionId, task: evidence[0]?.task },
    unreviewedSince: skill.merge === 'unchanged' ? undefined : record.unreviewedSince,
  }
}

/** Returns the file that DSH loads under an accepted skill's name, in the skill's own project or else at `cwd`. */
export async function copyInUse(
  desk: Desk,
  { name, path, root, target }: PlannedSkill,
  cwd: string | undefined,
): Promise<string | undefined> {
  const project = root.project ?? target?.root.project ?? cwd
  const scope = { cwds: project === undefined ? [] : [project], sessionIds: root.sessionId === undefined ? [] : [root.sessionId] }
  const roots = listRoots(desk, scope)
  const rank = roots.findIndex((each) => each.path === root.path)
  // Only an earlier root can hide the skill, so its own root, which may be large, is not scanned again.
  const rival = findSkill(await scanLibrary(rank < 0 ? roots : roots.slice(0, rank)), name)
  return rival?.path ?? (rank < 0 ? undefined : path)
}
