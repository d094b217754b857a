// Makes the listing of an archive or a commit read like a folder on disk.
import { posix } from 'node:path'
import { t } from '../../../base/messages.ts'
import { foldersAbove } from '../../../store/paths.ts'
import { LOCAL_FOLDER_MARKERS, localPartOf } from '../../../text/local-files.ts'
import { FileIndex } from './file-index.ts'
import { checkFileCount, faultyFile, isSkillFileName, isSkipped, localFile, type SourceFile } from './source-file.ts'

export interface ListedFile extends SourceFile {
  /** Its content is the path that it leads to. */
  isLink?: boolean
}

const MAX_LINK_BYTES = 4096
const MAX_LINKS_IN_A_ROW = 8

export function isLinkMode(mode: number): boolean {
  return (mode & 0o170000) === 0o120000
}

/** Replaces each link with the files that it leads to. A link that leaves the listing, loops or is broken gets a fault. */
export function withLinksFollowed(source: string, files: ListedFile[]): SourceFile[] {
  if (!files.some(({ isLink }) => isLink)) return files
  const index = new FileIndex(files)
  let steps = 0

  const targetOf = (link: ListedFile): string | undefined => {
    const written = link.bytes > MAX_LINK_BYTES ? '/' : link.read().toString()
    const target = posix.join(posix.dirname(link.path), written).replace(/\/$/, '')
    return /^(?:[/\\]|[A-Za-z]:)/.test(written) || /^\.\.(?:\/|$)/.test(target) ? undefined : target
  }

  /** What lies at `target`, as files at `path`. `trail` holds the links that led here. */
  const filesAt = (target: string, path: string, trail: ListedFile[]): SourceFile[] => {
    const onTheWay = foldersAbove(target)
      .map((folder) => index.fileAt(folder))
      .find((file) => file?.isLink)
    if (onTheWay) return follow(onTheWay, path, trail, target.slice(onTheWay.path.length))
    const found = index.find(target)
    if (found.length === 0) return [faultyFile(path, t('{0} is a link that leads nowhere.', path))]
    if (localPartOf(target)) return [localFile(path)]
    return found.flatMap((file) => {
      checkFileCount(source, 0, ++steps)
      const alias = path + file.path.slice(target.length)
      return file.isLink ? follow(file, alias, trail) : { ...file, path: alias, linkedTo: file.path }
    })
  }

  const follow = (link: ListedFile, path: string, trail: ListedFile[], rest = ''): SourceFile[] => {
    if (link.fault) return [faultyFile(path, link.fault)]
    const target = targetOf(link)
    if (target === undefined) return [faultyFile(path, t('{0} is a link that leads outside the folder.', path))]
    if (trail.includes(link) || trail.length > MAX_LINKS_IN_A_ROW || target === '.' || link.path.startsWith(`${target}/`))
      return [faultyFile(path, t('{0} is a link that loops.', path))]
    return filesAt(target + rest, path, [...trail, link])
  }

  return files.flatMap((file) => (file.isLink ? follow(file, file.path, []) : file))
}

/** Replaces each local file or folder of a skill with one entry that only names it, and drops skipped folders outside skills. */
export function withLocalFilesNamed(files: SourceFile[]): SourceFile[] {
  const foldersWith = (matches: (name: string) => boolean): Set<string> =>
    new Set(files.filter(({ path }) => matches(posix.basename(path))).map(({ path }) => foldersAbove(path).at(-1) ?? ''))
  const [skills, marked] = [foldersWith(isSkillFileName), foldersWith((name) => LOCAL_FOLDER_MARKERS.includes(name))]
  const named = new Set<string>()
  return files.flatMap((file) => {
    const skill = ['', ...foldersAbove(file.path)].find((folder) => skills.has(folder))
    if ((skill ?? file.path).split('/').some(isSkipped)) return []
    if (skill === undefined) return file
    const prefix = skill && `${skill}/`
    const inside = file.path.slice(prefix.length)
    const local = foldersAbove(inside).find((folder) => marked.has(prefix + folder)) ?? localPartOf(inside)
    if (local === undefined) return file
    if (named.has(prefix + local)) return []
    named.add(prefix + local)
    return localFile(prefix + local)
  })
}
