import { existsSync } from 'node:fs'
import { isUtf8 } from 'node:buffer'
import { dirname } from 'node:path'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import {
  type Candidate,
  candidateFile,
  type CandidateSkill,
  projectOfCandidate,
  retiresSources,
  type SkillBase,
} from '../../library/candidate.ts'
import { type FindHolder, holderOnDisk } from '../../library/changes/holders.ts'
import { type Destination, freePathIn, isEditable, pathAfterRename, rootFor } from '../../library/changes/placement.ts'
import { diffFileLists, type FileDiff } from '../../library/file-diffs.ts'
import { readFileList } from '../../library/skills/file-lists.ts'
import { rootEntryOf } from '../../library/skills/links.ts'
import { rootOfSkill } from '../../library/skills/locate.ts'
import { followProject } from '../../library/skills/projects.ts'
import { currentPathOf, readRecord } from '../../library/skills/records.ts'
import { type Root, userRoot } from '../../library/skills/roots.ts'
import { type CodeHashes, readSkillCode } from '../../library/skills/skill-code.ts'
import { readSkillFile, type Skill, skillAt } from '../../library/skills/skill.ts'
import { readBlob } from '../../store/blobs.ts'
import { type Desk, statePath } from '../../store/desk.ts'
import { isPresent, unlessMissing } from '../../store/files.ts'
import { isInside, isSameRealPath } from '../../store/paths.ts'
import { causeOf } from '../../text/front-matter/finding.ts'
import { nameIn, parseSkill } from '../../text/front-matter/skill-file.ts'
import { findConflictMarker } from '../../text/merging/conflict-markers.ts'
import { type Merge, mergeAgain } from '../../text/merging/merge.ts'
import { planFiles, type PlannedFiles } from './plan-files.ts'

export interface PlanOptions {
  /** By default an update goes to the skill's own file, an evolution to its sources' root, a project's lesson to that project, and all else to the user shelf. */
  destination?: Destination | undefined
  /** The editor's text for each candidate file, to use instead of the file on disk. */
  texts?: Record<string, string> | undefined
  /** Avoids a scan if the library is already in memory. */
  findHolder?: FindHolder
}

export interface PlannedSkill extends PlannedFiles {
  proposal: CandidateSkill
  /** The candidate's SKILL.md, which the person may edit. */
  file: string
  name: string
  /** What would be written: the candidate's text, merged with any change to its target. */
  text: string
  merge: Merge['outcome']
  beforeConflict: Merge['beforeConflict']
  /** The zero-based line of the first conflict marker in `text`. */
  markerLine: number | undefined
  /** Why DSH would not load `text`. */
  error: string | undefined
  code: CodeHashes | undefined
  root: Root
  path: string
  /** The skill that is updated or promoted, if it still exists. */
  target: Skill | undefined
  /** The skill that has this name in `root` and would be replaced. For an update in place, this is the target. */
  holder: Skill | undefined
  /** The skills whose files go with the new text, since it may still refer to them. */
  donors: Skill[]
  /** The left side of the diff. */
  today: { path: string; text: string } | undefined
  /** How the files beside SKILL.md differ from today's. */
  fileDiffs: FileDiff[]
  /** The person must choose a shelf, because the default one would take a project's skill out of its project. */
  needsShelf: boolean
}

export interface PlannedSource {
  base: SkillBase
  /** The current source skill, if it still exists. */
  skill: Skill | undefined
  text: string | undefined
  /** Whether the source has changed since the candidate was drafted. */
  changed: boolean
}

/** What accepting a candidate would do now. The diff, the risks and accept itself all come from it. */
export interface AcceptPlan {
  candidate: Candidate
  skills: PlannedSkill[]
  sources: PlannedSource[]
}

export function planAccept(
  desk: Desk,
  candidate: Candidate,
  { destination, texts = {}, findHolder = holderOnDisk }: PlanOptions = {},
): AcceptPlan {
  const sources = candidate.sources.map((base) => {
    const skill = findCurrentSkill(desk, base)
    const text = skill && readText(skill.path)
    return { base, skill, text, changed: text !== readBlob(desk, base.hash).toString() }
  })
  const skills = candidate.proposals.map((proposal, index) => {
    const file = candidateFile(desk, candidate, proposal)
    const target = proposal.target && findCurrentSkill(desk, proposal.target)
    const content = readContent(desk, proposal, file, texts[file], target)
    const retired = retiresSources(candidate.kind) ? sources.flatMap(({ skill }) => skill ?? []) : []
    const donors = target ? [target] : retired
    const usual = defaultRoot(desk, candidate, [{ base: proposal.target, skill: target }, ...sources])
    const chosen = destination ? rootFor(desk, destination) : (usual ?? userRoot(desk))
    // The chosen root may be a link to a donor's own root.
    const root = donors.find((donor) => isSameRealPath(donor.root.path, chosen.path))?.root ?? chosen
    const holder = target?.root.path === root.path ? target : findHolder(root, content.name)
    const today = holder ?? target
    const otherCopy = candidate.kind === 'update' && holder !== target ? holder : undefined
    const files = planFiles(desk, proposal, dirname(file), { target, otherCopy, retired, takesCode: index === 0 })
    return {
      proposal,
      file,
      ...content,
      ...files,
      root,
      path: pathFor(desk, root, content.name, { holder, target, needsFolder: files.files.size > 0, candidateId: candidate.id }),
      target,
      holder,
      donors,
      today: today && { path: today.path, text: readText(today.path) },
      fileDiffs: diffFileLists(readFileList(today?.folder), files.files),
      needsShelf: !destination && !usual,
    }
  })
  return { candidate, skills, sources }
}

