import type { Skill } from '../../core/library/skills/skill.ts'
import { findSlashNames } from '../../core/text/slash-names.ts'
import type { Span } from '../../core/text/text-edits.ts'
import type { OpenSkill } from '../workspace/open-skill.ts'
import type { Workspace } from '../workspace/workspace.ts'

export interface SkillMention extends Span {
  skill: Skill
}

/** The other skills that a skill names as `/name`. */
export async function findSkillMentions(workspace: Workspace, skill: OpenSkill): Promise<SkillMention[]> {
  const mentions = findSlashNames(skill.checked.text)
  if (mentions.length === 0) return []
  const find = await workspace.skillFinder(skill)
  return mentions.flatMap(({ name, start, end }) => {
    const found = find(name)
    return found && found.path !== skill.location?.path ? { start, end, skill: found } : []
  })
}
