// Relates a skill that is being imported to what the person already has.
import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import { hashOf } from '../../base/hash.ts'
import { collectInSlices, flatMapInSlices } from '../../base/slices.ts'
import { Candidate, candidateFile, findCandidate, listPending } from '../../library/candidate.ts'
import { differingPaths, loadFileList, readFileList, storeFileList, type VersionFiles } from '../../library/skills/file-lists.ts'
import { rootOfSkill } from '../../library/skills/locate.ts'
import { followProject } from '../../library/skills/projects.ts'
import { listRecords, SkillRecord } from '../../library/skills/records.ts'
import { userRoots } from '../../library/skills/roots.ts'
import { scanLibrary } from '../../library/skills/scan.ts'
import { requireSkill } from '../../library/skills/skill.ts'
import { findBlob } from '../../store/blobs.ts'
import type { Desk } from '../../store/desk.ts'
import { readIfPresent } from '../../store/files.ts'
import { parseSkill } from '../../text/front-matter/skill-file.ts'
import { byName } from '../checks/index.ts'
import { type BaseSkill, fileListOf } from '../review/index.ts'
import type { ReadSkill } from './read-skill.ts'

/** `present` if the import would bring nothing new. Otherwise the skill that it updates, if an earlier import made one. */
export type Relation = 'present' | BaseSkill | undefined

export async function relationFinder(
  desk: Desk,
  source: string,
  signal: AbortSignal | undefined,
): Promise<(skill: ReadSkill) => Relation> {
  const waiting = byName(listPending(desk))
  const onShelf = byName((await scanLibrary(userRoots(desk), signal)).skills)
  const imports = byName(
    await flatMapInSlices(await collectInSlices(listRecords(desk), signal), (record) => importOf(desk, record, source)),
  )
  return (skill) => {
    const files = fileListOf(skill.resources)
    const isSameVersion = (hash: string, list: VersionFiles): boolean =>
      // A copy that DSH drops is worth replacing with the repaired one.
      (hash === hashOf(skill.text) || (hash === hashOf(skill.textAsFound) && parseSkill(skill.textAsFound).loads)) &&
      differingPaths(list, files).length === 0
    const isAt = (path: string, folder: string | undefined): boolean =>
      isSameVersion(hashOf(readIfPresent(path) ?? ''), readFileList(folder))
    const isWaiting = (candidate: Candidate): boolean => {
      const proposal = candidate.proposals[0]!
      const file = candidateFile(desk, candidate, proposal)
      return proposal.imported
        ? isSameVersion(proposal.imported.hash, loadFileList(desk, proposal.imported.files))
        : isAt(file, dirname(file))
    }
    if (waiting.get(skill.name)?.some(isWaiting) || onShelf.get(skill.name)?.some(({ path, folder }) => isAt(path, folder)))
      return 'present'
    const earlier = imports.get(skill.name)?.[0]
    const base = earlier && earlier.readBase()
    return base && isSameVersion(hashOf(base.text), loadFileList(desk, base.files!)) ? 'present' : base
  }
}

interface EarlierImport {
  /** The name that the skill has in its source. */
  name: string
  readBase(): BaseSkill | undefined
}

/** A project's skill is updated only from the source that it came from. */
function importOf(
  desk: Desk,
  { path: storedPath, imported, origin, disabledFrom }: SkillRecord,
  source: string,
): EarlierImport[] {
  const path = followProject(desk, storedPath)
  if (disabledFrom || !(imported ?? origin) || !existsSync(path)) return []
  if (rootOfSkill(desk, path).shelf !== 'user' && imported?.source !== source) return []
  const baseOf = (text: Buffer | undefined, files: string): BaseSkill | undefined =>
    text && { name: requireSkill(desk, path).name, path, text: text.toString(), files }
  if (imported) return [{ name: imported.name, readBase: () => baseOf(findBlob(desk, imported.hash), imported.files) }]
  // Release 0.1.0 kept the imported version only as the files of its candidate.
  const candidate = findCandidate(desk, origin!.candidateId)
  if (candidate?.origin !== 'imported') return []
  const file = candidateFile(desk, candidate, candidate.proposals[0]!)
  return [{ name: candidate.name, readBase: () => baseOf(readIfPresent(file), storeFileList(desk, readFileList(dirname(file)))) }]
}
