// How two versions of a skill differ in the files beside SKILL.md. Review and the history show the same thing.
import { t } from '../base/messages.ts'
import type { Desk } from '../store/desk.ts'
import {
  differingPaths,
  isExecutable,
  isSameContent,
  loadFileList,
  readableTextOf,
  sizeOf,
  type VersionFile,
  type VersionFiles,
} from './skills/file-lists.ts'
import type { SkillVersion } from './skills/versions.ts'

const SCRIPT_ENDING = /\.(?:sh|bash|zsh|fish|ps1|bat|cmd|py|rb|pl|php|lua|r|[cm]?[jt]s|applescript|exe|jar|wasm)$/i

export interface FileDiff {
  path: string
  /** `mode` means that only the executable bit changes. */
  change: 'added' | 'changed' | 'removed' | 'mode'
  before: VersionFile | undefined
  after: VersionFile | undefined
}

export function diffFileLists(before: VersionFiles, after: VersionFiles): FileDiff[] {
  return differingPaths(before, after).map((path) => {
    const [old, now] = [before.get(path), after.get(path)]
    const change = !old ? 'added' : !now ? 'removed' : isSameContent(old, now) ? 'mode' : 'changed'
    return { path, change, before: old, after: now }
  })
}

/** Whether the new file is code that the agent would run. */
export function isScript(desk: Desk, { path, after }: FileDiff): boolean {
  return (
    after !== undefined &&
    (isExecutable(after) || SCRIPT_ENDING.test(path) || readableTextOf(desk, after)?.startsWith('#!') === true)
  )
}

/** A few words on each thing that happens to the file. */
export function describeFileDiff(desk: Desk, diff: FileDiff): string[] {
  const { change, before, after } = diff
  const sides = [before, after].flatMap((file) => file ?? [])
  const isBinary = sides.some((file) => 'hash' in file.state && readableTextOf(desk, file) === undefined)
  const modeChanges = before && after && isExecutable(before) !== isExecutable(after)
  return [
    change !== 'mode' && { added: t('added'), changed: t('changed'), removed: t('removed') }[change],
    modeChanges && (isExecutable(after) ? t('made executable') : t('no longer executable')),
    after && 'link' in after.state && t('link to {0}', after.state.link),
    isBinary && t('binary, {0} bytes', sides.map((file) => sizeOf(desk, file)).join(' → ')),
    isScript(desk, diff) && t('code that will run'),
  ].filter((words) => typeof words === 'string')
}

/** The text to show for one side of a diff. A link or a binary file is described in one line. */
export function shownTextOf(desk: Desk, file: VersionFile): string {
  if ('link' in file.state) return `${t('A link to {0}', file.state.link)}\n`
  return readableTextOf(desk, file) ?? `${t('A binary file of {0} bytes, SHA-256 {1}', sizeOf(desk, file), file.state.hash)}\n`
}

/** Nothing is known to differ if either version is from release 0.1.0, which kept only SKILL.md. */
export function diffVersions(desk: Desk, older: SkillVersion, newer: SkillVersion): FileDiff[] {
  return older.files && newer.files ? diffFileLists(loadFileList(desk, older.files), loadFileList(desk, newer.files)) : []
}
