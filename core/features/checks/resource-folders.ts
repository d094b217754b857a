import { dirname } from 'node:path'
import { findCandidate, targetsOf } from '../../library/candidate.ts'
import type { Desk } from '../../store/desk.ts'
import type { SkillLocation } from './location.ts'

/** Where a skill's relative paths start. A candidate inherits the files of the skills that it changes. */
export function resourceFoldersOf(desk: Desk, { path, candidateId }: SkillLocation): string[] {
  const candidate = candidateId === undefined ? undefined : findCandidate(desk, candidateId)
  return [path, ...(candidate ? targetsOf(candidate).map((target) => target.path) : [])].map((file) => dirname(file))
}
