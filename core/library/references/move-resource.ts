import { dirname, join, relative, resolve, sep } from 'node:path'
import { isInside } from '../../store/paths.ts'
import { ParsedMarkdown } from '../../text/markdown.ts'
import type { Edit } from '../../text/text-edits.ts'
import { Disk, SKIPPED_FOLDERS } from './disk.ts'
import { findResolved, writePath } from './references.ts'

export interface Move {
  from: string
  to: string
}

/** The Markdown files of a skill, which may be a whole repository. */
export function markdownFilesIn(folder: string, disk = new Disk()): string[] {
  return [...disk.list(folder).values()].flatMap((entry) => {
    if (entry.isDirectory()) return SKIPPED_FOLDERS.includes(entry.name) ? [] : markdownFilesIn(join(folder, entry.name), disk)
    return /\.md$/i.test(entry.name) ? join(folder, entry.name) : []
  })
}

/** The edits that keep the paths in one of a skill's Markdown files right when files or folders of that skill move. */
export function editsForMoves(file: { path: string; text: string }, skillFolder: string, moves: Move[]): Edit[] {
  const moved = (path: string): string => {
    const move = moves.find(({ from }) => isInside(from, path))
    return move ? join(move.to, relative(move.from, path)) : path
  }
  const ownFolder = dirname(file.path)
  const around = { disk: new Disk(), resourceFolders: [ownFolder, skillFolder] }
  return findResolved(new ParsedMarkdown(file.text), around).flatMap((reference) => {
    const { target, path, start, end } = reference
    if (!target) return []
    const isFromOwnFolder = resolve(ownFolder, target.spelling) === resolve(target.path)
    const [before, after] = isFromOwnFolder ? [ownFolder, dirname(moved(file.path))] : [skillFolder, skillFolder]
    const newPath = relative(after, moved(target.path)).replaceAll(sep, '/')
    if (newPath === relative(before, target.path).replaceAll(sep, '/')) return []
    const written = (path.startsWith('./') && !newPath.startsWith('..') ? './' : '') + newPath + (path.endsWith('/') ? '/' : '')
    return { start, end, text: writePath(file.text, reference, written) }
  })
}
