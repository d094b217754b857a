import { join } from 'node:path'
import { describeFileDiff, type FileDiff, isScript, shownTextOf } from '../../core/library/file-diffs.ts'
import { isExecutable, readableTextOf, sizeOf, type VersionFile } from '../../core/library/skills/file-lists.ts'
import type { Desk } from '../../core/store/desk.ts'
import { type DiffSide, unifiedDiff } from '../../core/text/merging/unified-diff.ts'

/** A unified diff of the files beside SKILL.md. Each starts with a line that says what happens to the file. */
export function patchOfFiles(desk: Desk, diffs: FileDiff[], oldFolder: string, newFolder: string): string {
  const side = (folder: string, path: string, file: VersionFile | undefined): DiffSide | undefined =>
    file && { label: join(folder, path), text: shownTextOf(desk, file) }
  return diffs
    .map((diff) => {
      const { path, change, before, after } = diff
      const isText = [before, after].some((file) => file && readableTextOf(desk, file) !== undefined)
      const patch = change !== 'mode' && isText ? unifiedDiff(side(oldFolder, path, before), side(newFolder, path, after)) : ''
      return `${fileLine(desk, diff)}\n${patch}`
    })
    .join('')
}

export function fileLine(desk: Desk, diff: FileDiff): string {
  return `File: ${diff.path} (${describeFileDiff(desk, diff).join(', ')})`
}

/** The changed files as `--json` prints them. */
export function fileSummaries(desk: Desk, diffs: FileDiff[]): object[] {
  return diffs.map((diff) => {
    const { path, change, before, after } = diff
    const file = (after ?? before)!
    const binary = 'hash' in file.state && readableTextOf(desk, file) === undefined
    return { path, change, bytes: sizeOf(desk, file), binary, executable: isExecutable(after), script: isScript(desk, diff) }
  })
}
