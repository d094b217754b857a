// Rewrites one of a skill's text files so that its paths and variables work in DSH.
import { posix } from 'node:path'
import {
  asRunnable,
  BASE_DIRECTORY,
  findAgentPaths,
  findAgentSyntax,
  providedIn,
} from '../../../library/references/other-agents.ts'
import { decodePath, encodePath } from '../../../library/references/references.ts'
import type { Adaptation } from '../../../library/skills/imported.ts'
import { SKILL_FILE } from '../../../library/skills/locate.ts'
import { SKILL_NAME_PATTERN } from '../../../text/front-matter/skill-name.ts'
import { Markdown } from '../../../text/markdown.ts'
import { applyEdits, type Edit, type Span } from '../../../text/text-edits.ts'
import { folderOf, isWithin } from '../sources/file-index.ts'
import { isSkillFileName } from '../sources/source-file.ts'
import { pathsInMarkdown } from './markdown-paths.ts'
import type { NamedPath, Place } from './named-paths.ts'
import { isInComment, pathsInScript, pythonImports } from './script-paths.ts'
import type { SkillLayout } from './skill-layout.ts'

export interface Translating extends Place {
  layout: SkillLayout
  /** The file's path in the imported skill. */
  file: string
  isOwnFile: boolean
  /** The skill shows another agent's variables as examples, so those that lead nowhere stay. */
  hasExamples: boolean
}

/** A change or a gap at one place. A gap has no `after`. */
interface Note extends Span {
  kind: Adaptation['kind']
  before?: string
  after?: string
}

const QUALIFIED_SKILL = new RegExp(`(?<![\\w:.-]|[\\w.]/)(${SKILL_NAME_PATTERN}):(${SKILL_NAME_PATTERN})(?![\\w:/-])`, 'g')
/** Following the links of these would bring in the whole repository. */
const ABOUT_THE_REPOSITORY = /^(?:readme|changelog|contributing|install\w*|claude|agents)\b/i

export function translate(file: Translating): { text: string; adaptations: Adaptation[] } {
  const notes = (isMarkdown(file.path) ? notesOnMarkdown(file) : notesOnScript(file)).sort((a, b) => a.start - b.start)
  const edits: Edit[] = []
  const adaptations = new Map<string, Adaptation>()
  let [line, position] = [0, 0]
  for (const { kind, start, end, before = file.text.slice(start, end), after } of notes) {
    if (after !== undefined && start < (edits.at(-1)?.end ?? 0)) continue
    if (after !== undefined) edits.push({ start, end, text: after })
    for (; position < start; position++) if (file.text[position] === '\n') line++
    const key = JSON.stringify([kind, before, after])
    const { lines } =
      adaptations.get(key) ?? adaptations.set(key, { kind, file: file.file, before, after: after ?? '', lines: [] }).get(key)!
    if (lines.at(-1) !== line) lines.push(line)
  }
  return { text: applyEdits(file.text, edits), adaptations: [...adaptations.values()] }
}

export function isMarkdown(path: string): boolean {
  return /\.(?:md|mdx|markdown)$/i.test(path)
}

function notesOnMarkdown(file: Translating): Note[] {
  const { text, start, isOwnFile, hasExamples } = file
  const paths = pathsInMarkdown(file, isOwnFile)
  const notes = paths.flatMap((path) => notesOnPath(file, path))
  if (file.file !== SKILL_FILE || hasExamples) return notes
  // Other agents fill in variables only in SKILL.md.
  const handled = new Set(notes.map((note) => note.start))
  const isProvided = providedIn(text)
  const unresolved = findAgentPaths(text, start).filter(
    (path) => path.base !== 'skills' && !handled.has(path.start) && !isProvided(path.prefix),
  )
  return [
    ...notes,
    ...unresolved.map((path): Note => ({ start: path.start, end: path.end, kind: 'untranslated' })),
    ...findAgentSyntax(new Markdown(text, start)).map(({ translation, ...syntax }): Note =>
      translation === undefined ? { ...syntax, kind: 'untranslated' } : { ...syntax, after: translation },
    ),
    ...notesOnSkillNames(file),
  ]
}

