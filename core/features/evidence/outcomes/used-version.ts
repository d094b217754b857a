import { hashOf } from '../../../base/hash.ts'
import { collectInSlices } from '../../../base/slices.ts'
import { readVersionFile, type VersionFile } from '../../../library/skills/file-lists.ts'
import { rootOfSkill } from '../../../library/skills/locate.ts'
import { readRecord } from '../../../library/skills/records.ts'
import { listResources } from '../../../library/skills/resources.ts'
import { readSkillFile, skillAt } from '../../../library/skills/skill.ts'
import { versionKeyOf } from '../../../library/skills/version-key.ts'
import type { Desk } from '../../../store/desk.ts'
import { parseSkill } from '../../../text/front-matter/skill-file.ts'
import { NamedSteps } from './named-steps.ts'

/** What is needed of a skill to record the outcome of its use. */
export interface UsedVersion {
  skillId: string
  name: string
  version: string
  named: NamedSteps
}

/** `undefined` if DSH would load no skill from `path`. */
export async function readUsedVersion(desk: Desk, path: string): Promise<UsedVersion | undefined> {
  const skill = skillAt(path, rootOfSkill(desk, path))
  if (!skill?.fields) return undefined
  const text = readSkillFile(path)
  const parsed = parseSkill(text)
  function* readFiles(folder: string | undefined): Generator<[string, VersionFile]> {
    for (const file of listResources(folder)) yield [file, readVersionFile(folder!, file)]
  }
  return {
    skillId: readRecord(desk, path).id,
    name: skill.name,
    named: new NamedSteps(parsed.loads ? parsed.body : ''),
    version: versionKeyOf(hashOf(text), new Map(await collectInSlices(readFiles(skill.folder)))),
  }
}
