// Finds the paths in one of a skill's files that lead somewhere in the source.
import { posix } from 'node:path'
import { type AgentPath, findAgentPaths, PATH_CHARACTER, withoutFullStop } from '../../../library/references/other-agents.ts'
import { decodePath, ENDS_WITH_BASE } from '../../../library/references/references.ts'
import { foldersAbove } from '../../../store/paths.ts'
import { Markdown } from '../../../text/markdown.ts'
import { type Span, textBefore } from '../../../text/text-edits.ts'
import type { SourceSkill } from '../finding/find-skills.ts'
import { folderOf, isWithin } from '../sources/file-index.ts'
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

const WITH_SLASH = new RegExp(`(?<!${PATH_CHARACTER}|[/\\\\~])${PATH_CHARACTER}{0,255}(?:/${PATH_CHARACTER}{0,255}){1,32}`, 'g')
const FILE_NAME = new RegExp(`(?<!${PATH_CHARACTER}|[/\\\\])[\\w-][\\w.-]{0,255}\\.[a-z]\\w{0,5}(?![\\w/])`, 'g')
const PYTHON_IMPORT = /^[ \t]*(?:from +(\.*)([\w.]*) +import +([\w, ]*)|import +([\w.]+))/gm
const MODULE_ENDINGS = ['.js', '.ts', '.mjs', '.cjs', '.json', '/index.js', '/index.ts']
/**
 * A path such as `docs/plan.md` or `src/index.ts` most likely means the person's own project, even if the source has such a
 * file. Only a path into one of these folders is looked for above the skill.
 */
const SHARED_FOLDER =
  /^(?:\.\/)?[._]?(?:shared|common|scripts|references?|resources|templates|assets|prompts|agents|rules|knowledge|schemas?|tools|bin)\//

const MAY_BE_A_PATH = new RegExp(`\\.|/$|/.*/|${SHARED_FOLDER.source}`)

/** The paths in Markdown that need a look: those that leave the skill's folder, or start with another agent's. */
export function pathsInMarkdown(place: Place, isOwnFile: boolean): NamedPath[] {
  const { text, start } = place
  const fromAgents = findAgentPaths(text, start)
  const spaced = text.includes('](<')
    ? [...new Markdown(text, start).destinations()].filter(({ written }) => written.includes(' '))
    : []
  // Most slashes are prose, as in `and/or`.
  const withSlash = spansOf(WITH_SLASH, place).filter((span) => MAY_BE_A_PATH.test(text.slice(span.start, span.end)))
  // A file name without a folder leads out of the skill only from a shared file or a flat skill.
  const names = isOwnFile && place.skill.folder !== undefined ? [] : spansOf(FILE_NAME, place)
  const spans = [
    ...withSlash,
    ...names.filter((span) => isInLink(text, span.start) || (!isOwnFile && folderOf(place.path) !== '')),
  ]
  const covered = new Uint8Array(fromAgents.length + spaced.length > 0 ? text.length : 0)
  for (const span of [...fromAgents, ...spaced]) covered.fill(1, span.start, span.end)
  const plain = [...spaced, ...spans.filter((span) => !covered[span.start] && !covered[span.end - 1])]
  return [
    ...fromAgents.flatMap((each) => resolveAgentPath(place, each) ?? []),
    ...plain.flatMap((span) => resolvePlainPath(place, span, isOwnFile) ?? []),
  ]
}

/** The files that a script names from its own folder, or imports. */
export function pathsInScript(place: Place, isOwnFile: boolean): NamedPath[] {
  const { text, path } = place
  if (isOwnFile && !text.includes('../')) return []
  const named = [...spansOf(WITH_SLASH, place), ...(isOwnFile ? [] : spansOf(FILE_NAME, place))].flatMap(
    ({ start, end }): NamedPath | [] => {
      // What comes before `/../` is a variable that holds the script's folder.
      const skipped = /^\w*\/(?=[^/])/.exec(text.slice(start, end))?.[0].length ?? 0
      const from = text[start] === '/' || text[start - 1] === '$' ? start + skipped : start
      const written = text.slice(from, end)
      if (!/\w/.test(written) || isInComment(text, start) || (isOwnFile && !written.startsWith('../'))) return []
      for (const omitted of written.startsWith('.') ? ['', ...MODULE_ENDINGS] : ['']) {
        const target = existing(place, folderOf(path), written + omitted)
        if (target && isFile(place, target) && !place.pack.skillAt(target))
          return { start: from, end, target, from: 'file', isLink: false, omitted }
      }
      return []
    },
  )
  return named
}

