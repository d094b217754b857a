import { dirname } from 'node:path'
import { expandFolder } from '../../store/desk.ts'
import { parseSkill, type SkillFields } from '../../text/front-matter/skill-file.ts'
import { withoutHidden } from '../skills/namesakes.ts'
import { customRoot } from '../skills/roots.ts'
import { skillPathsIn } from '../skills/scan.ts'
import { readSkillFile } from '../skills/skill.ts'

export interface FoundSkill extends SkillFields {
  body: string
  path: string
  /** What the skill's relative paths start from. */
  directory: string
}

/** Reads a skill from disk. Returns `undefined` if DSH would not load it. */
export function readFoundSkill(path: string): FoundSkill | undefined {
  try {
    const parsed = parseSkill(readSkillFile(path))
    return parsed.loads ? { ...parsed.fields, body: parsed.body, path, directory: dirname(path) } : undefined
  } catch {
    // The file is missing, unreadable or too large. The library scan reports these cases.
    return undefined
  }
}

function pathsIn(dir: string): string[] {
  const root = customRoot(expandFolder(dir))
  try {
    return skillPathsIn(root)
  } catch {
    // A folder that cannot be listed is treated as empty.
    return []
  }
}

/** The skills in these folders that DSH would offer the model. If two have the same name, the earlier folder wins. */
export function discoverSkills(dirs: string | readonly string[], { includeUserOnly = false } = {}): FoundSkill[] {
  const found = [dirs]
    .flat()
    .flatMap(pathsIn)
    .flatMap((path) => readFoundSkill(path) ?? [])
  return withoutHidden(found).filter((skill) => includeUserOnly || skill.modelInvocable)
}
