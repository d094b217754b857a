// Makes the candidate for a skill that is imported or updated.
import { t } from '../../../base/messages.ts'
import { Refusal } from '../../../base/refusal.ts'
import { type Candidate, candidateFolder } from '../../../library/candidate.ts'
import type { Adaptation, Commit, ImportedVersion, Provenance } from '../../../library/skills/imported.ts'
import { readRecord } from '../../../library/skills/records.ts'
import type { Desk } from '../../../store/desk.ts'
import { type BaseSkill, type Filing, isAsDrafted, type NewCandidate } from '../../review/index.ts'
import type { AdaptedSkill } from '../adapting/adapt-skill.ts'
import { folderOf } from '../sources/file-index.ts'
import { repositoryKey } from '../sources/git-address.ts'
import type { Source } from '../sources/source.ts'
import { fileInSource, importedIn, isFrom } from './earlier-imports.ts'

const LISTED_COMMITS = 30

/** The skill that an import changes, and what is known of the version that it was made from. */
export interface Updated {
  target: BaseSkill
  previous: Partial<ImportedVersion> | undefined
}

export function provenanceOf(source: Source, { found, name, adaptations }: AdaptedSkill, earlier: Adaptation[] = []): Provenance {
  const keyOf = ({ kind, file, before, after }: Adaptation): string => JSON.stringify([kind, file, before, after])
  const old = new Set(earlier.map(keyOf))
  return {
    source: source.label,
    file: fileInSource(source, found),
    nameAtSource: found.name === name ? undefined : found.name,
    ref: source.git?.repository.address.ref,
    commit: source.git?.commit,
    adaptations:
      adaptations.length > 0 ? adaptations.map((each) => (old.has(keyOf(each)) ? { ...each, isOld: true } : each)) : undefined,
  }
}

export async function importedCandidate(
  desk: Desk,
  source: Source,
  skill: AdaptedSkill,
  pending: Candidate[],
  updated?: Updated,
): Promise<NewCandidate> {
  const provenance = provenanceOf(source, skill, updated?.previous?.adaptations)
  const { commits, remark } = await historyOf(source, skill, updated?.previous)
  const from = source.git
    ? `${source.label} (${[provenance.ref, source.git.commit.slice(0, 7)].filter(Boolean).join(', ')})`
    : source.label
  const isRepaired = skill.adaptations.some(({ kind }) => kind === 'repair') && skill.error === undefined
  const { file: oldFile, source: oldSource, commit: oldCommit, hash, files } = updated?.previous ?? {}
  const isNewAddress =
    oldSource !== undefined && oldCommit !== undefined && repositoryKey(oldSource) !== repositoryKey(source.label)
  const updates = hash === undefined || files === undefined ? undefined : { hash, files }
  const sentences = [
    updated && source.git
      ? t('Updated from {0}.', from)
      : isRepaired
        ? t('Imported from {0}, and repaired so that DSH reads it as meant.', from)
        : t('Imported from {0}.', from),
    oldFile !== undefined && oldFile !== provenance.file && t('It moved there from {0} to {1}.', oldFile, provenance.file!),
    isNewAddress && t('Once you accept, it follows this source and no longer {0}.', oldSource),
    remark,
  ]
  const outdated = pending.find((candidate) => isReplaceable(desk, candidate, source, provenance, updated))
  return {
    kind: updated ? 'update' : 'new',
    origin: 'imported',
    reason: sentences.filter(Boolean).join(' '),
    evidence: [],
    skills: [{ ...skill, target: updated?.target, importedFrom: { ...provenance, commits, updates } }],
    ...(outdated && { revises: outdated.id }),
  }
}

/** A waiting import of the same skill gives way to a newer version, unless the person has edited it. */
function isReplaceable(
  desk: Desk,
  candidate: Candidate,
  source: Source,
  { file }: Provenance,
  updated: Updated | undefined,
): boolean {
  const [proposal, imported] = [candidate.proposals[0]!, importedIn(candidate)]
  const isSameSkill = updated
    ? proposal.target?.id === readRecord(desk, updated.target.path).id
    : !proposal.target && imported?.file === file
  return (
    isSameSkill &&
    candidate.origin === 'imported' &&
    isFrom(source, imported) &&
    isAsDrafted(candidateFolder(desk, candidate, proposal), proposal)
  )
}

async function historyOf(
  { git }: Source,
  { found, adaptations }: AdaptedSkill,
  previous: Updated['previous'],
): Promise<{ commits?: Commit[]; remark?: string }> {
  if (!git || previous?.commit === undefined) return {}
  const { repository, commit } = git
  const shared = adaptations.flatMap(({ kind, before }) => (kind === 'shared-file' ? before : []))
  const oldPlace = previous.file === undefined ? [] : [found.folder === undefined ? previous.file : folderOf(previous.file)]
  try {
    const since = (await repository.knows(previous.commit)) ? previous.commit : undefined
    const all = await repository.listCommits(commit, since, [found.folder ?? found.file.path, ...oldPlace, ...shared])
    const commits = all.slice(0, LISTED_COMMITS)
    if (since === undefined)
      return { commits, remark: t('Your version is not in the recent history there, so the newest commits are listed.') }
    return all.length > commits.length
      ? { commits, remark: t('Of its {0} commits, the newest {1} are listed.', all.length, commits.length) }
      : { commits }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    return { remark: t('Its commits could not be listed: {0}', error.message) }
  }
}

/** The candidate's id, or why there is none. */
export function resultOfFiling(name: string, filing: Filing | Refusal): { id: string } | { message: string } {
  if (filing instanceof Refusal) return { message: filing.message }
  return filing.outcome === 'evidence'
    ? { message: t('Another candidate named {0} is waiting. Review it first.', name) }
    : { id: filing.candidate.id }
}
