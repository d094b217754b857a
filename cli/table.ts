// Every verb of the CLI and of the plugin's slash command. To add one, add a row here and its code in verbs/.
import { runWords } from './run-words.ts'
import type { Invocation, Output, Verb } from './verbs/command.ts'

export { UsageError } from './verbs/command.ts'

/** A flag that takes no value. */
const SWITCH = ''
const DESTINATION_FLAGS = { user: SWITCH, session: SWITCH, project: '<dir>', dest: '<dir>' }

export const VERBS: Record<string, Verb> = {
  list: {
    summary: 'List the pending candidates',
    flags: { rejected: SWITCH },
    inChat: true,
    load: async () => (await import('./verbs/list.ts')).list,
  },
  show: {
    summary: 'Print a candidate with its source and risks',
    args: { usage: '<id>', fewest: 1, most: 1 },
    inChat: true,
    load: async () => (await import('./verbs/show.ts')).show,
  },
  diff: {
    summary: 'Show what accepting would change',
    args: { usage: '<id>', fewest: 1, most: 1 },
    flags: { ...DESTINATION_FLAGS },
    inChat: true,
    load: async () => (await import('./verbs/show.ts')).diff,
  },
  accept: {
    summary: 'Make a candidate a skill',
    args: { usage: '<id>…', fewest: 1, most: Infinity },
    flags: { ...DESTINATION_FLAGS, 'approve-code': SWITCH, 'allow-secrets': SWITCH },
    inChat: true,
    load: async () => (await import('./verbs/accept.ts')).accept,
  },
  reject: {
    summary: 'Reject a candidate; "restore" brings it back',
    args: { usage: '<id>…', fewest: 1, most: Infinity },
    flags: { reason: '<text>' },
    inChat: true,
    load: async () => (await import('./verbs/reject.ts')).reject,
  },
  draft: {
    summary: 'Draft a candidate from a session’s last task; the hint says what to keep',
    args: { usage: '[<session id>] [<hint>…]', fewest: 0, most: Infinity },
    inChat: true,
    load: async () => (await import('./verbs/draft.ts')).draft,
  },
  learn: {
    summary: 'Find recurring tasks and corrections in past sessions; --yes drafts the best ten',
    flags: { days: '<count>', yes: SWITCH },
    load: async () => (await import('./verbs/learn.ts')).learn,
  },
  revise: {
    summary: 'Ask the model to change a candidate',
    args: { usage: '<id> <instruction>…', fewest: 2, most: Infinity },
    load: async () => (await import('./verbs/draft.ts')).revise,
  },
  triggers: {
    summary: 'Say which of your recent requests would list a skill, or try one request',
    args: { usage: '<id | skill> [<request>…]', fewest: 1, most: Infinity },
    load: async () => (await import('./verbs/triggers.ts')).triggers,
  },
  stats: {
    summary: 'Show how the uses of each skill went, or those of one skill, or one of its turns',
    args: { usage: '[<skill> [<use number>]]', fewest: 0, most: 2 },
    load: async () => (await import('./verbs/stats.ts')).stats,
  },
  repair: {
    summary: 'Ask the model to repair a skill from the uses that went badly',
    args: { usage: '<skill>', fewest: 1, most: 1 },
    load: async () => (await import('./verbs/draft.ts')).repair,
  },
  'write-cases': {
    summary: 'Ask the model to write cases for a trial',
    args: { usage: '<id | skill>', fewest: 1, most: 1 },
    load: async () => (await import('./verbs/draft.ts')).writeCases,
  },
  test: {
    summary: 'Run the cases in DSH with and without the skill; --yes starts it',
    args: { usage: '<id | skill>', fewest: 1, most: 1 },
    flags: { runs: '<count>', triggers: SWITCH, case: '<id,…>', steps: '<count>', seconds: '<count>', yes: SWITCH },
    load: async () => (await import('./verbs/trial.ts')).test,
  },
  trial: {
    summary: 'Print the latest trial, or one pair of its runs',
    args: { usage: '<id | skill> [<case> [<run>]]', fewest: 1, most: 3 },
    flags: { triggers: SWITCH },
    load: async () => (await import('./verbs/trial.ts')).trial,
  },
  tune: {
    summary: 'Improve the description on the trigger cases; --yes starts it',
    args: { usage: '<id | skill>', fewest: 1, most: 1 },
    flags: { runs: '<count>', yes: SWITCH },
    load: async () => (await import('./verbs/trial.ts')).tune,
  },
  undo: {
    summary: 'Reverse the last change, or the one named; --force also reverses later edits',
    args: { usage: '[<change number>]', fewest: 0, most: 1 },
    flags: { force: SWITCH },
    load: async () => (await import('./verbs/undo.ts')).undo,
  },
  history: {
    summary: 'List the changes or a skill’s versions; print one, or diff two',
    args: { usage: '[<skill> [<version> [<version>]]]', fewest: 0, most: 3 },
    load: async () => (await import('./verbs/history.ts')).history,
  },
  restore: {
    summary: 'Bring back a rejected candidate or a version of a skill',
    args: { usage: '<id> | <skill> <version>', fewest: 1, most: 2 },
    load: async () => (await import('./verbs/history.ts')).restore,
  },
  purge: {
    summary: 'Erase a candidate, or a skill’s history, permanently; --yes confirms',
    args: { usage: '<id | skill>', fewest: 1, most: 1 },
    flags: { yes: SWITCH },
    load: async () => (await import('./verbs/purge.ts')).purge,
  },
  move: {
    summary: 'Move a skill to another shelf',
    args: { usage: '<skill>', fewest: 1, most: 1 },
    flags: { ...DESTINATION_FLAGS, session: '<id>', 'allow-secrets': SWITCH },
    load: async () => (await import('./verbs/shelves.ts')).move,
  },
  rename: {
    summary: 'Rename a skill or one of its files, and update the skills that mention it',
    args: { usage: '<skill> <new name> | <skill> <file> <new path>', fewest: 2, most: 3 },
    load: async () => (await import('./verbs/shelves.ts')).rename,
  },
  pin: {
    summary: 'Keep candidates from changing a skill',
    args: { usage: '<skill>', fewest: 1, most: 1 },
    load: async () => (await import('./verbs/shelves.ts')).pin,
  },
  unpin: {
    summary: 'Let candidates change a skill again',
    args: { usage: '<skill>', fewest: 1, most: 1 },
    load: async () => (await import('./verbs/shelves.ts')).unpin,
  },
  disable: {
    summary: 'Hide a skill from DSH until you enable it',
    args: { usage: '<skill>', fewest: 1, most: 1 },
    load: async () => (await import('./verbs/shelves.ts')).disable,
  },
  enable: {
    summary: 'Bring back a disabled skill',
    args: { usage: '<skill>', fewest: 1, most: 1 },
    load: async () => (await import('./verbs/shelves.ts')).enable,
  },
  delete: {
    summary: 'Delete a skill; "undo" brings it back',
    args: { usage: '<skill>', fewest: 1, most: 1 },
    load: async () => (await import('./verbs/shelves.ts')).remove,
  },
  activity: {
    summary: 'Show what happened after recent turns, and why',
    load: async () => (await import('./verbs/activity.ts')).activity,
  },
  inject: {
    summary: 'Choose the skills that are sent with every request',
    args: { usage: 'add <name>… | remove <name>… | mode <mode> | list', fewest: 1, most: Infinity },
    flags: { unlisted: SWITCH },
    load: async () => (await import('./verbs/inject.ts')).inject,
  },
  tool: {
    summary: 'Inspect, approve and run the code of tool skills',
    args: {
      usage: 'list | inspect <skill> | approve <skill> <hash> | reject <skill> | start <skill> | stop <skill>',
      fewest: 1,
      most: 3,
    },
    load: async () => (await import('./verbs/tool.ts')).tool,
  },
  search: {
    summary: 'Search the skills',
    args: { usage: '[query]', fewest: 0, most: Infinity },
    flags: { dir: '<dir>', limit: '<count>' },
    stateless: true,
    load: async () => (await import('./verbs/search.ts')).search,
  },
  check: {
    summary: 'Say which skills DSH drops, and why',
    args: { usage: '[path…]', fewest: 0, most: Infinity },
    flags: { fix: SWITCH, ignore: '<code,…>', sarif: SWITCH },
    stateless: true,
    load: async () => (await import('./verbs/check.ts')).check,
  },
  import: {
    summary: 'Import skills from git, a folder or a zip as candidates; --list only shows them',
    args: { usage: '<path | git URL | owner/repo> [name…]', fewest: 1, most: Infinity },
    flags: { list: SWITCH, ref: '<ref>', timeout: '<seconds>' },
    load: async () => (await import('./verbs/import.ts')).importSkills,
  },
  update: {
    summary: 'File upstream’s changes to imported skills as candidates',
    args: { usage: '[name…]', fewest: 0, most: Infinity },
    flags: { timeout: '<seconds>' },
    load: async () => (await import('./verbs/update.ts')).update,
  },
  export: {
    summary: 'Write skills to a zip',
    args: { usage: '[name…]', fewest: 0, most: Infinity },
    flags: { out: '<zip>', force: SWITCH, 'allow-secrets': SWITCH },
    load: async () => (await import('./verbs/export.ts')).exportSkills,
  },
  connect: {
    summary: 'Install the plugin in DSH, for every profile',
    flags: { 'take-over': SWITCH },
    load: async () => (await import('./verbs/setup.ts')).connect,
  },
  disconnect: {
    summary: 'Take the plugin out of DSH',
    stateless: true,
    load: async () => (await import('./verbs/setup.ts')).disconnect,
  },
  doctor: {
    summary: 'Say what is wrong and what to do; --fix repairs old sessions',
    flags: { fix: SWITCH },
    stateless: true,
    load: async () => (await import('./verbs/setup.ts')).doctor,
  },
}

export function isVerb(name: string): boolean {
  return Object.hasOwn(VERBS, name)
}

/** Runs a verb with its arguments. `printed` is the text output, or the data as JSON if `--json` was given. */
export function runVerb(
  name: string,
  words: string[],
  caller: Pick<Invocation, 'desk' | 'cwd' | 'sessionId'>,
): Promise<Output & { printed: string }> {
  return runWords(VERBS[name]!, words, caller)
}

export function describeVerbs(program: string, names: string[]): string {
  const describe = (name: string): string => {
    const { args, flags = {}, summary } = VERBS[name]!
    const flagUsages = Object.entries(flags).map(([flag, value]) => `[--${flag}${value && ` ${value}`}]`)
    return `${[program, name, args?.usage, ...flagUsages].filter(Boolean).join(' ')}\n    ${summary}`
  }
  return names.map(describe).join('\n')
}