export function isInComment(text: string, offset: number): boolean {
  return /^\s*(?:#|\/\/|\/?\*)/.test(textBefore(text, offset, 500))
}

/** The modules beside a Python script that it imports. */
export function pythonImports(place: Place): string[] {
  if (!place.path.endsWith('.py')) return []
  return [...place.text.matchAll(PYTHON_IMPORT)].flatMap(([, dots = '', from, names = '', plain]) => {
    const module = '../'.repeat(Math.max(0, dots.length - 1)) + (from ?? plain!).replaceAll('.', '/')
    const parts = [
      module,
      ...names.split(',').map((name) => posix.join(module, name.trim().split(' ')[0]!)),
      ...foldersAbove(module),
    ]
    const files = parts.flatMap((part) => [`${part}.py`, posix.join(part, '__init__.py')])
    return files.flatMap((file) => existing(place, folderOf(place.path), file) ?? [])
  })
}

function spansOf(pattern: RegExp, { text, start }: Place): Span[] {
  pattern.lastIndex = start
  return [...text.matchAll(pattern)].map(({ 0: written, index }) => ({
    start: index,
    end: index + withoutFullStop(written).length,
  }))
}

function resolveAgentPath(place: Place, agentPath: AgentPath): NamedPath | undefined {
  const { pack, skill, text } = place
  const { start, end, base, path } = agentPath
  const home = homeOf(place)
  const named = (target: string | undefined, cut = 0): NamedPath | undefined => {
    const isLink = isInLink(text, start)
    return target === undefined
      ? undefined
      : { start, end: end - cut, target, from: isLink ? 'file' : 'skill', isLink, agentPath }
  }
  const [first = '', ...rest] = path.split('/')
  const above = ['', ...foldersAbove(skill.file.path)].reverse()
  const isOwn = base === 'skills' && [skill.folderName, skill.name].includes(first)
  const attempts: [folder: string, path: string][] =
    base === 'skill' || isOwn
      ? [[home, isOwn ? rest.join('/') : path]]
      : base === 'plugin'
        ? [pack.pluginFolderOf(skill), ...above].map((folder) => [folder, path])
        : [
            ...above.map((folder): [string, string] => [folder, path]),
            ...pack
              .skillsCalled(first)
              .flatMap(({ folder }): [string, string][] => (folder === undefined ? [] : [[folder, rest.join('/')]])),
            ...(first === pack.source.name ? [['', rest.join('/')] as [string, string]] : []),
          ]
  for (const [folder, written] of attempts) {
    const found = existingBeforeWords(place, folder, written)
    if (found) return named(found.target, found.cut)
  }
  // A skill may name a file of its own that it writes when it runs.
  const [folder, written] = attempts[0]!
  return isWithin(home, posix.join(folder, written)) && (base !== 'skills' || isOwn)
    ? named(normalized(folder, written))
    : undefined
}

function resolvePlainPath(place: Place, span: Span, isOwnFile: boolean): NamedPath | undefined {
  const { skill, path, text } = place
  let { start } = span
  const firstSlash = text.indexOf('/', start) + 1
  const hasBase =
    firstSlash > start &&
    firstSlash <= span.end &&
    /[$}>"]/.test(text[start - 1] ?? '') &&
    ENDS_WITH_BASE.test(text.slice(Math.max(0, start - 40), firstSlash))
  // Chinese runs on into a path with no space between, and `@` asks another agent to read the file.
  start = hasBase ? firstSlash : start + (/^(?:@|[\u3040-\u9fff]+(?=\.\.?\/))/.exec(text.slice(start, span.end))?.[0].length ?? 0)
  const isLink = !hasBase && isInLink(text, start)
  const raw = text.slice(start, span.end).replace(/#.*/s, '')
  const written = raw.includes('%') ? decodePath(raw) : raw
  if (/^[/$]|^[./]*$/.test(written) || text[start - 1] === '$') return undefined
  const own = folderOf(path)
  const attempts: [string, NamedPath['from']][] = hasBase ? [[homeOf(place), 'skill']] : [[own, 'file']]
  if (!hasBase && written.includes('/') && own !== homeOf(place)) attempts.push([homeOf(place), 'skill'])
  for (const [folder, from] of attempts) {
    const found = existingBeforeWords(place, folder, written)
    if (found) return { start, end: start + raw.length - found.cut, target: found.target, from, isLink }
  }
  // In a file that was itself brought in, such a path is more likely prose about the repository than a need of the skill.
  if ((!isOwnFile && !written.endsWith('/SKILL.md')) || written.startsWith('../') || !/[^.]\/./.test(written)) return undefined
  for (const folder of ['', ...foldersAbove(skill.folder ?? skill.file.path)].reverse()) {
    const found = existingBeforeWords(place, folder, written)
    if (!found) continue
    const owner = place.pack.ownerOf(found.target)
    const isInSkill = owner !== undefined && owner.folder !== '' && !isWithin(owner.folder!, folder)
    const isShared =
      (isLink || posix.basename(folder) === 'skills' || (SHARED_FOLDER.test(written) && isPackFolder(place, folder))) &&
      isFile(place, found.target)
    const isDoubtful = !isInSkill && !isShared
    if (/(?:^|\/)readme\.md$/i.test(written) || (isDoubtful && !isFile(place, found.target))) continue
    return {
      start,
      end: start + raw.length - found.cut,
      target: found.target,
      from: isLink ? 'file' : 'skill',
      isLink,
      isDoubtful,
    }
  }
  return undefined
}

/** A skill in a project's `.claude/skills` runs in that project, so its `scripts/build.sh` is the project's, and must stay so. */
function isPackFolder({ pack, skill }: Place, folder: string): boolean {
  return isWithin(pack.pluginFolderOf(skill), folder)
}

/** The folder that the text's author thought of as the skill's. For a file of another skill, it is that skill's. */
function homeOf({ pack, skill, path }: Place): string {
  const owner = path === skill.file.path ? skill : (pack.ownerOf(path) ?? skill)
  return owner.folder ?? folderOf(owner.file.path)
}

function isInLink(text: string, start: number): boolean {
  return /\](?:\(|: )<?$/.test(text.slice(Math.max(0, start - 4), start))
}

/** `cut` counts the Chinese words that follow the path with no space between. */
function existingBeforeWords(place: Place, folder: string, written: string): { target: string; cut: number } | undefined {
  const whole = existing(place, folder, written)
  if (whole !== undefined) return { target: whole, cut: 0 }
  const cut = /(?<=\.[a-z]{1,5})[\u3040-\u9fff].*$/.exec(written)?.[0].length
  const target = cut && existing(place, folder, written.slice(0, -cut))
  return target ? { target, cut } : undefined
}

function existing({ pack }: Place, folder: string, written: string): string | undefined {
  const target = normalized(folder, written)
  return target === '' || (!/^\.\.(?:\/|$)/.test(target) && pack.source.find(target).length > 0) ? target : undefined
}

function normalized(folder: string, written: string): string {
  // This runs for each slash of a text, and most paths need no normalizing.
  const path = folder !== '' && !/\.\/|\/[./]|^[./]|^$/.test(written) ? `${folder}/${written}` : posix.join(folder, written)
  return path.replace(/\/$|^\.\/?$/, '')
}

function isFile({ pack }: Place, target: string): boolean {
  return pack.source.find(target)[0]?.path === target
}
