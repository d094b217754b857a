// What other agents fill in or understand in a skill, and DSH does not. Import translates it, and the checks warn of it.
import { parse } from 'yaml'
import { isRecord } from '../../base/is-record.ts'
import { readFlag } from '../../text/front-matter/flags.ts'
import type { Markdown } from '../../text/markdown.ts'
import { type Span, textBefore } from '../../text/text-edits.ts'

/** A path that starts with another agent's variable or folder. */
export interface AgentPath extends Span {
  /** `skills` is the folder that the agent keeps its skills in, so `path` then starts with a skill's folder. */
  base: 'skill' | 'plugin' | 'skills'
  /** The variable or folder as it is written, without its last slash. */
  prefix: string
  /** The rest, up to any placeholder. It is empty for a variable on its own. */
  path: string
}

/** A variable that is no path, or a command that another agent runs when it loads the skill. */
export interface AgentSyntax extends Span {
  kind: 'variable' | 'command'
  /** What tells the model the same. Absent if DSH has no such thing. */
  translation: string | undefined
}

/** DSH gives the model a "Base directory for this skill", against which it is to resolve relative paths. */
export const BASE_DIRECTORY = '<skill-base-directory>'
export const CODEX_SETTINGS_FILE = 'agents/openai.yaml'

/** Letters of any script, without the punctuation of Chinese and Japanese. */
export const PATH_CHARACTER = String.raw`[\w.@+%\u00c0-\u1fff\u3040-\u9fff\uac00-\ud7af-]`

const variable = (name: string): string => String.raw`(?:\$\{${name}\}|\$${name}\b)`
const AGENT = '(?:CLAUDE|CODEX|CURSOR|CODEBUDDY|COPILOT|DROID|HERMES|QODER)'
const AGENT_FOLDER = String.raw`\.(?:claude|codex|cursor|gemini|agents?|github|copilot|opencode|config/opencode|kiro|windsurf|trae|qoder|codebuddy|factory|hermes|openclaw(?:/workspace)?|clawdbot|qwen|roo|cline)`
const HOME_OR_PROJECT = String.raw`(?:~|\.|${variable('(?:HOME|CLAUDE_PROJECT_DIR)')}|"${variable('CLAUDE_PROJECT_DIR')}")/`
const SKILL_VARIABLE = String.raw`${variable(`${AGENT}_SKILL_(?:DIR|ROOT)`)}|(?<![${'$'}{])\{baseDir\}`
const PLUGIN_VARIABLE = String.raw`${variable(`${AGENT}_PLUGIN_ROOT`)}|\$\{extensionPath\}`
const SKILLS_FOLDER = String.raw`(?<![\w/.}>~])(?:(?:${HOME_OR_PROJECT})?${AGENT_FOLDER}/skills?|(?:\$CODEX_HOME|\$\{CODEX_HOME(?::-[^{}\s]*)?\})/skills|/mnt/skills/(?:public|user|examples))(?=/)`
const quoted = (pattern: string): string => `"(?:${pattern})"(?=/)|${pattern}`
const AGENT_PATH = new RegExp(
  `(?:(?<skill>${quoted(SKILL_VARIABLE)})|(?<plugin>${quoted(PLUGIN_VARIABLE)})|${SKILLS_FOLDER})(?<rest>/(?:${PATH_CHARACTER}|/){0,260})?`,
  'g',
)
const MAY_HAVE_AGENT_PATH = /_SKILL_|_PLUGIN_ROOT|\{baseDir|\{extensionPath|\/skills?\//

const OTHER_VARIABLE = new RegExp(
  String.raw`(?<!\\)(?:\$ARGUMENTS\[(?<position>\d)\]|(?<all>${variable('ARGUMENTS')})|(?<project>${variable('CLAUDE_PROJECT_DIR')})(?!"?/${AGENT_FOLDER}/skills/)|${variable('CLAUDE_(?:PLUGIN_DATA|SESSION_ID)')})`,
  'g',
)
const SET_OR_TESTED = /\b([A-Z_]{5,40})=|(?:-[nz] "?\$\{?|\$\{(?=\w{5,40}:-))(?!ARGUMENTS)([A-Z_]{5,40})/g
const LOAD_TIME_COMMAND = /(?<=^|\s)!`([^`\n]+)`/gm

export function findAgentPaths(text: string, from = 0): AgentPath[] {
  if (!MAY_HAVE_AGENT_PATH.test(text)) return []
  AGENT_PATH.lastIndex = from
  return [...text.matchAll(AGENT_PATH)].map(({ 0: whole, groups, index: start }) => {
    const prefix = whole.slice(0, whole.length - (groups!.rest?.length ?? 0))
    const rest = withoutFullStop(groups!.rest ?? '')
    const base = groups!.skill ? 'skill' : groups!.plugin ? 'plugin' : 'skills'
    return { start, end: start + prefix.length + rest.length, base, prefix, path: rest.slice(1) }
  })
}

/** A shell would look for a bare `run.sh` among its commands. */
export function asRunnable(path: string): string {
  return /^[\w-]+\.(?:sh|bash|py|[cm]?js|ps1)$/.test(path) ? `./${path}` : path
}

export function withoutFullStop(path: string): string {
  return path.replace(/(?<=[^./])\.{1,3}$/, '')
}

export function findAgentSyntax(markdown: Markdown): AgentSyntax[] {
  const { text, start: bodyStart } = markdown
  const inBody = (pattern: RegExp): RegExpExecArray[] => [...text.matchAll(pattern)].filter(({ index }) => index >= bodyStart)
  const commands = (text.includes('!`') ? inBody(LOAD_TIME_COMMAND) : [])
    .filter(({ index }) => !markdown.isLiteral(index) && !isInCodeSpan(text, index))
    .flatMap(({ index: start }): AgentSyntax => ({
      start,
      end: start + 1,
      kind: 'command',
      translation: 'run this first, and use its output: ',
    }))
  const written = /ARGUMENTS|CLAUDE_/.test(text) ? inBody(OTHER_VARIABLE) : []
  const isProvided = providedIn(written.length > 0 ? text : '')
  const variables = written.flatMap(({ 0: whole, groups, index: start }): AgentSyntax | [] => {
    const { position, all, project } = groups!
    const argument = position ? `<argument ${Number(position) + 1} given by the user>` : all && '<arguments given by the user>'
    const translation = argument ?? (project && '<project-directory>')
    return isProvided(whole) ? [] : { start, end: start + whole.length, kind: 'variable', translation }
  })
  return [...commands, ...variables]
}