/** A script is changed only where it names a file outside the skill by a relative path. */
function notesOnScript(file: Translating): Note[] {
  const { text, skill, layout, isOwnFile, hasExamples } = file
  if (!isOwnFile) for (const module of pythonImports(file)) layout.include(module)
  const notes = pathsInScript(file, isOwnFile).flatMap((path) => notesOnPath(file, path))
  const agentPaths = hasExamples ? [] : findAgentPaths(text).filter(({ start }) => !isInComment(text, start))
  const isProvided = providedIn(agentPaths.length > 0 ? text : '')
  const foreign = agentPaths.filter(({ base, prefix, path }) =>
    base === 'skills' ? path.startsWith(`${skill.folderName}/`) : /\$\{?[A-Z]/.test(prefix) && !isProvided(prefix),
  )
  return [...notes, ...foreign.map(({ start, end }): Note => ({ start, end, kind: 'untranslated' }))]
}

function notesOnPath(file: Translating, named: NamedPath): Note[] {
  const { pack, skill, layout, text, isOwnFile, hasExamples } = file
  const { start, end, target, agentPath } = named
  const written = text.slice(start, end)
  // On disk, the project around a skill is most likely the one that the skill will work in.
  if (named.isDoubtful)
    return pack.source.git || isWithin(pack.source.scope, target) ? [{ start, end, kind: 'not-taken', before: target }] : []
  // A shared file that speaks of `scripts/` or of a variable explains something, and needs neither.
  if (!isOwnFile && !named.isLink && !written.startsWith('../') && pack.source.find(target)[0]?.path !== target) return []
  const isOwnFolder = target === skill.folder
  // "Copy it to ~/.claude/skills/name" says how to install the skill there, and must not become a copy onto itself.
  const isUsed = /(?:\bcd "?|=["']?|:-)$/.test(text.slice(Math.max(0, start - 5), start))
  if (
    agentPath?.base === 'skills' &&
    !isUsed &&
    pack.skillAt(target) &&
    (isOwnFolder || target === skill.file.path || !isSkillFileName(posix.basename(target)))
  )
    return []
  if (agentPath && hasExamples && (isOwnFolder || pack.source.find(target).length === 0)) return []

  const other = otherSkillAt(file, target)
  if (other === undefined && !isOwnFolder && isWithin(target, folderOf(skill.file.path))) return []
  const isAboutRepository = !isOwnFile && isMarkdown(file.path) && ABOUT_THE_REPOSITORY.test(posix.basename(file.path))
  if (isAboutRepository && other === undefined) return []
  const place =
    other === undefined
      ? layout.include(target)
      : posix.join('..', other, isSkillFileName(posix.basename(target)) || isMarkdown(target) ? SKILL_FILE : '')
  if (place === undefined) return [{ start, end, kind: 'left-behind', before: target }]

  const after = writtenAnew(file, named, place)
  const isVariable = agentPath !== undefined && agentPath.base !== 'skills'
  const needs: Note[] = other === undefined || isAboutRepository ? [] : [{ start, end, kind: 'needs-skill', before: other }]
  const isSame = !agentPath && posix.normalize(decodePath(after)) === posix.normalize(decodePath(written))
  return isSame ? needs : [{ start, end, kind: isVariable ? 'variable' : 'path', after }, ...needs]
}

/** The name of the skill whose folder or SKILL.md is at `target`. A skill is never copied into another. */
function otherSkillAt({ pack, skill }: Translating, target: string): string | undefined {
  const found = pack.skillAt(target)
  if (found) return found === skill || target === '' ? undefined : pack.nameOf(found)
  // Of a folder on disk, only the skills inside it are known.
  const folder = isSkillFileName(posix.basename(target)) ? folderOf(target) : target
  const isSkill =
    !isWithin(pack.source.scope, target) && !pack.source.git && pack.source.find(`${folder}/${SKILL_FILE}`).length > 0
  return isSkill ? posix.basename(folder) : undefined
}

function writtenAnew(
  { text, file }: Translating,
  { start, end, from, isLink, agentPath, omitted = '' }: NamedPath,
  place: string,
): string {
  const written = text.slice(start, end)
  const slash = written.endsWith('/') ? '/' : ''
  if (place === '' && agentPath) return /[\w{<*]/.test(text[end] ?? '') && slash ? '' : BASE_DIRECTORY + slash
  // The first folder stands for the skill's own, so that a path to another skill can leave it.
  const relative = posix.relative(posix.join('/.own', from === 'file' ? folderOf(file) : ''), posix.join('/.own', place)) || '.'
  const path = relative.slice(0, relative.length - omitted.length) + slash
  if (agentPath && !isLink) return asRunnable(path)
  // A module's path must start with a dot.
  const isDotted = !path.startsWith('..') && (written.startsWith('./') || (!isMarkdown(file) && written.startsWith('.')))
  return (isDotted ? './' : '') + (isLink && text[start - 1] !== '<' ? encodePath(path) : path)
}

/** Claude Code calls a plugin's skill `plugin:skill`. */
function notesOnSkillNames({ pack, text, start }: Translating): Note[] {
  const colons = /[a-z\d]:[a-z\d]/.test(text) ? [...text.matchAll(QUALIFIED_SKILL)] : []
  return colons.flatMap(({ 0: whole, 1: plugin, 2: name, index }) => {
    const named = pack
      .skillsCalled(name!)
      .find((skill) => (posix.basename(pack.pluginFolderOf(skill)) || pack.source.name) === plugin)
    return named && index >= start
      ? { start: index, end: index + whole.length, kind: 'skill-name', after: pack.nameOf(named) }
      : []
  })
}
