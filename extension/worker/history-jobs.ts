import { readJournal } from '../../core/journal/entry.ts'
import { rootOfSkill } from '../../core/library/locate.ts'
import { skillAt } from '../../core/library/skill.ts'
import { type Candidate, listSettled } from '../../core/review/candidate.ts'
import type { Scope } from './protocol.ts'

/** Names by last path, of the skills that only the journal still holds. */
export function deletedSkills({ desk }: Scope): Map<string, string> {
  const seen = new Set<string>()
  const deleted = new Map<string, string>()
  for (const { skills } of readJournal(desk)) {
    for (const { id, name, path } of skills) {
      if (!seen.has(id) && !skillAt(path, rootOfSkill(desk, path))) deleted.set(path, name)
      seen.add(id)
    }
  }
  return deleted
}

/** What was rejected, and the drafts that newer ones replaced, oldest first. */
export function unacceptedCandidates({ desk }: Scope): (Candidate & { settled: object })[] {
  return listSettled(desk).flatMap(({ settled, ...candidate }) =>
    settled && settled.as !== 'accepted' ? { ...candidate, settled } : [],
  )
}
