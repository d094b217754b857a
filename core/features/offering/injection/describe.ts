// This file only builds text. It also runs in DSH Web's page, so it must not import Node modules.
import { MAX_INJECTED_SKILLS } from '../../../base/limits.ts'
import { t } from '../../../base/messages.ts'
import type { InjectionMode } from '../../../library/selection/selection.ts'
import { causeOf } from '../../../text/front-matter/finding.ts'
import type { ResolvedSkill } from './resolved.ts'

const MAX_NAME_CHARS = 40

/** The data needed to describe a selected skill. */
export interface SkillFacts extends Pick<ResolvedSkill, 'name' | 'state' | 'cause' | 'detail'> {
  isInjected: boolean
  /** The estimated cost of the skill in each request. */
  tokens: number
  /** The path of a workspace file that has the same name as the skill and is not injected. */
  impostor: string | undefined
}

export interface InjectionFacts {
  mode: InjectionMode
  skills: SkillFacts[]
}

/** The line of the status bar and of DSH Web, in parts: names, mode, what is unresolved or changed, and what is pending. */
export function statusLine(injection: InjectionFacts, pending: number): string[] {
  const names = injection.skills.filter(({ cause }) => cause !== 'other-project').map(({ name }) => name)
  const unresolved = injection.skills.filter(isUnresolved).length
  const changed = injection.skills.filter(({ cause }) => cause === 'changed').length
  return [
    ...(names.length > 0 ? [shortList(names), injection.mode] : [t('No skills injected')]),
    ...(unresolved > 0 ? [t('{0} unresolved', unresolved)] : []),
    ...(changed > 0 ? [t('{0} changed', changed)] : []),
    t('{0} pending', pending),
  ]
}

export function needsAttention({ skills }: InjectionFacts): boolean {
  return skills.some((skill) => describeReason(skill) !== '' && skill.cause !== 'other-project')
}

/** The state's name, as the CLI and the docs spell it, plus the token cost if the skill is injected. */
export function describeState({ state, isInjected, tokens }: SkillFacts): string {
  return isInjected ? t('{0}, about {1} tokens', state, tokens) : state
}

export function describeNotConnected(): string {
  return t('Not connected to DSH, so no skill is injected and none is drafted.')
}

export function describeMode(mode: InjectionMode): string {
  return mode === 'each-prompt'
    ? t('They are in every request, so a change applies to open sessions at once.')
    : t('They are sent in one message at the start of each new session.')
}

/** Another project's skill is absent by design, so it needs no attention. */
function isUnresolved({ state, cause }: SkillFacts): boolean {
  return state !== 'ready' && cause !== 'other-project'
}

export function shortList(names: string[]): string {
  const shown = names.filter((_, last) => last === 0 || names.slice(0, last + 1).join(', ').length <= MAX_NAME_CHARS)
  const list = shown.join(', ')
  const cut = list.length > MAX_NAME_CHARS ? `${list.slice(0, MAX_NAME_CHARS - 1)}…` : list
  return shown.length < names.length ? `${cut} +${names.length - shown.length}` : cut
}

/** Explains why a skill is not simply ready. Empty if there is nothing to explain. */
export function describeReason(skill: SkillFacts): string {
  const { impostor } = skill
  return [
    skill.cause === 'replaced' && impostor ? t('The skill that you chose is gone.') : reasonOf(skill),
    skill.state !== 'ready' && skill.isInjected ? t('Its last good text stays in use.') : '',
    impostor ? t('The workspace file {0} has the same name and tried to take its place. It is not injected.', impostor) : '',
  ]
    .filter(Boolean)
    .join(' ')
}

function reasonOf({ cause, detail = '' }: SkillFacts): string {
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
      return t('It did not load: {0}', causeOf(detail))
    case 'other-project':
      return t('It is injected only in its own project, {0}.', detail)
    case 'no-session':
      return t('It is in no root, and no DSH session is running to look it up.')
  }
}
