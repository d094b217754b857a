// The three-way merge of the files beside SKILL.md. It works file by file, and never drops an edit that the person made.
import {
  fileWithText,
  isExecutable,
  isSameContent,
  modeOf,
  textOf,
  type VersionFile,
  type VersionFiles,
} from '../../library/skills/file-lists.ts'
import type { Desk } from '../../store/desk.ts'
import { foldersAbove } from '../../store/paths.ts'
import { mergeEdits } from '../../text/merging/merge.ts'
import { findRenames } from './renamed-files.ts'

/** The paths that one file has in the base, on the shelf, in the candidate and after the accept. They differ if a side renamed it. */
export interface FilePaths {
  base: string
  today: string
  own: string
  result: string
}

export interface MergedFiles {
  files: VersionFiles
  /** The files that both sides changed, by an edit or a rename, and that were merged. */
  merged: FilePaths[]
  /** Both sides changed these in ways that cannot be merged, so they stay as the person has them. */
  kept: string[]
}

export interface FileChanges {
  /** The files that the candidate adds or changes. */
  own: VersionFiles
  removed: string[]
}

/** Applies changes that were made to `base` to the files that a skill has `today`. */
export function mergeFiles(desk: Desk, base: VersionFiles, today: VersionFiles, changes: FileChanges): MergedFiles {
  const result: MergedFiles = { files: new Map(today), merged: [], kept: [] }
  for (const paths of pathsOfChanges(desk, base, today, changes)) {
    const [old, current, wanted] = [base.get(paths.base), today.get(paths.today), changes.own.get(paths.own)]
    const content = isSameContent(old, current)
      ? wanted
      : isSameContent(old, wanted) || isSameContent(current, wanted)
        ? current
        : 'both'
    const file = content === 'both' ? mergeText(desk, old, current, wanted) : content
    if (content === 'both' && !file) {
      result.kept.push(paths.today)
      if (wanted && !today.has(paths.result) && paths.result !== paths.base) result.files.set(paths.result, wanted)
      continue
    }
    if (file && (content === 'both' || paths.today !== paths.own)) result.merged.push(paths)
    if (!file || paths.today !== paths.result) result.files.delete(paths.today)
    if (file) result.files.set(paths.result, withMode(file, old, current, wanted))
  }
  return withoutBlockedFiles(result, today)
}

/** A change follows a file that the person renamed, and the person's edit follows a file that the candidate renames. */
function pathsOfChanges(desk: Desk, base: VersionFiles, today: VersionFiles, { own, removed }: FileChanges): FilePaths[] {
  const only = (files: VersionFiles, matches: (path: string) => boolean): VersionFiles =>
    new Map([...files].filter(([path]) => matches(path)))
  const isEdited = (path: string): boolean => today.has(path) && !isSameContent(base.get(path), today.get(path))
  const isRemoved = (path: string): boolean => !own.has(path) && removed.includes(path)
  const byPerson = findRenames(
    desk,
    only(base, (path) => own.has(path) && !today.has(path)),
    only(today, (path) => !base.has(path) && !own.has(path)),
  )
  const byCandidate = findRenames(
    desk,
    only(base, (path) => isEdited(path) && isRemoved(path)),
    only(own, (path) => !base.has(path) && !today.has(path)),
  )
  const byBoth = findRenames(
    desk,
    only(base, (path) => !today.has(path) && isRemoved(path)),
    only(own, (path) => !base.has(path) && today.has(path)),
  )
  const newNames = new Set([...byCandidate.values(), ...byBoth.values()])
  return [...new Set([...own.keys(), ...removed])]
    .filter((path) => !newNames.has(path))
    .map((path) => {
      const [onShelf, inCandidate] = [byPerson, byCandidate].map((renames) => renames.get(path) ?? byBoth.get(path))
      return { base: path, today: onShelf ?? path, own: inCandidate ?? path, result: onShelf ?? inCandidate ?? path }
    })
}

/** A new file cannot be written where the person's side keeps a folder, nor below a file that it keeps. */
function withoutBlockedFiles({ files, merged, kept }: MergedFiles, today: VersionFiles): MergedFiles {
  const clashes = [...files.keys()].flatMap((path) =>
    foldersAbove(path)
      .filter((folder) => files.has(folder))
      .map((folder) => (today.has(folder) ? { stays: folder, blocked: path } : { stays: path, blocked: folder })),
  )
  for (const { blocked } of clashes) files.delete(blocked)
  return {
    files,
    merged: merged.filter(({ result }) => files.has(result)),
    kept: [...new Set([...kept, ...clashes.map(({ stays }) => stays)])],
  }
}

function mergeText(desk: Desk, ...[old, current, wanted]: (VersionFile | undefined)[]): VersionFile | undefined {
  const [oldText, currentText, wantedText] = [old, current, wanted].map((file) => file && textOf(desk, file))
  if (currentText === undefined || wantedText === undefined) return undefined
  return fileWithText(mergeEdits(oldText ?? '', currentText, wantedText).text, current)
}

/** A file keeps its permissions, unless the candidate changes whether it is executable. */
function withMode(file: VersionFile, ...[old, current, wanted]: (VersionFile | undefined)[]): VersionFile {
  const mode = modeOf(current)
  if ('link' in file.state || mode === undefined) return file
  if (!wanted || isExecutable(old) === isExecutable(wanted)) return { ...file, state: { ...file.state, mode } }
  return { ...file, state: { ...file.state, mode: isExecutable(wanted) ? mode | ((mode & 0o444) >> 2) : mode & ~0o111 } }
}
