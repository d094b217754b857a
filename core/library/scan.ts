import { type Dirent, readdirSync, statSync } from 'node:fs'
import { sep } from 'node:path'
import { t } from '../messages.ts'
import { errnoOf, messageOf } from '../refusal.ts'
import { unlessMissing } from '../state/files.ts'
import { collectInSlices } from '../state/slices.ts'
import { SKILL_FILE } from './locate.ts'
import type { Root } from './roots.ts'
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
  /** Broken and hidden ones too, in the order in which they win a name. */
  skills: Skill[]
  faults: RootFault[]
  /** For the path of each hidden skill, the skill that DSH uses in its place. */
  hiddenBy: Map<string, Skill>
}

/** Reads the roots without blocking the event loop. A second scan reads only the files that changed. */
export async function scanLibrary(roots: Root[], signal?: AbortSignal): Promise<Library> {
  return assemble(roots, await collectInSlices(walk(roots), signal))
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

function* walk(roots: Root[]): Generator<Skill | RootFault> {
  for (const root of roots) {
    let entries: Dirent[] = []
    try {
      entries = unlessMissing(() => readdirSync(root.path, { withFileTypes: true })) ?? []
    } catch (error) {
      yield faultOf(root, root.path, error)
    }
    for (const entry of entries.sort((a, b) => a.name.localeCompare(b.name))) {
      if (entry.name === '.system' && root.source === 'user-dsh') continue
      const path = root.path + sep + entry.name
      try {
        // A link, or a junction on Windows, counts as what it points to.
        const target = entry.isSymbolicLink() ? unlessMissing(() => statSync(path)) : entry
        const file = target?.isDirectory() ? path + sep + SKILL_FILE : entry.name.endsWith('.md') ? path : undefined
        const skill = file && skillAt(file, root)
        if (skill && !isNoteToPeople(skill)) yield skill
      } catch (error) {
        yield faultOf(root, path, error)
      }
    }
  }
}

function isNoteToPeople({ folder, name, error }: Skill): boolean {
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

function assemble(roots: Root[], found: (Skill | RootFault)[]): Library {
  const skills = found.filter((item) => 'stamp' in item)
  const hiddenBy = new Map<string, Skill>()
  const earlier = new Map<string, Skill[]>()
  for (const skill of skills.filter(({ fields }) => fields)) {
    const namesakes = earlier.get(skill.name) ?? []
    const winner = namesakes.find((other) => meet(other.root, skill.root))
    if (winner) hiddenBy.set(skill.path, winner)
    else earlier.set(skill.name, [...namesakes, skill])
  }
  return { roots, skills, faults: found.filter((item) => 'message' in item), hiddenBy }
}

/** Whether skills of two roots contest a name. Two projects never share a session, nor do two sessions' shelves. */
function meet(a: Root, b: Root): boolean {
  return a.shelf !== b.shelf || (a.project === b.project && a.sessionId === b.sessionId)
}
