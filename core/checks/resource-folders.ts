import { dirname } from 'node:path'
import { findCandidate, targetsOf } from '../review/candidate.ts'
import type { Desk } from '../state/desk.ts'
import type { Place } from './place.ts'

/** Where a skill's relative paths start. A candidate inherits the files of the skills that it changes. */
export function resourceFoldersOf(desk: Desk, { path, candidateId }: Place): string[] {
  const candidate = candidateId === undefined ? undefined : findCandidate(desk, candidateId)
  return [path, ...(candidate ? targetsOf(candidate).map((target) => target.path) : [])].map((file) => dirname(file))
}
