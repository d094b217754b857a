/** How the source kind of each message that we add to a session begins. */
export const OWN_KIND_PREFIX = 'skill-desk-'

/** The first of DSH's session formats that takes a plugin's own kinds of message. */
export const OWN_KINDS_SINCE = 3

/** A source of ours in the one shape that DSH 0.2 accepts when it upgrades an older session. */
export function portableSource({ kind, summary }: { kind: string; summary?: unknown }): object {
  return { kind: 'plugin', plugin: kind, ...(typeof summary === 'string' && { form: 'notice', summary }) }
}
