// Sorts the files of a source into skills.
import { posix } from 'node:path'
import { MAX_SKILL_BYTES } from '../../../base/limits.ts'
import { flatMapInSlices } from '../../../base/slices.ts'
import { foldersAbove } from '../../../store/paths.ts'
import type { Finding } from '../../../text/front-matter/finding.ts'
import { repairSkill } from '../../../text/front-matter/repair.ts'
import { parseSkill } from '../../../text/front-matter/skill-file.ts'
import { slugify } from '../../../text/front-matter/skill-name.ts'
import { below, folderOf, isWithin } from '../sources/file-index.ts'
import { isSkillFileName, type SourceFile } from '../sources/source-file.ts'
import type { Source } from '../sources/source.ts'
import { isMaterial, mayHoldFlatSkill } from './places.ts'

export interface SourceSkill {
  file: SourceFile
  /** Its folder in the source. A flat skill has none. */
  folder: string | undefined
  /** The name of its folder or of its flat file, or the source's name for a skill at the top. */
  folderName: string
  /** The folders from the one that the person asked for down to the skill. */
  folders: string[]
  /** Its other files, by their paths in the source. */
  resources: SourceFile[]
  /** Empty if the file cannot be read. */
  text: Buffer
  /** Why DSH would not load the text as it is. */
  error: Finding | undefined
  /** The name that DSH can load it under. */
  name: string
  /** The name as the author wrote it. */
  writtenName: string
  description: string
}

const PROJECT_FILES = ['README.md', 'package.json', 'pyproject.toml', 'Cargo.toml', 'go.mod']

/** Finds the skills at any depth, sorted by path. Copies and test data are among them. */
export async function findSkills(source: Source): Promise<SourceSkill[]> {
  const files = source.files.toSorted((a, b) => (a.path < b.path ? -1 : 1))
  const skillFiles = files.filter(({ path, isLocal }) => !isLocal && isSkillFileName(posix.basename(path)))
  await source.load(skillFiles.filter(isReadable))
  const byFolder = new Map<string, SourceSkill>()
  const ownerOf = (path: string): SourceSkill | undefined =>
    byFolder.get(['', ...foldersAbove(path)].findLast((folder) => byFolder.has(folder)) ?? '')

  // Outer skills come first, because a SKILL.md inside one may be only its material.
  await flatMapInSlices(
    skillFiles.toSorted((a, b) => folderOf(a.path).length - folderOf(b.path).length),
    (file) => {
      const [folder, outer] = [folderOf(file.path), ownerOf(file.path)]
      if (outer && (outer.folder === folder || isMaterialOf(outer, folder, source))) return []
      const skill = identify(source, file, folder)
      if (!outer || looksLikeSkill(skill.text)) byFolder.set(folder, skill)
      return []
    },
  )
  const loose: SourceFile[] = []
  for (const file of files) {
    const owner = ownerOf(file.path)
    if (file.path === source.namedFile && file !== owner?.file) loose.push(file)
    else if (owner && owner.file !== file && !isRepositoryPlumbing(owner, file)) owner.resources.push(file)
    else if (
      !owner &&
      /\.md$/i.test(file.path) &&
      isReadable(file) &&
      mayHoldFlatSkill(foldersTo(source, folderOf(file.path)), posix.basename(file.path))
    )
      loose.push(file)
  }
  await source.load(loose.filter(isReadable))
  const flat = await flatMapInSlices(loose, (file) => {
    if (file.path !== source.namedFile && !looksLikeSkill(file.read())) return []
    const skill = identify(source, file, undefined)
    return file.path === source.namedFile || isFlatSkill(source, skill) ? [skill] : []
  })
  return [...byFolder.values(), ...flat].sort((a, b) => (a.file.path < b.file.path ? -1 : 1))
}

function isReadable({ fault, bytes }: SourceFile): boolean {
  return fault === undefined && bytes <= MAX_SKILL_BYTES
}

/** A link to a folder inside a skill's material means that folder. */
function isMaterialOf(outer: SourceSkill, folder: string, { scope }: Source): boolean {
  const from = isWithin(outer.folder!, scope) && isWithin(scope, folder) ? scope : outer.folder!
  const between = below(from, folder).split('/')
  // In a pack's `skills` folder, `docs` and `templates` are names like any other.
  return isMaterial(between.includes('skills') ? between.slice(0, between.indexOf('skills')) : between)
}

/** A repository that is one skill often links `.claude/skills/<name>` back to its own top. */
function isRepositoryPlumbing({ folder }: SourceSkill, { path, fault }: SourceFile): boolean {
  const isLinkBack = fault !== undefined && /^(?:\.[\w-]+\/)?skills(?:\/[^/]+)?$/.test(path)
  return folder === '' && (isLinkBack || /^\.(?:github\/|git(?:ignore|attributes|modules)$)/.test(path))
}

function foldersTo({ scope }: Source, folder: string): string[] {
  return (isWithin(scope, folder) ? below(scope, folder) : folder).split('/').filter(Boolean)
}

function identify(source: Source, file: SourceFile, folder: string | undefined): SourceSkill {
  const folderName =
    folder === undefined ? posix.basename(file.path).slice(0, -'.md'.length) : posix.basename(folder) || source.name
  const text = isReadable(file) ? file.read() : Buffer.alloc(0)
  const asFound = parseSkill(text)
  const parsed = asFound.loads || text.length === 0 ? asFound : parseSkill(repairSkill(text.toString(), folderName))
  const repairedName = parsed.loads ? parsed.fields.name : slugify(parsed.name ?? folderName)
  const writtenName = asFound.loads ? repairedName : (asFound.name ?? folderName)
  // The folder `web` gives a poor name for `video-sdk/web`, once that is on a shelf with all other skills.
  const name = /[/:]/.test(writtenName) && slugify(writtenName).endsWith(`-${repairedName}`) ? slugify(writtenName) : repairedName
  return {
    file,
    folder,
    folderName,
    folders: foldersTo(source, folder ?? file.path.slice(0, -'.md'.length)),
    resources: [],
    text,
    error: asFound.loads ? undefined : asFound.error,
    name,
    writtenName,
    description: (parsed.loads ? parsed.fields.description : parsed.description) ?? '',
  }
}

/** A loose test, so that a broken skill is reported instead of skipped. Removing NULs makes UTF-16 readable. */
function looksLikeSkill(bytes: Buffer): boolean {
  const head = bytes.subarray(0, 4096).toString().replaceAll('\0', '')
  return (
    head.slice(0, 40).includes('---') && /^["']?name["']? ?[:：]/im.test(head) && /^["']?description["']? ?[:：]/im.test(head)
  )
}

/** A project's documents and a subagent's definition have a name and a description too. */
function isFlatSkill(source: Source, { file, folderName, writtenName, text }: SourceSkill): boolean {
  if (posix.basename(folderOf(file.path) || (source.git ? '' : source.name)) === 'skills') return true
  const isProject =
    source.git !== undefined || PROJECT_FILES.some((name) => source.find(posix.join(source.scope, name)).length > 0)
  const frontMatter = text.toString().split(/^---/m)[1] ?? ''
  return (
    !/^(?:tools|color|layout|sidebar_\w+):/m.test(frontMatter) && (!isProject || slugify(writtenName) === slugify(folderName))
  )
}
