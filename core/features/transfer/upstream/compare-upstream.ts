// Compares followed skills with the source that they came from, and files what has changed.
import { setImmediate as nextTurn } from 'node:timers/promises'
import { t } from '../../../base/messages.ts'
import { type Candidate, listPending, listSettled, targetsOf } from '../../../library/candidate.ts'
import { isSameImport } from '../../../library/skills/imported.ts'
import { SKILL_FILE } from '../../../library/skills/locate.ts'
import { currentPathOf, readRecord } from '../../../library/skills/records.ts'
import type { Desk } from '../../../store/desk.ts'
import { transact } from '../../../store/journal/transaction.ts'
import { fileCandidates, type NewCandidate } from '../../review/index.ts'
import { type AdaptedSkill, adaptSkill, loadSkills, ownFilesOf, type SkillFile } from '../adapting/adapt-skill.ts'
import { Pack } from '../adapting/pack.ts'
import type { SourceSkill } from '../finding/find-skills.ts'
import { folderOf } from '../sources/file-index.ts'
import type { Source } from '../sources/source.ts'
import { fileInSource, importedIn, isImportedVersion, isOnDisk, nameAfterUpdate } from './earlier-imports.ts'
import { findUpstream } from './find-upstream.ts'
import type { Followed } from './followed-skills.ts'
import { importedCandidate, resultOfFiling, type Updated } from './imported-candidate.ts'
import { filesOnShelf, findInstalledVersion } from './installed-version.ts'
import { hasLockHash, type Installed, mayBeLeftOut } from './installer-locks.ts'
import { storeVersion } from './stored-version.ts'
import type { UpdateOutcome } from './update-result.ts'

const SKILLS_AT_ONCE = 50

export type Compared = UpdateOutcome & { movedTo?: string }

interface Comparison {
  desk: Desk
  source: Source
  pending: Candidate[]
  /** Read only if a skill has changed. */
  rejected: () => Candidate[]
}

/** `all` are the skills that follow this source, and `wanted` those to compare. The results are in the order of `wanted`. */
export async function compareUpstream(
  desk: Desk,
  source: Source,
  wanted: Followed[],
  all: Followed[],
  signal: AbortSignal | undefined,
): Promise<Compared[]> {
  const pack = await Pack.read(source)
  const claimed = new Set(all.map(({ file }) => file))
  const upstreams = new Map<Followed, SourceSkill | undefined>()
  for (const followed of all) {
    const found = await findUpstream(pack, followed, claimed)
    upstreams.set(followed, found)
    if (found) pack.rename(found, nameOf(followed, found))
  }
  let rejected: Candidate[] | undefined
  const comparison: Comparison = {
    desk,
    source,
    pending: listPending(desk),
    rejected: () => (rejected ??= listSettled(desk).filter(({ settled }) => settled?.as === 'rejected')),
  }
  const results: Compared[] = []
  for (const followed of wanted) {
    await nextTurn()
    signal?.throwIfAborted()
    // The limits of one import do not hold for all that was ever imported from a source.
    if (results.length % SKILLS_AT_ONCE === 0)
      await loadSkills(
        source,
        wanted.slice(results.length, results.length + SKILLS_AT_ONCE).flatMap((each) => upstreams.get(each) ?? []),
      )
    const found = upstreams.get(followed)
    if (found) pack.rename(found, nameOf(followed, found))
    const skill = found && (await adaptSkill(pack, found))
    const outcome: UpdateOutcome = !skill
      ? { outcome: 'removed' }
      : typeof skill === 'string'
        ? { outcome: 'failed', message: skill }
        : await compare(comparison, followed, skill)
    const file = found && fileInSource(source, found)
    results.push(
      file !== undefined && followed.file !== undefined && file !== followed.file ? { ...outcome, movedTo: file } : outcome,
    )
  }
  return results
}

function nameOf(followed: Followed, found: SourceSkill): string {
  return 'imported' in followed ? nameAfterUpdate(followed.imported, found) : found.name
}

