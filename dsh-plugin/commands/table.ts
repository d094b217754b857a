import type { Run } from './command.ts'

export interface Verb {
  /** What follows the verb. It is also the grammar: `--flag <value>` takes a value and a bare `--flag` none. */
  usage: string
  summary: string
  /** The fewest and most words that may follow. */
  args: [number, number]
  /** Whether `/skill-desk` offers it. The agent can reach slash commands, so only what cannot pass the gate is `true`. */
  inChat?: true | 'if-accept-from-chat'
  /** Works on files alone, so it runs whatever condition the state is in. */
  stateless?: true
  load(): Promise<Run>
}

const PLACE = '--project <dir> | --dest <dir>'

/** Every verb of the CLI and of the slash command. Each is loaded only when it runs. */
export const VERBS: Record<string, Verb> = {
  list: {
    usage: '[--rejected]',
    summary: 'List the pending candidates',
    args: [0, 0],
    inChat: true,
    load: async () => (await import('./list.ts')).list,
  },
  show: {
    usage: '<id>',
    summary: 'Print a candidate with its source and risks',
    args: [1, 1],
    inChat: true,
    load: async () => (await import('./show.ts')).show,
  },
  diff: {
    usage: `<id> [--session | ${PLACE}]`,
    summary: 'Show what accepting would change',
    args: [1, 1],
    inChat: true,
    load: async () => (await import('./show.ts')).diff,
  },
  accept: {
    usage: `<id> [--session | ${PLACE}] [--approve-code]`,
    summary: 'Make a candidate a skill',
    args: [1, 1],
    inChat: 'if-accept-from-chat',
    load: async () => (await import('./accept.ts')).accept,
  },
  reject: {
    usage: '<id> [--reason <text>]',
    summary: 'Take a candidate off the queue, on record',
    args: [1, 1],
    inChat: true,
    load: async () => (await import('./reject.ts')).reject,
  },
  draft: {
    usage: '[<session id>]',
    summary: 'Draft a candidate from a session’s last turn',
    args: [0, 1],
    inChat: true,
    load: async () => (await import('./draft.ts')).draft,
  },
  revise: {
    usage: '<id> <instruction>…',
    summary: 'Have the model redraft a candidate',
    args: [2, Infinity],
    load: async () => (await import('./draft.ts')).revise,
  },
  undo: {
    usage: '[<change number>]',
    summary: 'Reverse the last change, or the one named',
    args: [0, 1],
    load: async () => (await import('./history.ts')).undo,
  },
  history: {
    usage: '[<skill> [<version> [<version>]]]',
    summary: 'List the changes or a skill’s versions; print one, or diff two',
    args: [0, 3],
    load: async () => (await import('./history.ts')).history,
  },
  restore: {
    usage: '<id> | <skill> <version>',
    summary: 'Bring back a rejected candidate or a version of a skill',
    args: [1, 2],
    load: async () => (await import('./history.ts')).restore,
  },
  purge: {
    usage: '<id | skill> --yes',
    summary: 'Erase a candidate, or a skill’s history, for good',
    args: [1, 1],
    load: async () => (await import('./purge.ts')).purge,
  },
  activity: {
    usage: '',
    summary: 'Say what recent turns led to, and why',
    args: [0, 0],
    load: async () => (await import('./activity.ts')).activity,
  },
  inject: {
    usage: 'add <name>… [--unlisted] | remove <name>… | mode <mode> | list',
    summary: 'Choose the skills in every request',
    args: [1, Infinity],
    load: async () => (await import('./inject.ts')).inject,
  },
  tool: {
    usage: 'list | inspect <skill> | approve <skill> <hash> | reject <skill> | start <skill> | stop <skill>',
    summary: 'Inspect, approve and run the code of tool skills',
    args: [1, 3],
    load: async () => (await import('./tool.ts')).tool,
  },
  search: {
    usage: '[query] [--dir <dir>] [--limit <count>]',
    summary: 'Search the skills',
    args: [0, Infinity],
    stateless: true,
    load: async () => (await import('./search.ts')).search,
  },
  check: {
    usage: '[path…] [--fix] [--ignore <code,…>]',
    summary: 'Say which skills DSH drops, and why',
    args: [0, Infinity],
    stateless: true,
    load: async () => (await import('./check.ts')).check,
  },
  import: {
    usage: '<path>',
    summary: 'File a folder or zip of skills as candidates',
    args: [1, 1],
    load: async () => (await import('./import.ts')).importSkills,
  },
  export: {
    usage: '[name…] [--out <zip>] [--force]',
    summary: 'Write skills to a zip',
    args: [0, Infinity],
    load: async () => (await import('./export.ts')).exportSkills,
  },
  connect: {
    usage: '[--take-over]',
    summary: 'Install the plugin in DSH, for every profile',
    args: [0, 0],
    load: async () => (await import('./connect.ts')).connect,
  },
  disconnect: {
    usage: '',
    summary: 'Take the plugin out of DSH',
    args: [0, 0],
    stateless: true,
    load: async () => (await import('./disconnect.ts')).disconnect,
  },
  doctor: {
    usage: '',
    summary: 'Say what is wrong and what to do',
    args: [0, 0],
    stateless: true,
    load: async () => (await import('./doctor.ts')).doctor,
  },
}

export function findVerb(name: string): Verb | undefined {
  return Object.hasOwn(VERBS, name) ? VERBS[name] : undefined
}

export function describeVerbs(program: string, names: string[]): string {
  return names.map((name) => `${`${program} ${name} ${VERBS[name]?.usage}`.trimEnd()}\n    ${VERBS[name]?.summary}`).join('\n')
}
