/** The prefix of `source.kind` in every message that Skill Desk adds to a session. */
export const OWN_KIND_PREFIX = 'skill-desk-'

/** The first DSH session format that accepts a plugin's own message kinds. */
export const OWN_KINDS_SINCE = 3

/** Converts a message source to the only shape that DSH 0.2 accepts when it upgrades an older session. */
export function portableSource({ kind, summary }: { kind: string; summary?: unknown }): object {
  return { kind: 'plugin', plugin: kind, ...(typeof summary === 'string' && { form: 'notice', summary }) }
}
