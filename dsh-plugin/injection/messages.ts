import type { Message, UserMessage } from '@deepseek-ai/dsh-llm'
import type { InjectedSkill } from '../../core/injection/resolved.ts'
import { injectionText, withdrawalNotice } from '../../core/injection/text.ts'
import { hashOf } from '../../core/state/hash.ts'
import { userMessage } from '../runtime/dsh-versions.ts'

const KIND = 'skill-desk-injection'

declare module '@deepseek-ai/dsh-llm' {
  interface MessageSourceMap {
    /** `added` maps each name to the hash of its text. */
    [KIND]: { kind: typeof KIND; form: 'notice'; summary: string; added: Record<string, string>; removed: string[] }
  }
}

/** The skills that a history's messages hold, by name, each with the hash of its text. */
export type Held = Map<string, string>

/** The history decides, so that a resumed or forked session is not told twice, and a compacted one is told again. */
export function heldIn(history: readonly Message[]): Held {
  const held: Held = new Map()
  for (const { source } of history) {
    if (source.kind !== KIND) continue
    for (const name of source.removed) held.delete(name)
    for (const [name, hash] of Object.entries(source.added)) held.set(name, hash)
  }
  return held
}

/** The message that takes the model from what is `held` to what is `wanted`, unless they are the same. */
export function changeMessage(held: Held, wanted: InjectedSkill[], stillSelected: string[]): UserMessage | undefined {
  const added = wanted
    .map((skill) => ({ ...skill, hash: hashOf(skill.content) }))
    .filter(({ name, hash }) => held.get(name) !== hash)
  const removed = [...held.keys()].filter((name) => !stillSelected.includes(name))
  if (added.length === 0 && removed.length === 0) return undefined
  const names = added.map(({ name }) => name)
  const text = [
    withdrawalNotice(
      removed,
      names.filter((name) => held.has(name)),
    ),
    injectionText(added),
  ]
    .filter(Boolean)
    .join('\n\n')
  const summary = [...names, ...removed.map((name) => `${name} off`)].join(', ').slice(0, 120)
  const hashes = Object.fromEntries(added.map(({ name, hash }) => [name, hash]))
  return userMessage(text, { kind: KIND, form: 'notice', summary, added: hashes, removed })
}