function isInCodeSpan(text: string, offset: number): boolean {
  return (textBefore(text, offset, 500).match(/`+/g)?.length ?? 0) % 2 === 1
}

/** Makes a test of whether the text sets a variable itself, or copes with its absence. */
export function providedIn(text: string): (written: string) => boolean {
  const names = new Set([...text.matchAll(SET_OR_TESTED)].map(([, set, tested]) => set ?? tested))
  return (written) => names.has(/[A-Z_]{5,}/.exec(written)?.[0] ?? '')
}

const EXTENSION_OF_AN_AGENT = String.raw`(?:plugins?|hooks?|slash commands?|(?<!this |the )skills?|sub-?agents?)`
const TEACHES = new RegExp(
  String.raw`CLAUDE_[A-Z]|\b(?:creat|writ|build|author|develop|scaffold|add)\w* (?:[\w'-]+,? ){0,4}${EXTENSION_OF_AN_AGENT}\b|(?:创建|编写|开发).{0,12}(?:技能|插件|skill)`,
  'i',
)

/** A skill about writing plugins or skills for another agent shows that agent's variables as examples. */
export function teachesOtherAgent(description: unknown, text: string): boolean {
  return typeof description === 'string' && TEACHES.test(description.slice(0, 2000)) && /Claude|Codex/.test(text)
}

/** Claude Code runs a skill's `hooks` at events such as `PreToolUse`. */
export function hasHooks({ hooks }: Record<string, unknown>): boolean {
  return isRecord(hooks) && Object.keys(hooks).some((event) => /^[A-Z]/.test(event))
}

/** The setting by which another agent lets only the person start the skill, unless the skill says for DSH who may. */
export function manualOnlySetting(data: Record<string, unknown>, codexSettings: string | undefined): string | undefined {
  if (Object.hasOwn(data, 'disable-model-invocation')) return undefined
  const key = ['trigger', 'inclusion'].find((each) => data[each] === 'manual')
  if (key) return `${key}: manual`
  if (!codexSettings?.includes('allow_implicit_invocation')) return undefined
  try {
    const settings = parse(codexSettings, { logLevel: 'error' }) as { policy?: { allow_implicit_invocation?: unknown } } | null
    return readFlag(settings?.policy?.allow_implicit_invocation) === false ? 'allow_implicit_invocation: false' : undefined
  } catch {
    // Codex does not read such a file either.
    return undefined
  }
}
