import { join } from 'node:path'
import * as z from 'zod/mini'
import { Hash, hashOf } from '../../base/hash.ts'
import { type Candidate, candidateFile, candidateFolder } from '../../library/candidate.ts'
import { listResources } from '../../library/skills/resources.ts'
import { type Desk, statePath } from '../../store/desk.ts'
import { readIfPresent } from '../../store/files.ts'
import { Id } from '../../store/ids.ts'
import { publishStatus, readStatuses, withdrawStatus } from '../../store/running.ts'
import { readState, writeState } from '../../store/state-file.ts'
import type { AcceptPlan } from './plan.ts'

const SeenFile = z.strictObject({ path: z.string(), hash: z.nullable(Hash) })
export type SeenFile = z.infer<typeof SeenFile>

/** What the person last saw: the candidate's own `files`, and the existing files at its destinations (`places`). */
const Shown = z.strictObject({ files: z.array(SeenFile), places: z.array(SeenFile) })
export type Shown = z.infer<typeof Shown>

const OpenCandidates = z.strictObject({ ids: z.array(Id) })

export function shownPath(desk: Desk, id: string): string {
  return statePath(desk, 'shown', `${id}.json`)
}

/** Call this whenever the person is shown a plan or saves the candidate. Accept refuses files that change afterwards. */
export function markShown(desk: Desk, { candidate, skills }: AcceptPlan): void {
  const places = skills.map(({ path }) => hashFile(path))
  const others = readShown(desk, candidate.id)?.places.filter((place) => !places.some(({ path }) => path === place.path)) ?? []
  writeState(
    desk,
    shownPath(desk, candidate.id),
    { files: hashCandidateFiles(desk, candidate), places: [...places, ...others] },
    { durable: false },
  )
}

export function readShown(desk: Desk, id: string): Shown | undefined {
  return readState(desk, shownPath(desk, id), Shown)
}

export function hashCandidateFiles(desk: Desk, candidate: Candidate): SeenFile[] {
  return candidate.proposals.flatMap((proposal) => {
    const folder = candidateFolder(desk, candidate, proposal)
    return [candidateFile(desk, candidate, proposal), ...listResources(folder).map((path) => join(folder, path))].map(hashFile)
  })
}

export function hashFile(path: string): SeenFile {
  const content = readIfPresent(path)
  return { path, hash: content ? hashOf(content) : null }
}

/** Tells other processes which candidates this editor has open, so that no newer candidate replaces them. */
export function publishOpenCandidates(desk: Desk, ids: string[]): void {
  if (ids.length > 0) publishStatus(desk, 'open-candidates', { ids })
  else withdrawStatus(desk, 'open-candidates')
}

export function isOpen(desk: Desk, id: string): boolean {
  return readStatuses(desk, 'open-candidates', OpenCandidates).some(({ ids }) => ids.includes(id))
}
