// A session's system prompt keeps the skills that it began with, since any change to it ends the provider's cache, and DSH 0.2
// sends a changed prompt again in full. Each later change goes by a message that holds only what has changed.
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

/** By name, the text that last gave the model each skill that it has. */
type Held = Map<string, string>

export function sectionFor(injection: Injection, session: Session): string {
  const prompt = lastSystemPrompt(session)
  if (injection.mode === 'start-only') return isJustCompacted(session) ? '' : injectionIn(prompt ?? '')
  if (prompt !== undefined && !isJustCompacted(session)) return injectionIn(prompt)
  // What a message already holds stays there, so that it is not sent twice.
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
 * The history decides, so that a resumed or forked session is not told twice, and a compacted one is told again. Where DSH has sent
 * the system prompt again for a reason of its own, the section is the model's latest word on its skills.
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
