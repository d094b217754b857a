// What the searches for paths in Markdown and in scripts share.
import { posix } from 'node:path'
import { type AgentPath, PATH_CHARACTER, withoutFullStop } from '../../../library/references/other-agents.ts'
import type { Span } from '../../../text/text-edits.ts'
import type { SourceSkill } from '../finding/find-skills.ts'
import type { Pack } from './pack.ts'

export interface NamedPath extends Span {
  /** The file or folder in the source. */
  target: string
  /** Where the path starts when the text is read: in the folder of the file that holds it, or in the skill's. */
  from: 'file' | 'skill'
  isLink: boolean
  /** Set if it starts with another agent's variable or folder. */
  agentPath?: AgentPath
  /** It may mean a file of the person's own project, so it stays as it is. */
  isDoubtful?: boolean
  /** What a module's path leaves out, such as `.js`. */
  omitted?: string
}

/** A text of the source, and the skill that it is read for. */
export interface Place {
  pack: Pack
  skill: SourceSkill
  path: string
  text: string
  /** Where the body starts. */
  start: number
}

export const WITH_SLASH = new RegExp(
  `(?<!${PATH_CHARACTER}|[/\\\\~])${PATH_CHARACTER}{0,255}(?:/${PATH_CHARACTER}{0,255}){1,32}`,
  'g',
)
export const FILE_NAME = new RegExp(`(?<!${PATH_CHARACTER}|[/\\\\])[\\w-][\\w.-]{0,255}\\.[a-z]\\w{0,5}(?![\\w/])`, 'g')
export function spansOf(pattern: RegExp, { text, start }: Place): Span[] {
  pattern.lastIndex = start
  return [...text.matchAll(pattern)].map(({ 0: written, index }) => ({
    start: index,
    end: index + withoutFullStop(written).length,
  }))
}

export function existing({ pack }: Place, folder: string, written: string): string | undefined {
  const target = normalized(folder, written)
  return target === '' || (!/^\.\.(?:\/|$)/.test(target) && pack.source.find(target).length > 0) ? target : undefined
}

export function normalized(folder: string, written: string): string {
  // This runs for each slash of a text, and most paths need no normalizing.
  const path = folder !== '' && !/\.\/|\/[./]|^[./]|^$/.test(written) ? `${folder}/${written}` : posix.join(folder, written)
  return path.replace(/\/$|^\.\/?$/, '')
}

export function isFile({ pack }: Place, target: string): boolean {
  return pack.source.find(target)[0]?.path === target
}
