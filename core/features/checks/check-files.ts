import { t } from '../../base/messages.ts'
import { collectInSlices } from '../../base/slices.ts'
import { Disk } from '../../library/references/disk.ts'
import { rootOfSkill } from '../../library/skills/locate.ts'
import type { Desk } from '../../store/desk.ts'
import { isUnchecked } from '../../text/front-matter/codes.ts'
import { finding, type Finding } from '../../text/front-matter/finding.ts'
import { spanAt } from '../../text/text-edits.ts'
import { checkAtLocation } from './check-at-location.ts'
import { withoutIgnored } from './check-skill.ts'
import { findSkillFiles, type Loop, type PathsToCheck, uniqueByRealPath } from './find-skill-files.ts'
import { goneFinder, type GoneFinder } from './gone-skills.ts'
import { isReadme, type SkillLocation } from './location.ts'
import { hiddenWarning } from './namesakes.ts'
import { findHiddenAmongChecked, findLoopsAround, type Loaded } from './other-roots.ts'
import { readOrExplain } from './read-bytes.ts'
import { type Report, toDiagnostics } from './report.ts'
import { resourceFoldersOf } from './resource-folders.ts'

export interface CheckRequest extends PathsToCheck {
  /** The working folders, whose project skills can hide the user's. */
  cwds: string[]
  ignored?: readonly string[]
  signal?: AbortSignal
}

/** Checks skill files, and all the skills below folders. One report a file, sorted by path. */
export async function checkFiles(desk: Desk, given: CheckRequest): Promise<Report[]> {
  const request = { ...given, findGone: goneFinder(desk, given.cwds) }
  const disk = new Disk()
  const reports = new Map<string, Report>()
  const loaded: Loaded[] = []
  const found = uniqueByRealPath(await collectInSlices(findSkillFiles(desk, disk, request), request.signal))
  function* checkEach(): Generator<void> {
    for (const each of found) {
      const { report, name }: CheckedFile = 'loop' in each ? { report: reportLoop(each) } : checkFile(desk, disk, request, each)
      if (report) reports.set(report.path, report)
      if (name !== undefined && 'path' in each)
        loaded.push({ name, location: each, path: each.path, root: each.root ?? rootOfSkill(desk, each.path) })
      yield
    }
  }
  await collectInSlices(checkEach(), request.signal)
  // Hidden skills are known only after all names are read, so they are checked a second time.
  for (const [location, winner] of await findHiddenAmongChecked(desk, request, loaded)) {
    const { report } = checkFile(desk, disk, request, location, winner)
    if (report) reports.set(report.path, report)
  }
  if (!request.isScan) for (const loop of findLoopsAround(desk, disk, request, loaded)) reports.set(loop.loop, reportLoop(loop))
  return [...reports.values()].sort((a, b) => (a.path < b.path ? -1 : 1))
}

interface CheckedFile {
  /** Absent for a README, which is not a skill. */
  report?: Report
  /** The name under which DSH would load the file. Absent for a broken skill and for a candidate. */
  name?: string | undefined
}

/** `winner` is the path of the skill that hides this one. */
function checkFile(
  desk: Desk,
  disk: Disk,
  request: CheckRequest & { findGone: GoneFinder },
  location: SkillLocation,
  winner?: string,
): CheckedFile {
  const { paths, isScan, ignored = [] } = request
  const { path, candidateId } = location
  const bytes = readOrExplain(path)
  if ('code' in bytes) return { report: reportUnread(path, bytes) }
  const skill = checkAtLocation(bytes, location, { disk, resourceFolders: resourceFoldersOf(desk, location) })
  if (isReadme(location, skill.errors) && (isScan || !paths.includes(path))) return {}
  const loads = isUnchecked(skill.errors[0]) ? null : skill.errors.length === 0
  const gone = location.root ? request.findGone(skill.text, location.root) : []
  const findings = [...skill.findings, ...gone, ...(winner && loads ? [hiddenWarning(skill, winner)] : [])]
  const report = { path, loads, diagnostics: toDiagnostics(skill.text, withoutIgnored(findings, ignored)) }
  return { report, name: loads && candidateId === undefined ? skill.name : undefined }
}

function reportLoop({ loop }: Loop): Report {
  const message = t('This link loops, so DSH loads no skill from any root. Remove the link.')
  return reportUnread(loop, finding('root.unreadable', spanAt(0), message))
}

function reportUnread(path: string, error: Finding): Report {
  return { path, loads: isUnchecked(error) ? null : false, diagnostics: toDiagnostics('', [error]) }
}
