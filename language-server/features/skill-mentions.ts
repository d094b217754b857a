import type { Skill } from '../../core/library/skills/skill.ts'
import { SKILL_NAME_PATTERN } from '../../core/text/front-matter/skill-name.ts'
import type { Span } from '../../core/text/text-edits.ts'
import type { OpenSkill } from '../workspace/open-skill.ts'
import type { Workspace } from '../workspace/workspace.ts'

/** `/name` as a word of its own, and not a part of a path. */
const SLASH_NAME = new RegExp(String.raw`(?<![\w./~<>})\]$:%-])/(${SKILL_NAME_PATTERN})(?![\w/-]|\.\w)`, 'g')

export interface SkillMention extends Span {
  skill: Skill
}

/** The other skills that a skill names as `/name`. */
export async function findSkillMentions(workspace: Workspace, skill: OpenSkill): Promise<SkillMention[]> {
  if (skill.checked.text.search(SLASH_NAME) < 0) return []
  const find = await workspace.skillFinder(skill)
  return [...skill.checked.text.matchAll(SLASH_NAME)].flatMap(({ 0: whole, 1: name, index }) => {
    const found = find(name!)
    return found && found.path !== skill.location?.path ? { start: index, end: index + whole.length, skill: found } : []
  })
}
