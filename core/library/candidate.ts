import { statSync } from 'node:fs'
import * as z from 'zod/mini'
import { Hash } from '../base/hash.ts'
import { t } from '../base/messages.ts'
import { Refusal } from '../base/refusal.ts'
import { collectInSlices } from '../base/slices.ts'
import { type Desk, statePath } from '../store/desk.ts'
import { listFolder } from '../store/files.ts'
import { Id, ID_NAME, isId } from '../store/ids.ts'
import { isPortableName } from '../store/paths.ts'
import { AbsolutePath, readState, readStates } from '../store/state-file.ts'
import { ImportedVersion } from './skills/imported.ts'
import { findProject } from './skills/roots.ts'

const CANDIDATE_KINDS = ['new', 'update', 'promote', 'merge', 'split', 'replace', 'compose'] as const
export type CandidateKind = (typeof CANDIDATE_KINDS)[number]

/** A turn that led to a candidate. */
const Evidence = z.strictObject({
  at: z.iso.datetime(),
  sessionId: z.string(),
  turn: z.optional(z.int()),
  /** The request, masked and cut to a line. */
  task: z.string(),
  cwd: z.optional(z.string()),
  /** Names the saved turn, `turns/<turnId>.json`. */
  turnId: z.optional(Id),
  note: z.optional(z.string()),
  /** The turn speaks against the candidate, which was not replaced because the person was working on it. `note` says why. */
  objects: z.optional(z.boolean()),
})
export type Evidence = z.infer<typeof Evidence>

/** The version that a candidate is based on. `hash` names its stored text, and `files` the stored list of its other files. */
const SkillBase = z.strictObject({ id: Id, name: z.string(), path: AbsolutePath, hash: Hash, files: z.optional(Hash) })
export type SkillBase = z.infer<typeof SkillBase>

/**
 * One skill that a candidate would write. `candidateFolder` holds its SKILL.md and the files that it adds or changes,
 * and the person may edit them there.
 */
const CandidateSkill = z.strictObject({
  folder: z.string().check(z.refine(isPortableName)),
  /** The hash of its SKILL.md before any edit by the person. */
  drafted: Hash,
  /** One hash of all its other files, before any edit by the person. */
  draftedResources: z.optional(Hash),
  /** The skill that it updates or promotes. */
  target: z.optional(SkillBase),
  /** Set after conflict markers were written: the target's text, with the conflicting lines as they were before the edit. */
  beforeConflict: z.optional(Hash),
  /** The files of its target that it removes. */
  removed: z.optional(z.array(z.string())),
  /** The files into which conflict markers were written. */
  conflictedFiles: z.optional(z.array(z.string())),
  imported: z.optional(ImportedVersion),
  /** The local files that came with it, and were not taken. */
  leftOut: z.optional(z.array(z.string())),
  /** The placeholders in its files that replace values from the conversation. */
  placeholders: z.optional(z.array(z.string())),
})
export type CandidateSkill = z.infer<typeof CandidateSkill>

export const Candidate = z.strictObject({
  id: Id,
  kind: z.enum(CANDIDATE_KINDS),
  name: z.string(),
  origin: z.enum(['drafted', 'requested', 'captured', 'revised', 'imported']),
  /** Set if a new skill is meant only for the project that it came from. */
  shelf: z.optional(z.literal('project')),
  createdAt: z.iso.datetime(),
  /** Why it is proposed, in the model's words, or where it was imported from. */
  reason: z.string(),
  /** Oldest first. The first entry's session is the one that produced the candidate. */
  evidence: z.array(Evidence),
  /** Only a split has more than one. */
  proposals: z.array(CandidateSkill).check(z.minLength(1)),
  /** Merge, split and replace retire these skills. Compose builds on them. A new skill is derived from its source. */
  sources: z.array(SkillBase),
  /** URLs in the candidate that appeared only in the turn's tool output. */
  toolOnlyUrls: z.array(z.string()),
  /** The candidates that this one superseded, oldest first. Their text is kept. */
  earlier: z.array(Id),
  /** Absent while the candidate is pending. */
  settled: z.optional(
    z.strictObject({
      as: z.enum(['accepted', 'rejected', 'superseded']),
      at: z.iso.datetime(),
      reason: z.optional(z.string()),
    }),
  ),
})
export type Candidate = z.infer<typeof Candidate>

