import type { Message, UserMessage } from '@deepseek-ai/dsh-llm'
import { type InjectedSkill, injectedSkills, type Injection } from '../../core/injection/resolved.ts'
import { INJECTION_HEADING } from '../../core/injection/text.ts'
import type { Session } from '../runtime/dsh-types.ts'
import { changeMessage, heldIn } from './messages.ts'

/** How one step's injection reaches the model. */
export interface Delivery {
  injection: Injection
  /** What the system prompt carries. The rest goes by message. */
  inSection: InjectedSkill[]
}

/** What a message already holds stays there, so that a switch of mode does not send it twice. */
export function sectionSkills(injection: Injection, session: Session): InjectedSkill[] {
  if (injection.mode === 'start-only' || injection.skills.length === 0) return []
  const held = heldIn(session.deriveMessages())
  return injectedSkills(injection).filter(({ name }) => !held.has(name))
}

/** The message that this step needs, if any, and the names of all the skills that the model then has. */
export function messageFor({ injection, inSection }: Delivery, session: Session): { message?: UserMessage; names: string[] } {
  const history = session.deriveMessages()
  const held = heldIn(history)
  const isDue = injection.mode === 'each-prompt' || (held.size === 0 && isAtStart(history)) || hadSection(session)
  if (!isDue) return { names: [...held.keys()] }
  const all = injectedSkills(injection)
  const names = all.map(({ name }) => name)
  return {
    message: changeMessage(
      held,
      all.filter(({ name }) => !inSection.some((skill) => skill.name === name)),
      names,
    ),
    names,
  }
}

/** A session starts anew when compaction has replaced its beginning. */
function isAtStart(history: readonly Message[]): boolean {
  return !history.some(({ role }) => role === 'assistant') || history.some(({ source }) => 'compactionId' in source)
}

/** After a switch to `start-only`, a message takes over what the last request's system prompt carried. */
function hadSection(session: Session): boolean {
  return session.requestHeader()?.system?.includes(INJECTION_HEADING) === true
}
