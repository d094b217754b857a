import { statSync } from 'node:fs'
import { finding, type Finding } from '../format/finding.ts'
import { spanAt } from '../format/text-edits.ts'
import { rootOfSkill } from '../library/locate.ts'
import type { Root } from '../library/roots.ts'
import { scanLibrary } from '../library/scan.ts'
import { t } from '../messages.ts'
import { errnoOf, Refusal } from '../refusal.ts'
import type { Desk } from '../state/desk.ts'
import { unlessMissing } from '../state/files.ts'
import { isInside } from '../state/paths.ts'
import { collectInSlices } from '../state/slices.ts'
import { checkInPlace, resourceFoldersOf } from './check-in-place.ts'
import { withoutIgnored } from './check-skill.ts'
import { findSkillFiles, type Loop } from './find-skill-files.ts'
import { type Contender, hiddenWarning, isOtherFile, rootsAround, winnerAmong } from './namesakes.ts'
import { isNote, placeOf, placeOfNamed, type Place } from './place.ts'
import { readOrExplain } from './read-bytes.ts'
import { type Report, toDiagnostics } from './report.ts'
import { Disk } from './resources/disk.ts'

export interface CheckRequest {
  /** Absolute paths of files and folders. */
  paths: string[]
  /** The working folders, whose project skills can hide the user's. */
  cwds: string[]
  /** The paths were not named by a person: one that is missing, or is no skill, is passed over. */
  isScan?: boolean
  ignored?: readonly string[]
  signal?: AbortSignal
}

interface Loaded extends Contender {
  name: string
  place: Place
}

export interface Checked {
  report: Report
  /** Absent where DSH drops it. */
  contender?: Loaded
}

/** Files that several threads check between them. Each takes the next one that `taken` has not counted yet. */
export interface SharedWork {
  desk: Desk
  request: Omit<CheckRequest, 'signal'>
  found: (Place | Loop)[]
  taken: Int32Array
}

/** Another thread that runs `checkShare`. */
export type Colleague = (work: SharedWork) => Promise<(Checked | undefined)[]>

export function* checkShare({ desk, request, found, taken }: SharedWork, disk = new Disk()): Generator<Checked | undefined> {
  for (let next; (next = found[Atomics.add(taken, 0, 1)]);) {
    yield 'loop' in next ? { report: refused(next.loop, loopingLink()) } : check(desk, request, disk, next)
  }
}

function check(desk: Desk, request: CheckRequest, disk: Disk, place: Place, winner?: string): Checked | undefined {
  const { paths, isScan, ignored = [] } = request
  const bytes = readOrExplain(place.path)
  if ('code' in bytes) return { report: refused(place.path, bytes) }
  const skill = checkInPlace(bytes, place, { disk, resourceFolders: resourceFoldersOf(desk, place) })
  if (isNote(place, skill.errors) && (isScan || !paths.includes(place.path))) return undefined
  const loads = skill.errors.length === 0
  const findings = winner && loads ? [...skill.findings, hiddenWarning(skill, winner)] : skill.findings
  const report = { path: place.path, loads, diagnostics: toDiagnostics(skill.text, withoutIgnored(findings, ignored)) }
  if (!loads || place.candidateId !== undefined) return { report }
  return { report, contender: { name: skill.name!, path: place.path, place, root: place.root ?? rootOfSkill(desk, place.path) } }
}

/** Checks skill files, and all the skills below folders. One report a file, sorted by path. */
export async function checkFiles(desk: Desk, request: CheckRequest, colleague?: Colleague): Promise<Report[]> {
  const { signal, ...plainRequest } = request
  const disk = new Disk()
  const found = await collectInSlices(findAll(desk, disk, request), signal)
  const work = { desk, request: plainRequest, found, taken: new Int32Array(new SharedArrayBuffer(4)) }
  const shares = await Promise.all([colleague?.(work) ?? [], collectInSlices(checkShare(work, disk), signal)])
  const checked = shares.flat().filter((each) => each !== undefined)
  const reports = new Map(checked.map(({ report }) => [report.path, report]))
  for (const [place, winner] of await findHidden(
    desk,
    request,
    checked.flatMap(({ contender }) => contender ?? []),
  )) {
    reports.set(place.path, check(desk, request, disk, place, winner)?.report ?? reports.get(place.path)!)
  }
  return [...reports.values()].sort((a, b) => (a.path < b.path ? -1 : 1))
}

export function* findAll(desk: Desk, disk: Disk, { paths, isScan }: CheckRequest): Generator<Place | Loop> {
  for (const path of new Set(paths)) {
    try {
      const stats = unlessMissing(() => statSync(path))
      const place = stats?.isFile() ? (isScan ? placeOf : placeOfNamed)(desk, path) : undefined
      if (stats?.isDirectory()) yield* findSkillFiles(desk, disk, path)
      else if (place) yield place
      else if (!isScan) throw new Refusal('not-found', t('There is no file or folder at {0}.', path))
    } catch (error) {
      if (errnoOf(error) !== 'ELOOP') throw error
      yield { loop: path }
    }
  }
}

function loopingLink(): Finding {
  return finding('root.unreadable', spanAt(0), t('This link loops, so DSH loads no skill from any root. Remove the link.'))
}

function refused(path: string, error: Finding): Report {
  return { path, loads: false, diagnostics: toDiagnostics('', [error]) }
}

/** Each checked skill that another hides, with the winner's path. Only the roots that were not checked whole are read for this. */
async function findHidden(desk: Desk, { paths, cwds, signal }: CheckRequest, checked: Loaded[]): Promise<[Place, string][]> {
  const contests = new Map<string, Root[]>()
  for (const { root } of checked) {
    if (contests.has(root.path)) continue
    const around = rootsAround(desk, root, cwds)
    contests.set(root.path, around.slice(0, around.findIndex(({ path }) => path === root.path) + 1))
  }
  const unchecked = new Map(
    [...contests.values()]
      .flat()
      .filter((root) => root.source !== 'custom' && !paths.some((path) => isInside(path, root.path)))
      .map((root) => [root.path, root]),
  )
  const { skills } = await scanLibrary([...unchecked.values()], signal)
  const namesakes = new Map<string, Contender[]>()
  for (const skill of [...checked, ...skills.filter(({ fields }) => fields)]) {
    if (!namesakes.get(skill.name)?.push(skill)) namesakes.set(skill.name, [skill])
  }
  const winners = new Map<string, string>()
  return checked.flatMap(({ name, root, path, place }) => {
    if (namesakes.get(name)!.length === 1) return []
    const contest = `${name} ${root.path}`
    if (!winners.has(contest)) winners.set(contest, winnerAmong(namesakes.get(name)!, contests.get(root.path)!)!.path)
    const winner = winners.get(contest)!
    return isOtherFile(path, winner) ? [[place, winner]] : []
  })
}
