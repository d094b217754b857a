export interface Verb {
  /** What follows the verb. It is also the grammar: `--flag <value>` takes a value and a bare `--flag` none. */
  usage: string
  summary: string
  /** The fewest and most words that may follow. */
  args: [number, number]
  /** Works on files alone, so it runs whatever condition the state is in. */
  stateless?: true
}

const PLACE = '--project <dir> | --dest <dir>'

/** Every verb of the CLI and of the slash command. */
export const VERBS = {
  list: {
    usage: '[--rejected]',
    summary: 'List the pending candidates',
    args: [0, 0],
  },
  show: {
    usage: '<id>',
    summary: 'Print a candidate with its source and risks',
    args: [1, 1],
  },
  diff: {
    usage: `<id> [--session | ${PLACE}]`,
    summary: 'Show what accepting would change',
    args: [1, 1],
  },
  accept: {
    usage: `<id> [--session | ${PLACE}] [--approve-code] [--allow-secrets]`,
    summary: 'Make a candidate a skill',
    args: [1, 1],
  },
  reject: {
    usage: '<id> [--reason <text>]',
    summary: 'Take a candidate off the queue, on record',
    args: [1, 1],
  },
  draft: {
    usage: '[<session id>]',
    summary: 'Draft a candidate from a session’s last turn',
    args: [0, 1],
  },
  revise: {
    usage: '<id> <instruction>…',
    summary: 'Have the model redraft a candidate',
    args: [2, Infinity],
  },
  undo: {
    usage: '[<change number>]',
    summary: 'Reverse the last change, or the one named',
    args: [0, 1],
  },
  history: {
    usage: '[<skill> [<version> [<version>]]]',
    summary: 'List the changes or a skill’s versions; print one, or diff two',
    args: [0, 3],
  },
  restore: {
    usage: '<id> | <skill> <version>',
    summary: 'Bring back a rejected candidate or a version of a skill',
    args: [1, 2],
  },
  purge: {
    usage: '<id | skill> --yes',
    summary: 'Erase a candidate, or a skill’s history, for good',
    args: [1, 1],
  },
  activity: {
    usage: '',
    summary: 'Say what recent turns led to, and why',
    args: [0, 0],
  },
  inject: {
    usage: 'add <name>… [--unlisted] | remove <name>… | mode <mode> | list',
    summary: 'Choose the skills in every request',
    args: [1, Infinity],
  },
  tool: {
    usage: 'list | inspect <skill> | approve <skill> <hash> | reject <skill> | start <skill> | stop <skill>',
    summary: 'Inspect, approve and run the code of tool skills',
    args: [1, 3],
  },
  search: {
    usage: '[query] [--dir <dir>] [--limit <count>]',
    summary: 'Search the skills',
    args: [0, Infinity],
    stateless: true,
  },
  check: {
    usage: '[path…] [--fix] [--ignore <code,…>]',
    summary: 'Say which skills DSH drops, and why',
    args: [0, Infinity],
    stateless: true,
  },
  import: {
    usage: '<path>',
    summary: 'File a folder or zip of skills as candidates',
    args: [1, 1],
  },
  export: {
    usage: '[name…] [--out <zip>] [--force] [--allow-secrets]',
    summary: 'Write skills to a zip',
    args: [0, Infinity],
  },
  connect: {
    usage: '[--take-over]',
    summary: 'Install the plugin in DSH, for every profile',
    args: [0, 0],
  },
  disconnect: {
    usage: '',
    summary: 'Take the plugin out of DSH',
    args: [0, 0],
    stateless: true,
  },
  doctor: {
    usage: '[--fix]',
    summary: 'Say what is wrong and what to do; --fix mends old sessions',
    args: [0, 0],
    stateless: true,
  },
} satisfies Record<string, Verb>

export type VerbName = keyof typeof VERBS

export function isVerb(name: string): name is VerbName {
  return Object.hasOwn(VERBS, name)
}

export function describeVerbs(program: string, names: string[]): string {
  return names
    .filter(isVerb)
    .map((name) => `${`${program} ${name} ${VERBS[name].usage}`.trimEnd()}\n    ${VERBS[name].summary}`)
    .join('\n')
}
