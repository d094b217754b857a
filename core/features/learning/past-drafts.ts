import { type Candidate, candidateFile } from '../../library/candidate.ts'
import { findBlob } from '../../store/blobs.ts'
import type { Desk } from '../../store/desk.ts'
import { readIfPresent } from '../../store/files.ts'
import { parseSkill } from '../../text/front-matter/skill-file.ts'
import { nearCopies } from '../../text/ranking/overlap.ts'
import { buildIndex, type Searchable } from '../../text/ranking/skill-index.ts'
import { termIds } from '../../text/ranking/terms.ts'

/** The share of a change's words that a rejected change must have had, to be the same idea. */
const SAME_CHANGE = 0.7

/** One skill of a pending or rejected candidate. */
export interface PastDraft extends Searchable {
  candidate: Candidate
  text: string
  body: string
  /** For an update: the id of its skill, and the lines that it adds to it. */
  change: { skillId: string; added: string } | undefined
}

export function readPastDrafts(desk: Desk, candidates: Candidate[]): PastDraft[] {
  return candidates.flatMap((candidate) =>
    candidate.proposals.flatMap((proposal): PastDraft[] => {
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

/** The draft that proposes the same skill as `skill`: under its name, or as a near-copy. */
export function findSameSkill(drafts: PastDraft[], skill: Searchable): PastDraft | undefined {
  const wholeSkills = drafts.filter(({ change }) => !change)
  return (
    wholeSkills.find(({ name }) => name === skill.name) ??
    nearCopies(buildIndex(wholeSkills), skill).find(({ nearCopy }) => nearCopy)?.skill
  )
}

/** The draft that made the same change to the same skill, in these words or nearly. */
export function findSameChange(drafts: PastDraft[], skillId: string, before: string, after: string): PastDraft | undefined {
  const standing = new Set(termIds(before))
  const newTerms = (text: string): number[] => [...new Set(termIds(text))].filter((term) => !standing.has(term))
  const added = addedLines(before, after)
  const terms = newTerms(added)
  return drafts.find(({ change }) => {
    if (change?.skillId !== skillId) return false
    const theirs = new Set(newTerms(change.added))
    return (
      change.added === added ||
      (terms.length > 0 && terms.filter((term) => theirs.has(term)).length >= SAME_CHANGE * terms.length)
    )
  })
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
