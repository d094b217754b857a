import { type Dirent, readdirSync, statSync } from 'node:fs'
import { relative, sep } from 'node:path'
import { t } from '../../base/messages.ts'
import { errnoOf, messageOf } from '../../base/refusal.ts'
import { collectInSlices } from '../../base/slices.ts'
import type { Desk } from '../../store/desk.ts'
import { unlessMissing } from '../../store/files.ts'
import { isInside } from '../../store/paths.ts'
import { withoutSecondLinks } from './links.ts'
import { SKILL_FILE } from './locate.ts'
import { compareEntryNames, findHidden } from './namesakes.ts'
import type { Root } from './roots.ts'
import { readSummaries, type Summary, WORTH_CACHING, writeSummaries } from './scan-cache.ts'
import { type Skill, skillAt } from './skill.ts'

/** Something in a root that DSH cannot list, such as a looping link. DSH then loads no file skill at all. */
export interface RootFault {
  root: Root
  path: string
  code: 'link-loop' | 'unreadable'
  message: string
}

export interface Library {
  roots: Root[]
  /** All skills, including broken and hidden ones, in the order in which they win a name. */
  skills: Skill[]
  faults: RootFault[]
  /** For the path of each hidden skill, the skill that DSH uses in its place. */
  hiddenBy: Map<string, Skill>
}

/** `undefined` carries no result. It only lets a scan in slices pause. */
type Step = Skill | RootFault | undefined

/** The roots that this process has scanned. They do not need the disk cache again. */
const scanned = new Set<string>()

/** Reads the roots without blocking the event loop. A second scan reads only the files that changed. */
export async function scanLibrary(roots: Root[], signal?: AbortSignal): Promise<Library> {
  return assemble(roots, await collectInSlices(walk(roots), signal))
}

/** Scans the same roots again, but checks only the skills that contain a `changed` path, as `watchRoots` reports them. */
export async function rescanLibrary({ roots, skills }: Library, changed: string[]): Promise<Library> {
  const stale = new Set(changed.flatMap((path) => roots.flatMap((root) => entryPathsReached(root, path))))
  const unchanged = new Map<string, Skill>()
  for (const skill of skills) {
    const entry = skill.folder ?? skill.path
    if (!stale.has(entry) && !stale.has(skill.root.path)) unchanged.set(entry, skill)
  }
  return assemble(roots, await collectInSlices(walk(roots, unchanged)))
}

export function scanLibrarySync(roots: Root[]): Library {
  return assemble(roots, [...walk(roots)])
}

/** The skills that DSH loads: those neither broken nor hidden. */
export function loadedSkills(library: Library): Skill[] {
  return library.skills.filter((skill) => skill.fields && !library.hiddenBy.has(skill.path))
}

/** The skill that DSH loads under `name`, else a broken one of that name. */
export function findSkill(library: Library, name: string): Skill | undefined {
  const named = library.skills.filter((skill) => skill.name === name)
  return named.find((skill) => skill.fields) ?? named[0]
}

/** The files that DSH would try to load from a root, in its order. None is read, and a folder's SKILL.md may not exist. */
export function skillPathsIn(root: Root): string[] {
  return entriesOf(root).flatMap((entry) => {
    try {
      return skillPathOf(root, entry) ?? []
    } catch {
      return [] // The link loops or is not readable. The library scan reports it.
    }
  })
}

function entriesOf({ path, source }: Root): Dirent[] {
  return (unlessMissing(() => readdirSync(path, { withFileTypes: true })) ?? [])
    .filter(({ name }) => name !== '.system' || source !== 'user-dsh')
    .sort((a, b) => compareEntryNames(a.name, b.name))
}

function skillPathOf(root: Root, entry: Dirent): string | undefined {
  const path = root.path + sep + entry.name
  // A link, or a junction on Windows, counts as what it points to.
  const target = entry.isSymbolicLink() ? unlessMissing(() => statSync(path)) : entry
  return target?.isDirectory() ? path + sep + SKILL_FILE : entry.name.endsWith('.md') ? path : undefined
}

/** The direct entry of the root that contains `path`. If `path` is the root or is above it, returns the root. */
function entryPathsReached(root: Root, path: string): string[] {
  if (isInside(path, root.path)) return [root.path]
  return isInside(root.path, path) ? [root.path + sep + relative(root.path, path).split(sep)[0]] : []
}

function* walk(roots: Root[], unchanged?: Map<string, Skill>): Generator<Step> {
  const walked = new Set<string>()
  for (const root of roots) {
    // An option may repeat a standard root. Scanned twice, its skills would hide themselves.
    if (walked.has(root.path)) continue
    walked.add(root.path)
    let entries: Dirent[] = []
    try {
      entries = entriesOf(root)
    } catch (error) {
      yield faultOf(root, root.path, error)
    }
    yield
    if (root.desk && entries.length >= WORTH_CACHING && !scanned.has(root.path)) yield* walkWithCache(root.desk, root, entries)
    else for (const entry of entries) yield unchanged?.get(root.path + sep + entry.name) ?? readEntry(root, entry)
  }
}

function* walkWithCache(desk: Desk, root: Root, entries: Dirent[]): Generator<Step> {
  const summaries = yield* readSummaries(desk, root)
  const skills: Skill[] = []
  for (const entry of entries) {
    const found = readEntry(root, entry, summaries)
    if (isSkill(found) && found.fields) skills.push(found)
    yield found
  }
  scanned.add(root.path)
  const uncached = skills.filter(({ path, stamp }) => summaries.get(path)?.stamp !== stamp)
  if (uncached.length >= WORTH_CACHING) yield* writeSummaries(desk, root, skills)
}

function readEntry(root: Root, entry: Dirent, summaries?: Map<string, Summary>): Step {
  try {
    const file = skillPathOf(root, entry)
    const skill = file === undefined ? undefined : skillAt(file, root, summaries?.get(file))
    return skill && !isReadme(skill) ? skill : undefined
  } catch (error) {
    return faultOf(root, root.path + sep + entry.name, error)
  }
}

function isSkill(step: Step): step is Skill {
  return step !== undefined && 'stamp' in step
}

function isReadme({ folder, name, error }: Skill): boolean {
  return folder === undefined && error?.code === 'front-matter.missing' && /^readme/i.test(name)
}

function faultOf(root: Root, path: string, error: unknown): RootFault {
  return errnoOf(error) === 'ELOOP'
    ? {
        root,
        path,
        code: 'link-loop',
        message: t('{0} is a link that loops, so DSH loads no skill from any root. Remove the link.', path),
      }
    : { root, path, code: 'unreadable', message: t('{0} cannot be read: {1}', path, messageOf(error)) }
}

function assemble(roots: Root[], found: Step[]): Library {
  const skills = withoutSecondLinks(found.filter(isSkill))
  const faults = found.filter((step): step is RootFault => step !== undefined && !isSkill(step))
  const hidden = findHidden(skills.filter(({ fields }) => fields))
  return { roots, skills, faults, hiddenBy: new Map([...hidden].map(([{ path }, winner]) => [path, winner])) }
}