async function compare(
  { desk, source, pending, rejected }: Comparison,
  followed: Followed,
  skill: AdaptedSkill,
): Promise<UpdateOutcome> {
  const { path, folder } = followed.skill
  const isUnchanged =
    'imported' in followed
      ? isImportedVersion(desk, skill, followed.imported)
      : await isAsInstalled(desk, source, followed, skill.found)
  if (isUnchanged || isOnDisk(skill, path, folder)) return { outcome: 'current' }

  const { id, pinned } = readRecord(desk, path)
  const changesSkill = (candidate: Candidate): boolean => targetsOf(candidate).some((target) => target.id === id)
  const isThisUpdate = (candidate: Candidate): boolean =>
    changesSkill(candidate) && importedIn(candidate) !== undefined && isImportedVersion(desk, skill, importedIn(candidate)!)
  // The skill may have gone back to an earlier version since, or the person may now be in another worktree.
  const fitsThisCopy = ({ proposals: [proposal] }: Candidate): boolean => {
    const { updates } = proposal!.imported!
    const hasSameBase = !updates || !('imported' in followed) || isSameImport(updates, followed.imported)
    return hasSameBase && currentPathOf(desk, proposal!.target!) === path
  }
  const [waiting, declined] = [pending.filter(isThisUpdate).find(fitsThisCopy), rejected().find(isThisUpdate)]
  if (waiting) return { outcome: 'waiting', id: waiting.id }
  if (declined) return { outcome: 'rejected', id: declined.id }
  if (pinned) return { outcome: 'pinned' }

  const { remark, ...updated } = await baseOf(desk, source, followed, skill)
  const candidate = await importedCandidate(desk, source, skill, pending, updated)
  // A lesson that was drafted for this skill must not give way to upstream's change.
  if (pending.some((other) => changesSkill(other) && other.id !== candidate.revises))
    return {
      outcome: 'skipped',
      message: t('Upstream has changed it, but another candidate for it is waiting. Review that first.'),
    }
  return file(desk, skill, remark ? { ...candidate, reason: `${candidate.reason} ${remark}` } : candidate)
}

async function file(desk: Desk, { name }: AdaptedSkill, candidate: NewCandidate): Promise<UpdateOutcome> {
  const [filing] = await fileCandidates(desk, [candidate])
  const result = resultOfFiling(name, filing!)
  return 'id' in result
    ? { outcome: 'filed', ...result, commits: candidate.skills[0]!.importedFrom?.commits ?? [] }
    : { outcome: 'failed', ...result }
}

/** Our translations alone are no update. They come with upstream's next change. */
async function isAsInstalled(
  desk: Desk,
  { git }: Source,
  { skill, installed: { hash } }: Followed & { installed: Installed },
  found: SourceSkill,
): Promise<boolean> {
  const upstream = [{ path: SKILL_FILE, content: found.text, executable: false }, ...ownFilesOf(found)]
  if (hasLockHash(upstream, hash) || hasSameContent(filesOnShelf(desk, skill), upstream)) return true
  return hash.length === 40 && git !== undefined && (await git.repository.objectAt(git.commit, found.folder ?? '')) === hash
}

function hasSameContent(installed: SkillFile[], upstream: SkillFile[]): boolean {
  const contents = new Map(installed.map(({ path, content }) => [path, content]))
  const expected = upstream.filter(({ path }) => contents.has(path) || !mayBeLeftOut(path))
  return expected.length === contents.size && expected.every(({ path, content }) => contents.get(path)?.equals(content))
}

/** The version that the person's copy was made from. Where that is not known, the update replaces the copy's text. */
async function baseOf(
  desk: Desk,
  source: Source,
  followed: Followed,
  skill: AdaptedSkill,
): Promise<Updated & { remark?: string }> {
  const stored = 'imported' in followed ? followed.readBase() : undefined
  if (stored && 'imported' in followed) return { target: stored, previous: followed.imported }
  const onShelf = filesOnShelf(desk, followed.skill)
  const folder = followed.file === undefined ? (skill.found.folder ?? '') : folderOf(followed.file)
  const version = 'installed' in followed ? await findInstalledVersion(source, folder, followed.installed, onShelf) : undefined
  const upstreamPaths = new Set([SKILL_FILE, ...skill.resources.map(({ path }) => path)])
  const files = version?.files ?? onShelf.filter(({ path }) => upstreamPaths.has(path))
  const text = files.find(({ path }) => path === SKILL_FILE)!.content
  const base = await transact(desk, () =>
    storeVersion(
      desk,
      text,
      files.filter(({ path }) => path !== SKILL_FILE),
    ),
  )
  return {
    target: { name: followed.skill.name, path: followed.skill.path, text: text.toString(), files: base.files },
    previous: { file: followed.file, commit: version?.commit },
    ...(!version && {
      remark: t(
        'The version that you started from is not known, so any edits of yours are not merged. The diff shows what they would lose.',
      ),
    }),
  }
}
