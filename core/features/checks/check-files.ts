import { collectInSlices } from '../../base/slices.ts'
import { rootOfSkill } from '../../library/skills/locate.ts'
import type { Desk } from '../../store/desk.ts'
import { checkFound, type CheckRequest, checkShare, type Colleague, reportLoop } from './check-share.ts'
import { findSkillFiles, type Loop, withoutDoubles } from './find-skill-files.ts'
import { findHiddenAmongChecked, findLoopsAround, type Loaded } from './other-roots.ts'
import type { SkillLocation } from './place.ts'
import type { Report } from './report.ts'
import { Disk } from './resources/disk.ts'

/** Checks skill files, and all the skills below folders. One report a file, sorted by path. */
export async function checkFiles(desk: Desk, request: CheckRequest, colleague?: Colleague): Promise<Report[]> {
  const { signal, ...plainRequest } = request
  const disk = new Disk()
  const found = withoutDoubles(await collectInSlices(findSkillFiles(desk, disk, request), signal))
  const candidateFolders = await foldersOfCandidates(desk, found)
  const work = { request: plainRequest, found, candidateFolders, taken: new Int32Array(new SharedArrayBuffer(4)) }
  const shares = await Promise.all([colleague?.(work) ?? [], collectInSlices(checkShare(work, disk), signal)])

  const reports = new Map<string, Report>()
  const loaded: Loaded[] = []
  for (const { index, report, name } of shares.flat()) {
    if (report) reports.set(report.path, report)
    if (name === undefined) continue
    const place = found[index] as SkillLocation
    loaded.push({ name, place, path: place.path, root: place.root ?? rootOfSkill(desk, place.path) })
  }
  for (const [place, winner] of await findHiddenAmongChecked(desk, request, loaded)) {
    const { report } = checkFound(work, disk, place, winner)
    if (report) reports.set(place.path, report)
  }
  if (!request.isScan) for (const loop of findLoopsAround(desk, disk, request, loaded)) reports.set(loop.loop, reportLoop(loop))
  return [...reports.values()].sort((a, b) => (a.path < b.path ? -1 : 1))
}

/** Few checks meet a candidate, and the code that reads one is slow to load. */
async function foldersOfCandidates(desk: Desk, found: (SkillLocation | Loop)[]): Promise<Map<string, string[]>> {
  const candidates = found.filter((each): each is SkillLocation => 'path' in each && each.candidateId !== undefined)
  if (candidates.length === 0) return new Map()
  const { resourceFoldersOf } = await import('./resource-folders.ts')
  return new Map(candidates.map((place) => [place.path, resourceFoldersOf(desk, place)]))
}