export function candidatePath(desk: Desk, area: 'pending' | 'settled', id: string): string {
  return statePath(desk, area, `${id}.json`)
}

export function candidateFolder(desk: Desk, { id }: Pick<Candidate, 'id'>, skill: Pick<CandidateSkill, 'folder'>): string {
  return statePath(desk, 'candidates', id, skill.folder)
}

export function candidateFile(desk: Desk, { id }: Pick<Candidate, 'id'>, skill: Pick<CandidateSkill, 'folder'>): string {
  return statePath(desk, 'candidates', id, skill.folder, 'SKILL.md')
}

/** Oldest first. */
export function listPending(desk: Desk): Candidate[] {
  return listCandidates(desk, 'pending')
}

/** Makes a `listPending` for frequent calls. It yields to the event loop, and returns the same object for an unchanged file. */
export function pendingReader(): (desk: Desk) => Promise<Candidate[]> {
  let known = new Map<string, Candidate>()
  function* read(desk: Desk): Generator<[string, Candidate][]> {
    for (const name of listFolder(statePath(desk, 'pending'), ID_NAME)) {
      const path = statePath(desk, 'pending', name)
      const stats = statSync(path, { throwIfNoEntry: false })
      const stamp = `${path}:${stats?.ino}:${stats?.size}:${stats?.ctimeMs}`
      const candidate = known.get(stamp) ?? readState(desk, path, Candidate)
      yield candidate ? [[stamp, candidate]] : []
    }
  }
  return async (desk) => {
    known = new Map((await collectInSlices(read(desk))).flat())
    return [...known.values()].sort(oldestFirst)
  }
}

/** Accepted, rejected and superseded candidates, oldest first. */
export function listSettled(desk: Desk): Candidate[] {
  return listCandidates(desk, 'settled')
}

export function findCandidate(desk: Desk, id: string): Candidate | undefined {
  if (!isId(id)) return undefined
  return (
    readState(desk, candidatePath(desk, 'pending', id), Candidate) ??
    readState(desk, candidatePath(desk, 'settled', id), Candidate)
  )
}

export function requireCandidate(desk: Desk, id: string): Candidate {
  const candidate = findCandidate(desk, id)
  if (!candidate) throw new Refusal('not-found', t('There is no candidate "{0}".', id))
  return candidate
}

export function requirePending(desk: Desk, id: string): Candidate {
  const candidate = requireCandidate(desk, id)
  switch (candidate.settled?.as) {
    case undefined:
      return candidate
    case 'accepted':
      throw new Refusal('settled', t('{0} is already accepted.', candidate.name))
    case 'rejected':
      throw new Refusal('settled', t('{0} is already rejected.', candidate.name))
    case 'superseded':
      throw new Refusal('settled', t('A newer candidate has replaced {0}. Review that one.', candidate.name))
  }
}

/** The skill in which the drafter gathers a project's standing rules. It is of use only if it is injected. */
export const RULES_SKILL = 'project-rules'

/** The project that a new skill is meant for, if it is not meant for all. */
export function projectOfCandidate({ shelf, evidence }: Candidate): string | undefined {
  const cwd = shelf === 'project' ? evidence.findLast((item) => item.cwd)?.cwd : undefined
  return cwd && findProject(cwd)
}

export function retiresSources(kind: CandidateKind): boolean {
  return kind === 'merge' || kind === 'split' || kind === 'replace'
}

/** The skills that accepting would change or retire. */
export function targetsOf({ kind, proposals, sources }: Pick<Candidate, 'kind' | 'proposals' | 'sources'>): SkillBase[] {
  return [...proposals.flatMap(({ target }) => target ?? []), ...(retiresSources(kind) ? sources : [])]
}

export function oldestFirst(a: Candidate, b: Candidate): number {
  return Date.parse(a.createdAt) - Date.parse(b.createdAt)
}

function listCandidates(desk: Desk, area: 'pending' | 'settled'): Candidate[] {
  return readStates(desk, statePath(desk, area), Candidate).sort(oldestFirst)
}
