// A session's system prompt keeps the skills that it began with. Changing it would invalidate the provider's cache, and DSH 0.2
// would send the whole prompt again. Later changes are sent as messages that hold only the difference.
import type { Message, UserMessage } from '@deepseek-ai/dsh-llm'
import {
  changeText,
  injectedSkills,
  type Injection,
  injectionIn,
  injectionText,
  namesIn,
} from '../../core/features/offering/index.ts'
import type { Session } from '../dsh-versions/dsh-types.ts'
import { isJustCompacted, isOurs, lastSystemPrompt, sessionMessage, textOf } from '../dsh-versions/index.ts'

/** How one step's injection reaches the model. */
export interface Delivery {
  injection: Injection
  /** What the system prompt carries. The rest goes by message. */
  section: string
}

/** For each skill name that the model has, the text that last delivered the skill. */
type Held = Map<string, string>

export function sectionFor(injection: Injection, session: Session): string {
  const prompt = lastSystemPrompt(session)
  if (injection.mode === 'start-only') return isJustCompacted(session) ? '' : injectionIn(prompt ?? '')
  if (prompt !== undefined && !isJustCompacted(session)) return injectionIn(prompt)
  // Leave out skills that a message already holds, so they are not sent twice.
  const held = heldIn('', session.deriveMessages())
  return injectionText(injectedSkills(injection).filter(({ name }) => !held.has(name)))
}

/** The message that this step needs, if any, and the names of all the skills that the model then has. */
export function messageFor({ injection, section }: Delivery, session: Session): { message?: UserMessage; names: string[] } {
  const history = session.deriveMessages()
  const held = heldIn(section, history)
  const isDue = injection.mode === 'each-prompt' || (held.size === 0 && isAtStart(history))
  if (!isDue) return { names: [...held.keys()] }
  const wanted = injectedSkills(injection)
  const names = wanted.map(({ name }) => name)
  const added = wanted.filter(({ name, content }) => !held.get(name)?.includes(content))
  const removed = [...held.keys()].filter((name) => !names.includes(name))
  const addedNames = added.map(({ name }) => name)
  const text = changeText(
    added,
    removed,
    addedNames.filter((name) => held.has(name)),
  )
  const summary = [...addedNames, ...removed.map((name) => `${name} off`)].join(', ')
  return text ? { names, message: sessionMessage(session, 'injection', text, { summary }) } : { names }
}

/** The skills that a conversation has been given, or `undefined` before its first answer. */
export function namesHeldBy(session: Session): string[] | undefined {
  const history = session.deriveMessages()
  const held = heldIn(injectionIn(lastSystemPrompt(session) ?? ''), history)
  return held.size === 0 && isAtStart(history) ? undefined : [...held.keys()]
}

/**
 * Reads the model's skills from the history, so a resumed or forked session does not get them twice and a compacted session gets
 * them again. If DSH sent the system prompt again, its section overrides earlier messages.
 */
function heldIn(section: string, history: readonly Message[]): Held {
  const told = history.flatMap((message) => {
    if (isOurs(message, 'injection')) return textOf(message.content)
    return message.role === 'system' && textOf(message.content).includes(section) ? section : []
  })
  const held: Held = new Map()
  for (const text of [section, ...told]) {
    const { given, withdrawn } = namesIn(text)
    for (const name of withdrawn) held.delete(name)
    for (const name of given) held.set(name, text)
  }
  return held
}

/** A session starts anew when compaction has replaced its beginning. */
function isAtStart(history: readonly Message[]): boolean {
  return !history.some(({ role }) => role === 'assistant') || history.some(({ source }) => 'compactionId' in source)
}
