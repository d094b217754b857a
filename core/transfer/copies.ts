import { readFileSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { byName } from '../checks/namesakes.ts'
import { parseSkill } from '../format/skill-file.ts'
import { userRoots } from '../library/roots.ts'
import { scanLibrary } from '../library/scan.ts'
import { listPending, proposalFile } from '../review/candidate.ts'
import type { Desk } from '../state/desk.ts'
import { unlessMissing } from '../state/files.ts'
import type { ReadSkill } from './read-skill.ts'

/** Gives a test of whether the user already has a skill's files, accepted or waiting. */
export async function findCopies(desk: Desk, signal: AbortSignal | undefined): Promise<(skill: ReadSkill) => boolean> {
  const waiting = listPending(desk).map((candidate) => ({
    name: candidate.name,
    path: proposalFile(desk, candidate, candidate.proposals[0]!),
  }))
  const { skills } = await scanLibrary(userRoots(desk), signal)
  const known = byName([...skills, ...waiting])
  return (skill) => known.get(skill.name)?.some(({ path }) => isCopyAt(path, skill)) ?? false
}

/** Whether `other` brings nothing that `taken` does not. */
export function isCopyOf(taken: ReadSkill, other: ReadSkill): boolean {
  const contents = new Map(taken.resources.map(({ path, content }) => [path, content]))
  return taken.text.equals(other.text) && other.resources.every(({ path, content }) => contents.get(path)?.equals(content))
}

function isCopyAt(file: string, { text, textAsFound, resources }: ReadSkill): boolean {
  // A copy that DSH drops is worth replacing with the repaired one.
  const isSameText = holds(file, text) || (holds(file, textAsFound) && parseSkill(textAsFound).loads)
  return isSameText && resources.every(({ path, content }) => holds(join(dirname(file), path), content))
}

function holds(path: string, content: Buffer): boolean {
  const stats = unlessMissing(() => statSync(path))
  return stats !== undefined && stats.isFile() && stats.size === content.length && readFileSync(path).equals(content)
}
