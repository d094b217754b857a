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
import { mergeEdits } from '../../text/merging/merge.ts'

export interface MergedFiles {
  files: VersionFiles
  /** The text files that both sides changed, and that were merged line by line. */
  merged: string[]
  /** Both sides changed these in ways that cannot be merged, so they stay as the person has them. */
  kept: string[]
}

export interface FileChanges {
  /** The files that the candidate adds or changes. */
  own: VersionFiles
  removed: string[]
}

/** Applies changes that were made to `base` to the files that a skill has `today`. */
export function mergeFiles(desk: Desk, base: VersionFiles, today: VersionFiles, { own, removed }: FileChanges): MergedFiles {
  const result: MergedFiles = { files: new Map(today), merged: [], kept: [] }
  for (const path of new Set([...own.keys(), ...removed])) {
    const [old, current, wanted] = [base.get(path), today.get(path), own.get(path)]
    const content = isSameContent(old, current)
      ? wanted
      : isSameContent(old, wanted) || isSameContent(current, wanted)
        ? current
        : 'both'
    const file = content === 'both' ? mergeText(desk, old, current, wanted) : content
    if (content === 'both') result[file ? 'merged' : 'kept'].push(path)
    if (file) result.files.set(path, withMode(file, old, current, wanted))
    else if (content !== 'both') result.files.delete(path)
  }
  return result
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
