// Works out which files a skill has after an accept, beside its SKILL.md.
import type { CandidateSkill } from '../../library/candidate.ts'
import { isSameContent, loadFileList, readFileList, textOf, type VersionFiles } from '../../library/skills/file-lists.ts'
import { HOST_CODE_FILE } from '../../library/skills/skill-code.ts'
import type { Skill } from '../../library/skills/skill.ts'
import type { Desk } from '../../store/desk.ts'
import { findConflictMarker, hasOwnMarker } from '../../text/merging/conflict-markers.ts'
import { type Clash, inheritFiles, isCodeFile } from './inherited-files.ts'
import { type FilePaths, mergeFiles } from './merge-files.ts'

export interface PlannedFiles {
  /** The candidate's own files, which the person may edit. */
  resources: string[]
  /** Every file that the skill will have. */
  files: VersionFiles
  /** The files in which an edit or a rename by the person was merged. */
  mergedFiles: FilePaths[]
  /** The files that stay as the person has them, because the candidate's change cannot be merged. */
  keptFiles: string[]
  /** The files that hold a conflict marker, with its zero-based line. */
  conflicts: { path: string; line: number }[]
  clashes: Clash[]
}

interface Ancestry {
  target: Skill | undefined
  /** The copy on another shelf that an update is sent to. It keeps its files, except those that the update changes. */
  otherCopy: Skill | undefined
  /** The skills that are retired, and whose files the new skill takes over. */
  retired: Skill[]
  /** Two skills cannot register the same tool, so only the first skill of a split takes over code. */
  takesCode: boolean
}

export function planFiles(
  desk: Desk,
  proposal: CandidateSkill,
  folder: string,
  { target, otherCopy, retired, takesCode }: Ancestry,
): PlannedFiles {
  const own = readFileList(folder)
  const storedBase = proposal.target?.files === undefined ? undefined : loadFileList(desk, proposal.target.files)
  const inherited = inheritFiles(retired)
  // If the target is gone, as after a switch of branch, its files come back from the version that the candidate is based on.
  const today = target ? readFileList(target.folder) : (storedBase ?? inherited.files)
  const dropsCode = (path: string): boolean => isCodeFile(path) && !own.has(path) && (own.has(HOST_CODE_FILE) || !takesCode)
  const removed = [...(proposal.removed ?? []), ...[...today.keys()].filter(dropsCode)]
  const { files, merged, kept } = mergeFiles(desk, storedBase ?? today, today, { own, removed })
  for (const [path, file] of readFileList(otherCopy?.folder))
    if (isSameContent(today.get(path), files.get(path)) && !(isCodeFile(path) && own.has(HOST_CODE_FILE))) files.set(path, file)
  const conflicts = [...new Set([...own.keys(), ...merged.map(({ result }) => result)])].flatMap((path) => {
    const text = files.has(path) ? textOf(desk, files.get(path)!) : undefined
    const hadConflict = proposal.conflictedFiles?.includes(path) === true
    if (text === undefined || !(hadConflict || hasOwnMarker(text))) return []
    const line = findConflictMarker(text, today.has(path) ? textOf(desk, today.get(path)!) : '', hadConflict)
    return line === undefined ? [] : { path, line }
  })
  return { resources: [...own.keys()], files, mergedFiles: merged, keptFiles: kept, conflicts, clashes: inherited.clashes }
}
