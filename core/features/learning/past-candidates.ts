import { join } from 'node:path'
import { type Candidate, candidateFile, candidateFolder, projectOfCandidate } from '../../library/candidate.ts'
import { findProject } from '../../library/skills/roots.ts'
import { findBlob } from '../../store/blobs.ts'
import type { Desk } from '../../store/desk.ts'
import { readIfPresent } from '../../store/files.ts'
import { parseSkill } from '../../text/front-matter/skill-file.ts'
import { nearCopies } from '../../text/ranking/overlap.ts'
import { buildIndex, type Searchable } from '../../text/ranking/skill-index.ts'
import { termIds } from '../../text/ranking/terms.ts'
import type { NewFile } from '../review/index.ts'
import { isSameText } from './drafter.ts'

/** A change repeats a rejected change if at least this share of its new words is also in the rejected one. */
const SAME_CHANGE = 0.7

/** One skill of a pending or rejected candidate. */
export interface PastCandidate extends Searchable {
  candidate: Candidate
  text: string
  body: string
  /** For an update: the id of the target skill, and the lines that the update adds. */
  change: { skillId: string; added: string } | undefined
}

export function readPastCandidates(desk: Desk, candidates: Candidate[]): PastCandidate[] {
  return candidates.flatMap((candidate) =>
    candidate.proposals.flatMap((proposal): PastCandidate[] => {
      const text = readIfPresent(candidateFile(desk, candidate, proposal))?.toString()
      if (text === undefined) return []
      const parsed = parseSkill(text)
      const { name = proposal.folder, description = '' } = parsed.loads ? parsed.fields : parsed
      const target = candidate.kind === 'update' ? proposal.target : undefined
      const change = target && { skillId: target.id, added: addedLines(findBlob(desk, target.hash)?.toString() ?? '', text) }
      return [{ candidate, name, description, text, body: parsed.loads ? parsed.body : text, change }]
    }),
  )
}

/** Finds a candidate's skill that has the same name as `skill`, or is a near-copy of it. */
export function findSameSkill(candidates: PastCandidate[], skill: Searchable): PastCandidate | undefined {
  const wholeSkills = candidates.filter(({ change }) => !change)
  return (
    wholeSkills.find(({ name }) => name === skill.name) ??
    nearCopies(buildIndex(wholeSkills), skill).find(({ nearCopy }) => nearCopy)?.skill
  )
}

/** Finds a candidate that made the same change to the same skill, in the same or nearly the same words. */
export function findSameChange(
  candidates: PastCandidate[],
  skillId: string,
  before: string,
  after: string,
): PastCandidate | undefined {
  const existingTerms = new Set(termIds(before))
  const newTerms = (text: string): number[] => [...new Set(termIds(text))].filter((term) => !existingTerms.has(term))
  const added = addedLines(before, after)
  const terms = newTerms(added)
  return candidates.find(({ change }) => {
    if (change?.skillId !== skillId) return false
    const theirs = new Set(newTerms(change.added))
    return (
      change.added === added ||
      (terms.length > 0 && terms.filter((term) => theirs.has(term)).length >= SAME_CHANGE * terms.length)
    )
  })
}

/** Whether a past candidate had each of these files, with the same text. */
export function hasFiles(desk: Desk, { candidate }: PastCandidate, files: NewFile[]): boolean {
  const folder = candidateFolder(desk, candidate, candidate.proposals[0]!)
  return files.every(({ path, content }) => isSameText(readIfPresent(join(folder, path))?.toString() ?? '', content.toString()))
}

/** Whether `text` differs from a rejected candidate in something that the person's reason speaks of. */
export function answersRejection({ candidate, text: rejected }: PastCandidate, text: string): boolean {
  const [before, after] = [new Set(termIds(rejected)), new Set(termIds(text))]
  return termIds(candidate.settled?.reason ?? '').some((term) => before.has(term) !== after.has(term))
}

/** A candidate for one project says nothing about a task in another. */
export function isForPlace(candidate: Candidate, cwd: string | undefined): boolean {
  const project = projectOfCandidate(candidate)
  return project === undefined || (cwd !== undefined && project === findProject(cwd))
}

function addedLines(before: string, after: string): string {
  const linesOf = (text: string): string[] =>
    text
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean)
  const old = new Set(linesOf(before))
  return linesOf(after)
    .filter((line) => !old.has(line))
    .join('\n')
}
