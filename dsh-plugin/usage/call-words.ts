import { readFileSync, statSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import type { ToolExecution } from '@deepseek-ai/dsh-tools'
import { SKILL_FILE } from '../../core/library/skills/locate.ts'
import type { Root } from '../../core/library/skills/roots.ts'

const SCRIPT = /(?<![^\s"'=])[^\s"'=]{1,300}\.(?:sh|bash|zsh|ps1|py|rb|[cm]?[jt]s)\b/g
/** A larger script is not read, and is assumed to mention skills. */
const MAX_SCRIPT_BYTES = 100_000

/** The words of a tool call's name and arguments, and of the scripts that they name. */
export function wordsOf({ name, arguments: given }: ToolExecution, cwd = '.'): Set<string> {
  const text = `${name.replaceAll('_', ' ')} ${textIn(given)}`
  const scripts = [...new Set(text.match(SCRIPT))].map((path) => readScript(resolve(cwd, path)))
  return new Set([text, ...scripts].join(' ').match(/[\p{L}\p{N}_.-]+/gu))
}

/** Changes during a call that does not mention skills, such as a test run or a checkout, count as the user's or the team's. */
export function mentionsSkills(words: Set<string>, roots: Root[]): boolean {
  return ['skill', 'skills', SKILL_FILE, ...roots.map(({ path }) => basename(path))].some((word) => words.has(word))
}

function textIn(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value)
  return Object.entries(value)
    .map(([key, item]) => `${key} ${textIn(item)}`)
    .join(' ')
}

function readScript(path: string): string {
  try {
    const stats = statSync(path)
    if (!stats.isFile()) return ''
    return stats.size <= MAX_SCRIPT_BYTES ? readFileSync(path, 'utf8') : 'skills'
  } catch {
    return '' // The word only looked like a file.
  }
}
