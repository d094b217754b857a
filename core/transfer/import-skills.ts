import { existsSync, readFileSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, join, parse } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { parseSkill } from '../format/skill-file.ts'
import { slugify } from '../format/skill-name.ts'
import { SKILL_FILE } from '../library/locate.ts'
import { userRoots } from '../library/roots.ts'
import { scanLibrary } from '../library/scan.ts'
import { readSkillFile } from '../library/skill.ts'
import { t } from '../messages.ts'
import { Refusal } from '../refusal.ts'
import { listPending, proposalFile } from '../review/candidate.ts'
import { type Draft, fileCandidates } from '../review/file-candidate.ts'
import type { Desk } from '../state/desk.ts'
import { unlessMissing } from '../state/files.ts'
import { describeFile, listFolderSource } from './folder-source.ts'
import { groupSkills } from './group-skills.ts'
import { type ReadSkill, readSourceSkill } from './read-skill.ts'
import { checkTotalSize, type SourceFile, type TransferOptions } from './source-file.ts'

/** What became of one skill. `path` is its place in the source. */
export type Imported =
  | {
      outcome: 'filed'
      path: string
      name: string
      id: string
      repaired: boolean
      error: string | undefined
      resources: string[]
    }
  | { outcome: 'present'; path: string; name: string }
  | { outcome: 'refused'; path: string; message: string }

/** A batch holds the lock and the thread, but each one reads the whole queue: so small imports take small ones. */
const BATCHES = 40

/** The folders in which other agents keep skills, where they exist. */
export function otherAgentsFolders(projects: string[], env: NodeJS.ProcessEnv = process.env): string[] {
  const agents = ['.claude', '.codex', '.cursor', '.gemini']
  const homes = [
    ...[...projects, homedir()].flatMap((folder) => agents.map((agent) => join(folder, agent))),
    env.CLAUDE_CONFIG_DIR,
    env.CODEX_HOME,
  ]
  return [...new Set(homes.flatMap((home) => (home ? join(home, 'skills') : [])))].filter((folder) => existsSync(folder))
}

/** Files each skill of a folder, a zip or one Markdown file as a candidate. The source is only read. */
export async function importFrom(desk: Desk, source: string, options: TransferOptions = {}): Promise<Imported[]> {
  const stats = unlessMissing(() => statSync(source))
  if (!stats) throw new Refusal('not-found', t('There is no file or folder {0}.', source))
  const run = (files: SourceFile[]): Promise<Imported[]> => importFiles(desk, source, files, options)
  if (stats.isDirectory()) return run(await listFolderSource(source, options.signal))
  if (!stats.isFile()) throw new Refusal('invalid', t('{0} is not an ordinary file.', source))
  if (!/\.md$/i.test(source)) return (await import('./zip-source.ts')).withZipSource(source, run)
  return isInOwnFolder(source) ? importFrom(desk, dirname(source), options) : run([await describeFile(source, basename(source))])
}

/** Whether the files beside a SKILL.md are the skill's. Those beside one in Downloads are not. */
function isInOwnFolder(file: string): boolean {
  if (basename(file) !== SKILL_FILE) return false
  const parsed = parseSkill(readSkillFile(file))
  const name = parsed.loads ? parsed.fields.name : parsed.name
  return (
    basename(dirname(dirname(file))) === 'skills' || (name !== undefined && slugify(name) === slugify(basename(dirname(file))))
  )
}

async function importFiles(
  desk: Desk,
  source: string,
  files: SourceFile[],
  { signal, onProgress }: TransferOptions,
): Promise<Imported[]> {
  // A file that the person names is meant as a skill, whatever it looks like.
  const skills = groupSkills(files).map((skill) => (skill.file.path === basename(source) ? { ...skill, isFlat: false } : skill))
  checkTotalSize(
    source,
    skills.flatMap(({ file, resources }) => [file, ...resources]).reduce((sum, { bytes }) => sum + bytes, 0),
  )
  const copies = await copiesByName(desk, signal)
  const results: Imported[] = []
  const fresh = new Map<string, ReadSkill>()
  // All is read before anything is filed, so a damaged archive files nothing.
  for (const [index, found] of skills.entries()) {
    signal?.throwIfAborted()
    onProgress?.(index, skills.length * 2)
    const { path } = found.file
    const skill = await readSourceSkill(found, parse(source).name)
    if (skill === undefined) continue
    if (typeof skill === 'string') {
      results.push({ outcome: 'refused', path, message: skill })
      continue
    }
    const namesake = fresh.get(skill.name)
    const isPresent = namesake?.text.equals(skill.text) || copies.get(skill.name)?.some((copy) => isCopyAt(copy, skill))
    if (isPresent) results.push({ outcome: 'present', path, name: skill.name })
    else if (!namesake) fresh.set(skill.name, skill)
    else
      results.push({
        outcome: 'refused',
        path,
        message: t('{0} is also named {1}, and was taken instead.', namesake.path, skill.name),
      })
  }
  if (results.length + fresh.size === 0) {
    throw new Refusal('not-found', t('{0} holds no skill: no SKILL.md, and no Markdown file with front matter.', source))
  }
  const waiting = [...fresh.values()]
  const batch = Math.ceil(waiting.length / BATCHES)
  for (let start = 0; start < waiting.length; start += batch) {
    await nextTurn()
    signal?.throwIfAborted()
    onProgress?.(skills.length + start, skills.length * 2)
    results.push(...(await file(desk, source, waiting.slice(start, start + batch))))
  }
  return results.sort((a, b) => (a.path < b.path ? -1 : 1))
}

/** The SKILL.md files that the user already has, accepted or waiting. */
async function copiesByName(desk: Desk, signal: AbortSignal | undefined): Promise<Map<string, string[]>> {
  const waiting = listPending(desk).map((candidate) => ({
    name: candidate.name,
    path: proposalFile(desk, candidate, candidate.proposals[0]!),
  }))
  const copies = new Map<string, string[]>()
  const { skills } = await scanLibrary(userRoots(desk), signal)
  for (const { name, path } of [...skills, ...waiting]) copies.set(name, [...(copies.get(name) ?? []), path])
  return copies
}

function isCopyAt(file: string, { text, resources }: ReadSkill): boolean {
  return [{ path: basename(file), content: text }, ...resources].every(({ path, content }) => {
    const copy = join(dirname(file), path)
    return unlessMissing(() => statSync(copy))?.size === content.length && readFileSync(copy).equals(content)
  })
}

async function file(desk: Desk, source: string, skills: ReadSkill[]): Promise<Imported[]> {
  const drafts = skills.map((skill): Draft => {
    const reason = skill.repaired
      ? t('Imported from {0}, and repaired so that DSH loads it.', source)
      : t('Imported from {0}.', source)
    return { kind: 'new', origin: 'imported', reason, evidence: [], skills: [skill] }
  })
  return (await fileCandidates(desk, drafts)).map((filing, index) => {
    const { path, name, repaired, error, resources } = skills[index]!
    if (filing instanceof Refusal) return { outcome: 'refused', path, message: filing.message }
    if (filing.outcome === 'evidence') {
      return { outcome: 'refused', path, message: t('Another candidate named {0} is waiting. Review it first.', name) }
    }
    return {
      outcome: 'filed',
      path,
      name,
      id: filing.candidate.id,
      repaired,
      error,
      resources: resources.map((resource) => resource.path),
    }
  })
}
