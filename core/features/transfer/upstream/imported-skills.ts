// Lists the skills that imports made, each with the version that its next update is merged against.
import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import { collectInSlices } from '../../../base/slices.ts'
import { candidateFile, findCandidate } from '../../../library/candidate.ts'
import { readFileList, storeFileList } from '../../../library/skills/file-lists.ts'
import { ImportHistory } from '../../../library/import-history.ts'
import type { ImportedVersion } from '../../../library/skills/imported.ts'
import { rootOfSkill } from '../../../library/skills/locate.ts'
import { followProject, inSameProject } from '../../../library/skills/projects.ts'
import { listRecords, type SkillRecord } from '../../../library/skills/records.ts'
import { findProject } from '../../../library/skills/roots.ts'
import { requireSkill } from '../../../library/skills/skill.ts'
import { findBlob } from '../../../store/blobs.ts'
import type { Desk } from '../../../store/desk.ts'
import { readIfPresent } from '../../../store/files.ts'
import type { BaseSkill } from '../../review/index.ts'

/** A skill that an import made. `imported` is absent if release 0.1.0 made it. */
export interface EarlierImport {
  path: string
  /** The name that it was imported under. */
  name: string
  imported: ImportedVersion | undefined
  readBase(): BaseSkill | undefined
}

/** The imported skills that exist and are not disabled. Of a project's worktrees, the one that `cwds` are in counts. */
export async function listEarlierImports(desk: Desk, cwds: string[], signal: AbortSignal | undefined): Promise<EarlierImport[]> {
  const projects = cwds.map(findProject)
  const history = new ImportHistory(desk)
  function* each(): Generator<EarlierImport[]> {
    for (const record of listRecords(desk)) {
      if (record.disabledFrom || !(record.imported ?? record.origin)) continue
      const places = [inSameProject(desk, record.path, projects), followProject(desk, record.path)]
      const path = places.find((place) => place !== undefined && existsSync(place))
      yield path === undefined ? [] : importOf(desk, { ...record, path }, history)
    }
  }
  return (await collectInSlices(each(), signal)).flat()
}

function importOf(desk: Desk, { id, path, imported: latest, origin }: SkillRecord, history: ImportHistory): EarlierImport[] {
  const baseOf = (text: Buffer | undefined, files: string): BaseSkill | undefined =>
    text && { name: requireSkill(desk, path).name, path, text: text.toString(), files }
  if (latest) {
    // Each branch and worktree of a project may hold another version.
    const isInProject = rootOfSkill(desk, path).project !== undefined
    const imported = isInProject ? history.baseOfFiles(id, requireSkill(desk, path), latest) : latest
    return [{ path, name: imported.name, imported, readBase: () => baseOf(findBlob(desk, imported.hash), imported.files) }]
  }
  // Release 0.1.0 kept the imported version only as the files of its candidate.
  const candidate = findCandidate(desk, origin!.candidateId)
  if (candidate?.origin !== 'imported') return []
  const file = candidateFile(desk, candidate, candidate.proposals[0]!)
  const readBase = (): BaseSkill | undefined => baseOf(readIfPresent(file), storeFileList(desk, readFileList(dirname(file))))
  return [{ path, name: candidate.name, imported: undefined, readBase }]
}
