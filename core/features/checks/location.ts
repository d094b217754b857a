import { existsSync } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import { candidateIdOf, rootContaining, SKILL_FILE, skillFileIn } from '../../library/skills/locate.ts'
import type { Root } from '../../library/skills/roots.ts'
import type { Desk } from '../../store/desk.ts'

/** The location of a file that is meant as a skill. */
export interface SkillLocation {
  path: string
  /** Absent for a candidate, and for a skill in no root, as in a repository of skills. */
  root: Root | undefined
  candidateId: string | undefined
  /** DSH does not read a file whose layout is `wrong-name` or `too-deep`. */
  layout: 'folder' | 'flat' | 'wrong-name' | 'too-deep'
  /** The skill name that the folder or file name suggests. */
  folderName: string | undefined
  /** Set by a walk, which can reach one file by several links. */
  realPath?: string
}

const MARKDOWN_EXTENSION = /\.(?:md|markdown|mdx)(?:\.txt)?$/i
const NEARLY_SKILL_FILE = /^skills?\.(?:md|markdown|mdx|txt)(?:\.txt|\.md)?$/i

/** Returns undefined if the path shows that the file is not meant as a skill. */
export function locationOf(desk: Desk, given: string, root = rootContaining(desk, given)): SkillLocation | undefined {
  // On Windows an editor may write the root's path in another case.
  const path = !root || given.startsWith(root.path) ? given : join(root.path, relative(root.path, given))
  const layout = layoutOf(path, root)
  if (!layout) return undefined
  const folderName = dirname(path) === root?.path ? flatName(path) : basename(dirname(path))
  return { path, root, candidateId: root ? undefined : candidateIdOf(desk, path), layout, folderName }
}

/** The location of a file that a person named explicitly. Such a file counts as a skill in any folder. */
export function locationOfNamedFile(desk: Desk, path: string): SkillLocation {
  const root = rootContaining(desk, path)
  const layout = root || !path.endsWith('.md') ? 'wrong-name' : 'flat'
  return locationOf(desk, path, root) ?? { path, root, candidateId: undefined, layout, folderName: flatName(path) }
}

/** Whether DSH looks at the file in one of its roots, which makes it a skill on a shelf. */
export function isOnShelf({ root, layout }: SkillLocation): boolean {
  return root !== undefined && (layout === 'folder' || layout === 'flat')
}

function layoutOf(path: string, root: Root | undefined): SkillLocation['layout'] | undefined {
  const [file, folder] = [basename(path), dirname(path)]
  if (folder === root?.path) return file.endsWith('.md') ? 'flat' : MARKDOWN_EXTENSION.test(file) ? 'wrong-name' : undefined
  const isInSkillFolder = dirname(folder) === root?.path
  if (file === SKILL_FILE) {
    if (root && !isInSkillFolder) return 'too-deep'
    return root?.source === 'user-dsh' && basename(folder) === '.system' ? 'wrong-name' : 'folder'
  }
  const isCaseOnly = file.toLowerCase() === SKILL_FILE.toLowerCase()
  if (!isCaseOnly && !(isInSkillFolder && (NEARLY_SKILL_FILE.test(file) || file === `${basename(folder)}.md`))) return undefined
  if (!existsSync(skillFileIn(folder))) return 'wrong-name'
  // On Windows and macOS, skill.md is the file that DSH opens as SKILL.md.
  return isCaseOnly && (isInSkillFolder || !root) ? 'folder' : undefined
}

/** The folder of the skill that `path` is a resource of. */
export function skillFolderAbove(path: string): string | undefined {
  for (let folder = dirname(path); folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(skillFileIn(folder))) return folder
  }
  return undefined
}

/** A README without front matter is a note to people, even in a root. */
export function isReadme({ path }: SkillLocation, errors: readonly { code: string }[]): boolean {
  return errors[0]?.code === 'front-matter.missing' && /^readme/i.test(basename(path))
}

function flatName(path: string): string | undefined {
  return basename(path) === SKILL_FILE ? undefined : basename(path).replace(MARKDOWN_EXTENSION, '')
}
