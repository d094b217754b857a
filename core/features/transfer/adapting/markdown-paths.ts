// Finds the paths in a skill's Markdown that lead somewhere in the source.
import { posix } from 'node:path'
import { type AgentPath, findAgentPaths } from '../../../library/references/other-agents.ts'
import { decodePath, ENDS_WITH_BASE } from '../../../library/references/references.ts'
import { foldersAbove } from '../../../store/paths.ts'
import { Markdown } from '../../../text/markdown.ts'
import type { Span } from '../../../text/text-edits.ts'
import { folderOf, isWithin } from '../sources/file-index.ts'
import { existing, FILE_NAME, isFile, type NamedPath, normalized, type Place, spansOf, WITH_SLASH } from './named-paths.ts'

type Attempt = [folder: string, path: string]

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

function resolveAgentPath(place: Place, agentPath: AgentPath): NamedPath | undefined {
  const { skill, text } = place
  const { start, end, base, path } = agentPath
  const home = homeOf(place)
  const named = (target: string | undefined, cut = 0): NamedPath | undefined => {
    const isLink = isInLink(text, start)
    return target === undefined
      ? undefined
      : { start, end: end - cut, target, from: isLink ? 'file' : 'skill', isLink, agentPath }
  }
  const [first = '', ...rest] = path.split('/')
  const isOwn = base === 'skills' && [skill.folderName, skill.name].includes(first)
  const attempts: Attempt[] =
    base === 'skill' || isOwn ? [[home, isOwn ? rest.join('/') : path]] : attemptsInPack(place, agentPath)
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

/** The places in the source that a plugin's folder, or an agent's skills folder, may stand for. The likeliest come first. */
function attemptsInPack({ pack, skill }: Place, { base, path }: AgentPath): Attempt[] {
  const above = ['', ...foldersAbove(skill.file.path)].reverse()
  if (base === 'plugin') return [pack.pluginFolderOf(skill), ...above].map((folder) => [folder, path])
  const [first = '', ...rest] = path.split('/')
  const installedAsFirst = [
    ...pack.skillsCalled(first).flatMap(({ folder }) => folder ?? []),
    ...(first === pack.source.name ? [''] : []),
  ]
  return [
    ...above.map((folder): Attempt => [folder, path]),
    ...installedAsFirst.map((folder): Attempt => [folder, rest.join('/')]),
  ]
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