/** The shelf of the session that produced the candidate. */
export function sessionDestination(candidate: Candidate): Destination {
  const sessionId = candidate.evidence[0]?.sessionId
  if (sessionId === undefined)
    throw new Refusal('invalid', t('{0} did not come from a DSH session, so no session can keep it.', candidate.name))
  return { shelf: 'session', sessionId }
}

type Content = Pick<PlannedSkill, 'name' | 'text' | 'merge' | 'beforeConflict' | 'markerLine' | 'error' | 'code'>

function readContent(
  desk: Desk,
  proposal: CandidateSkill,
  file: string,
  onScreen: string | undefined,
  target: Skill | undefined,
): Content {
  const source = onScreen ?? unlessMissing(() => readSkillFile(file))
  if (source === undefined) throw new Refusal('not-found', t('The candidate’s file {0} is missing.', file))
  const candidateText = source.toString()
  const today = target && readSkillFile(target.path)
  const earlier = proposal.beforeConflict && readBlob(desk, proposal.beforeConflict).toString()
  const { text, outcome, beforeConflict }: Merge =
    today && proposal.target
      ? mergeAgain(readBlob(desk, proposal.target.hash).toString(), earlier, today.toString(), candidateText)
      : { text: candidateText, outcome: 'unchanged' }
  // Decoding hides bytes that are not UTF-8, so a file that may contain them is parsed as bytes.
  const parsed = parseSkill(candidateText.includes('\uFFFD') && !parseSkill(source).loads ? source : text)
  const corruptsTarget = today && !isUtf8(today) && text.includes('\uFFFD')
  const markerLine = findConflictMarker(text, today?.toString(), earlier !== undefined)
  return {
    name: nameIn(parsed) ?? proposal.folder,
    text,
    merge: markerLine === undefined ? outcome : 'conflict',
    beforeConflict,
    markerLine,
    error: corruptsTarget
      ? t('{0} is not UTF-8 text. Save it as UTF-8 first.', target.path)
      : parsed.loads
        ? undefined
        : causeOf(parsed.error.message),
    code: readSkillCode(dirname(file))?.hashes,
  }
}

/** A skill that is replaced keeps its folder. If it gets a new name, a folder that had the old name gets the new one. */
function pathFor(
  desk: Desk,
  root: Root,
  name: string,
  {
    holder,
    target,
    needsFolder,
    candidateId,
  }: Pick<PlannedSkill, 'holder' | 'target'> & { needsFolder: boolean; candidateId: string },
): string {
  if (!holder || (holder.folder === undefined && needsFolder))
    return freePathIn(desk, root, name, { id: target && readRecord(desk, target.path).id, candidateId })
  const renamed = pathAfterRename(holder, name)
  const follows = name !== holder.name && pathAfterRename(holder, holder.name) === holder.path && !isPresent(rootEntryOf(renamed))
  return follows ? renamed : holder.path
}

/** `undefined` if the candidate comes from a project's skill, and cannot simply go back to that project. */
function defaultRoot(
  desk: Desk,
  candidate: Candidate,
  bases: { base: SkillBase | undefined; skill: Skill | undefined }[],
): Root | undefined {
  const { kind } = candidate
  const cwd = projectOfCandidate(candidate)
  if (cwd !== undefined) return existsSync(cwd) ? rootFor(desk, { shelf: 'project', cwd }) : undefined
  const ancestors = bases.flatMap(({ base, skill }) =>
    base ? { skill, root: skill?.root ?? rootOfSkill(desk, followProject(desk, base.path)) } : [],
  )
  const project = ancestors.find(({ root }) => root.project !== undefined)?.root
  const isWritable = ancestors.every(({ skill }) => !skill || isEditable(skill))
  if (project) {
    // Retiring a user skill into one project would take it from all the others.
    const isOwn = ({ root }: { root: Root }): boolean =>
      root.project === project.project || (root.project === undefined && !retiresSources(kind))
    return ancestors.every(isOwn) && existsSync(project.project!) && (isWritable || kind === 'new' || kind === 'compose')
      ? project
      : undefined
  }
  const root = ancestors[0]?.skill?.root
  const staysInRoot =
    kind !== 'new' && kind !== 'promote' && isWritable && ancestors.every(({ skill }) => skill?.root.path === root?.path)
  return (staysInRoot ? root : undefined) ?? userRoot(desk)
}

/** Finds the skill that `base` refers to, even if it has moved. A disabled skill counts as missing. */
function findCurrentSkill(desk: Desk, base: SkillBase): Skill | undefined {
  const path = currentPathOf(desk, base)
  return path === undefined || isInside(statePath(desk, 'disabled'), path) ? undefined : skillAt(path, rootOfSkill(desk, path))
}

function readText(path: string): string {
  return readSkillFile(path).toString()
}
