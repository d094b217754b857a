import { listRoots } from '../../../library/skills/roots.ts'
import { loadedSkills, scanLibrary } from '../../../library/skills/scan.ts'
import type { Skill } from '../../../library/skills/skill.ts'
import type { Desk } from '../../../store/desk.ts'
import { isSameRealPath } from '../../../store/paths.ts'
import { estimateTokens } from '../../../text/tokens.ts'
import { describeReason, type SkillFacts } from './describe.ts'
import { injectedSkills, type Injection, type ResolvedSkill } from './resolved.ts'
import { InjectionResolver, type InjectionScope } from './resolver.ts'
import { injectionText } from './text.ts'

export interface SkillReport extends ResolvedSkill, SkillFacts {
  /** Why the skill is not simply ready, or empty. */
  reason: string
}

/** An injection with the details that are shown to the user. */
export interface InjectionReport extends Injection {
  skills: SkillReport[]
  text: string
  tokens: number
}

export async function reportInjection(
  desk: Desk,
  cwds: string[],
  resolver = new InjectionResolver(desk),
  askRegistry?: InjectionScope['askRegistry'],
): Promise<InjectionReport> {
  const injection = await resolver.resolve({ cwds, askRegistry })
  const projectRoots = injection.skills.length > 0 ? listRoots(desk, { cwds }).filter(({ shelf }) => shelf === 'project') : []
  const inWorkspace = loadedSkills(await scanLibrary(projectRoots))
  const skills = injection.skills.map((skill): SkillReport => {
    const impostor = inWorkspace.find((file) => takesNameOf(skill, file))?.path
    const facts = { ...skill, isInjected: skill.content !== undefined, tokens: estimateTokens(skill.content ?? ''), impostor }
    return { ...facts, reason: describeReason(facts) }
  })
  const text = injectionText(injectedSkills(injection))
  return { mode: injection.mode, skills, text, tokens: estimateTokens(text) }
}

/** Whether DSH's own loader would give this workspace file for the selected skill's name. */
function takesNameOf({ name, path = '', project }: ResolvedSkill, file: Skill): boolean {
  if (file.name !== name || isSameRealPath(file.path, path)) return false
  return project === undefined || isSameRealPath(file.root.project ?? '', project)
}
