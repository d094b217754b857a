import { dirname } from 'node:path'
import { t } from '../../base/messages.ts'
import { isUnchecked } from '../../text/front-matter/codes.ts'
import { finding, type Finding } from '../../text/front-matter/finding.ts'
import { spanAt } from '../../text/text-edits.ts'
import { checkInPlace } from './check-in-place.ts'
import { withoutIgnored } from './check-skill.ts'
import type { Loop, PathsToCheck } from './find-skill-files.ts'
import { hiddenWarning } from './namesakes.ts'
import { isNote, type SkillLocation } from './place.ts'
import { readOrExplain } from './read-bytes.ts'
import { type Report, toDiagnostics } from './report.ts'
import { Disk } from './resources/disk.ts'

export interface CheckRequest extends PathsToCheck {
  /** The working folders, whose project skills can hide the user's. */
  cwds: string[]
  ignored?: readonly string[]
  signal?: AbortSignal
}

/** Files that threads check between them. Each takes the next one that `taken` has not counted yet. */
export interface SharedWork {
  request: Omit<CheckRequest, 'signal'>
  found: (SkillLocation | Loop)[]
  /** By path, where a candidate's relative paths start. */
  candidateFolders: Map<string, string[]>
  taken: Int32Array
}

interface Outcome {
  /** Absent for a note to people. */
  report?: Report | undefined
  /** The name that the skill contends for. Absent where DSH drops it, and for a candidate. */
  name?: string | undefined
}

export interface Checked extends Outcome {
  /** Its place in `found`. */
  index: number
}

/** Another thread that runs `checkShare`. */
export type Colleague = (work: SharedWork) => Promise<Checked[]>

export function* checkShare(work: SharedWork, disk = new Disk()): Generator<Checked> {
  for (let index; (index = Atomics.add(work.taken, 0, 1)) < work.found.length;) {
    const { report, name } = checkFound(work, disk, work.found[index]!)
    yield { index, report, name }
  }
}

/** `winner` is the path of the skill that hides this one. */
export function checkFound(
  { request, candidateFolders }: SharedWork,
  disk: Disk,
  found: SkillLocation | Loop,
  winner?: string,
): Outcome {
  if ('loop' in found) return { report: reportLoop(found) }
  const { paths, isScan, ignored = [] } = request
  const { path, candidateId } = found
  const bytes = readOrExplain(path)
  if ('code' in bytes) return { report: reportUnread(path, bytes) }
  const skill = checkInPlace(bytes, found, { disk, resourceFolders: candidateFolders.get(path) ?? [dirname(path)] })
  if (isNote(found, skill.errors) && (isScan || !paths.includes(path))) return {}
  const loads = isUnchecked(skill.errors[0]) ? null : skill.errors.length === 0
  const findings = winner && loads ? [...skill.findings, hiddenWarning(skill, winner)] : skill.findings
  const report = { path, loads, diagnostics: toDiagnostics(skill.text, withoutIgnored(findings, ignored)) }
  return { report, name: loads && candidateId === undefined ? skill.name : undefined }
}

export function reportLoop({ loop }: Loop): Report {
  const message = t('This link loops, so DSH loads no skill from any root. Remove the link.')
  return reportUnread(loop, finding('root.unreadable', spanAt(0), message))
}

function reportUnread(path: string, error: Finding): Report {
  return { path, loads: false, diagnostics: toDiagnostics('', [error]) }
}
