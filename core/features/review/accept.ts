import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { requirePending, retiresSources } from '../../library/candidate.ts'
import { type FindHolder, scanAhead } from '../../library/changes/holders.ts'
import { entersProject, flaggedInResource } from '../../library/changes/project-guard.ts'
import {
  captureText,
  type Resource,
  stageCopy,
  stageNewIdentity,
  stageRemoval,
  stageRetirement,
  stageText,
} from '../../library/changes/skill-files.ts'
import { stageSelection } from '../../library/selection/change-selection.ts'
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
import { CLIENT_CODE_FILE } from '../../library/skills/skill-code.ts'
import { readSkillFile, type Skill } from '../../library/skills/skill.ts'
import type { Desk } from '../../store/desk.ts'
import { PRIVATE_FILE, writeAtomically } from '../../store/files.ts'
import { ChangeSet } from '../../store/journal/change-set.ts'
import type { JournalEntry, SkillChange } from '../../store/journal/entry.ts'
import { listKeptFolders } from '../../store/journal/file-state.ts'
import { openDesk, transact } from '../../store/journal/transaction.ts'
import { flaggedPlaces, isCredentialFile, refuseIfFlagged } from '../../text/secrets/sharing.ts'
import { type AcceptOptions, checkAcceptable } from './accept-checks.ts'
import { gatherResources } from './gather-resources.ts'
import { type AcceptPlan, planAccept, type PlannedSkill } from './plan.ts'
import { stageSettling } from './settle.ts'
import { markShown } from './shown.ts'

export interface Acceptance {
  /** Pass the entry's id to `undo` to reverse the accept. */
  entry: JournalEntry
  plan: AcceptPlan
  /** The credential files that did not go into a project with the skill. */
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
  return transact(desk, () => {
    const plan = planWith(findHolder)
    checkAcceptable(desk, plan, options, findHolder)
    const files = plan.skills.map((skill) => filesFor(plan, skill))
    if (!options.allowSecrets) refuseIfFlagged(files.flatMap(({ flagged }) => flagged))
    keepEdits(desk, plan, options.texts ?? {})

    const changes = new ChangeSet(desk)
    const successors = new Map<string, SkillChange[]>()
    const written = plan.skills.map((skill, index) => {
      const change = stageSkill(changes, plan, skill, files[index]!.resources)
      successors.set(change.from?.path ?? change.path, [change])
      return change
    })
    for (const skill of retiredBy(plan)) {
      if (!successors.has(skill.path)) stageRetirement(changes, skill)
      successors.set(skill.path, written)
    }
    // A merge brings in text that the person may never have read, and that the agent may have written.
    stageSelection(changes, successors, { reviewed: plan.skills.every(({ merge }) => merge === 'unchanged') })
    stageSettling(changes, plan.candidate, 'accepted')
    const subject = written.map(({ name }) => name).join(', ')
    return {
      plan,
      leftOut: files.flatMap(({ leftOut }) => leftOut),
      entry: changes.commit({ action: 'accept', subject, candidateId: id, sessionId: plan.candidate.evidence[0]?.sessionId }),
    }
  })
}

/** Lists the files to copy. Of the files that enter a project, credentials are left out and the rest are checked for secrets. */
function filesFor(plan: AcceptPlan, skill: PlannedSkill): { resources: Resource[]; leftOut: string[]; flagged: string[] } {
  const { root, donors, name, text, holder, path } = skill
  const all = gatherResources(plan, skill)
  if (root.project === undefined) return { resources: all, leftOut: [], flagged: [] }
  const entering = all.filter(({ from }) => entersProject(root, donors.find(({ folder }) => folder === from)?.root))
  const leftOut = new Set(entering.filter((resource) => isCredentialFile(resource.path)))
  const shared = [holder, ...donors].flatMap((each) => (each && !entersProject(root, each.root) ? readSkillFile(each.path) : []))
  return {
    resources: all.filter((resource) => !leftOut.has(resource)),
    leftOut: [...leftOut].map((resource) => join(resource.from, resource.path)),
    flagged: [
      ...flaggedPlaces(`${name}/${SKILL_FILE}`, Buffer.from(text), shared.join('\n')),
      ...entering.flatMap((resource) => (leftOut.has(resource) ? [] : flaggedInResource(resource, dirname(path)))),
    ],
  }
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

function stageSkill(changes: ChangeSet, plan: AcceptPlan, skill: PlannedSkill, resources: Resource[]): SkillChange {
  const { path, name, text, holder, target, code } = skill
  // The new text takes over the identity and history of this skill.
  const predecessor = holder ?? (plan.candidate.kind === 'promote' ? target : undefined)
  const record = nextRecord(changes.desk, plan, skill, predecessor)
  const folder = dirname(path)
  for (const resource of resources) stageCopy(changes, resource, folder, record.id)
  if (code && !code.client) changes.remove(join(folder, CLIENT_CODE_FILE), record.id)
  const from = predecessor && predecessor.path !== path ? predecessor : undefined
  if (!existsSync(folder)) changes.pruneWhenEmpty(folder, from?.folder === undefined ? [] : listKeptFolders(from.folder))
  if (from) {
    stageRemoval(changes, from, record.id)
    stageNewIdentity(changes, from.path)
  }
  stageRecord(changes, record)
  const before = captureText(changes, predecessor?.path ?? path)
  return changes.noteSkill({
    id: record.id,
    name,
    path,
    from: from && { path: from.path },
    before,
    after: stageText(changes, path, text, record.id),
  })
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
  { name, root, target }: PlannedSkill,
  cwd: string | undefined,
): Promise<string | undefined> {
  const project = root.project ?? target?.root.project ?? cwd
  const scope = { cwds: project === undefined ? [] : [project], sessionIds: root.sessionId === undefined ? [] : [root.sessionId] }
  return findSkill(await scanLibrary(listRoots(desk, scope)), name)?.path
}
