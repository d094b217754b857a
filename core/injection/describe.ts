import { listRoots } from '../library/roots.ts'
import { loadedSkills, scanLibrary } from '../library/scan.ts'
import type { Skill } from '../library/skill.ts'
import { MAX_INJECTED_SKILLS } from '../limits.ts'
import { t } from '../messages.ts'
import type { InjectionMode } from '../selection/selection.ts'
import type { Desk } from '../state/desk.ts'
import { estimateTokens } from '../tokens/estimate.ts'
import { type Injection, injectedSkills, type ResolvedSkill, unresolvedSkills } from './resolved.ts'
import { InjectionResolver, isSamePath, type Place } from './resolver.ts'
import { injectionText } from './text.ts'

const MAX_NAME_CHARS = 40

export interface SkillReport extends ResolvedSkill {
  /** Estimated, for each request that carries it. */
  tokens: number
  /** A workspace file that has the skill's name and is kept out of its place. */
  impostor: string | undefined
  /** Sentences on why it is not simply ready; empty where it is. */
  reason: string
}

/** An injection as a person is told of it. */
export interface InjectionReport extends Injection {
  skills: SkillReport[]
  text: string
  tokens: number
}

export async function reportInjection(
  desk: Desk,
  cwds: string[],
  resolver = new InjectionResolver(desk),
  askRegistry?: Place['askRegistry'],
): Promise<InjectionReport> {
  const injection = await resolver.resolve({ cwds, askRegistry })
  const projectRoots = injection.skills.length > 0 ? listRoots(desk, { cwds }).filter(({ shelf }) => shelf === 'project') : []
  const inWorkspace = loadedSkills(await scanLibrary(projectRoots))
  const skills = injection.skills.map((skill): SkillReport => {
    const impostor = inWorkspace.find((file) => standsInFor(skill, file))?.path
    return { ...skill, tokens: estimateTokens(skill.content ?? ''), impostor, reason: reasonsOf(skill, impostor).join(' ') }
  })
  const text = injectionText(injectedSkills(injection))
  return { mode: injection.mode, skills, text, tokens: estimateTokens(text) }
}

/** The line of the status bar and of DSH Web, in parts: names, mode, what is unresolved or changed, and what is pending. */
export function statusLine(injection: Injection, pending: number): string[] {
  const names = injection.skills.filter(({ cause }) => cause !== 'other-project').map(({ name }) => name)
  const unresolved = unresolvedSkills(injection).length
  const changed = injection.skills.filter(({ cause }) => cause === 'changed').length
  return [
    ...(names.length > 0 ? [shortList(names), injection.mode] : [t('No skills injected')]),
    ...(unresolved > 0 ? [t('{0} unresolved', unresolved)] : []),
    ...(changed > 0 ? [t('{0} changed', changed)] : []),
    t('{0} pending', pending),
  ]
}

export function needsAttention({ skills }: InjectionReport): boolean {
  return skills.some(({ reason, cause }) => reason !== '' && cause !== 'other-project')
}

/** The state's own name, which the CLI and the docs use too, and the cost of what is injected. */
export function describeState({ state, content, tokens }: SkillReport): string {
  return content === undefined ? state : t('{0}, about {1} tokens', state, tokens)
}

export function describeMode(mode: InjectionMode): string {
  return mode === 'each-prompt'
    ? t('They are in every request, so a change applies to open sessions at once.')
    : t('They are sent in one message at the start of each new session.')
}

/** Whether DSH's own loader would give this workspace file for the selected skill's name. */
function standsInFor({ name, path = '', project }: ResolvedSkill, file: Skill): boolean {
  if (file.name !== name) return false
  return project === undefined || (isSamePath(file.root.project ?? '', project) && !isSamePath(file.path, path))
}

function shortList(names: string[]): string {
  const shown = names.filter((_, last) => last === 0 || names.slice(0, last + 1).join(', ').length <= MAX_NAME_CHARS)
  const list = shown.join(', ')
  const cut = list.length > MAX_NAME_CHARS ? `${list.slice(0, MAX_NAME_CHARS - 1)}…` : list
  return shown.length < names.length ? `${cut} +${names.length - shown.length}` : cut
}

function reasonsOf(skill: ResolvedSkill, impostor: string | undefined): string[] {
  return [
    skill.cause === 'replaced' && impostor ? t('The skill that you chose is gone.') : reasonOf(skill),
    skill.state !== 'ready' && skill.content !== undefined ? t('Its last good text stays in use.') : '',
    impostor ? t('The workspace file {0} has the same name and tried to take its place. It is not injected.', impostor) : '',
  ].filter(Boolean)
}

function reasonOf({ cause, detail = '' }: ResolvedSkill): string {
  switch (cause) {
    case 'current':
      return ''
    case 'changed':
      return t('Its file has changed since you approved it. The approved text stays in use.')
    case 'gone':
      return t('No skill has this name.')
    case 'replaced':
      return t('The skill that you chose is gone. {0} has its name, and is not injected unless you choose it.', detail)
    case 'incomplete':
      return detail || t('DSH could not list all of its skills.')
    case 'over-limit':
      return t('Only the first {0} selected skills are injected.', MAX_INJECTED_SKILLS)
    case 'broken':
      return t('It did not load: {0}', detail)
    case 'other-project':
      return t('It is injected only in its own project, {0}.', detail)
    case 'no-session':
      return t('It is in no root, and no DSH session is running to look it up.')
  }
}
