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

/** By a skill's path. Injected skills are used in every turn, and reading their steps anew took a third of the plugin's time. */
const knownSteps = new Map<string, { textHash: string; named: NamedSteps }>()
const MAX_REMEMBERED_SKILLS = 100

function stepsOf(path: string, text: Buffer, textHash: string): NamedSteps {
  const known = knownSteps.get(path)
  if (known?.textHash === textHash) return known.named
  const parsed = parseSkill(text)
  const named = new NamedSteps(parsed.loads ? parsed.body : '')
  if (knownSteps.size >= MAX_REMEMBERED_SKILLS) knownSteps.clear()
  knownSteps.set(path, { textHash, named })
  return named
}

/** `undefined` if DSH would load no skill from `path`. */
export async function readUsedVersion(desk: Desk, path: string): Promise<UsedVersion | undefined> {
  const skill = skillAt(path, rootOfSkill(desk, path))
  if (!skill?.fields) return undefined
  const text = readSkillFile(path)
  const textHash = hashOf(text)
  function* readFiles(folder: string | undefined): Generator<[string, VersionFile]> {
    for (const file of listResources(folder)) yield [file, readVersionFile(folder!, file)]
  }
  return {
    skillId: readRecord(desk, path).id,
    name: skill.name,
    named: stepsOf(path, text, textHash),
    version: versionKeyOf(textHash, new Map(await collectInSlices(readFiles(skill.folder)))),
  }
}
