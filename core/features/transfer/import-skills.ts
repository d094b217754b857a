import { readFileSync, statSync } from 'node:fs'
import { basename, dirname, join, parse } from 'node:path'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { collectInSlices } from '../../base/slices.ts'
import { candidateFile, listPending } from '../../library/candidate.ts'
import { SKILL_FILE } from '../../library/skills/locate.ts'
import { userRoots } from '../../library/skills/roots.ts'
import { scanLibrary } from '../../library/skills/scan.ts'
import { readSkillFile } from '../../library/skills/skill.ts'
import type { Desk } from '../../store/desk.ts'
import { unlessMissing } from '../../store/files.ts'
import { nameIn, parseSkill } from '../../text/front-matter/skill-file.ts'
import { slugify } from '../../text/front-matter/skill-name.ts'
import { byName } from '../checks/index.ts'
import { fileCandidates, type Filing, type NewCandidate } from '../review/index.ts'
import { describeFile, filesInFolder } from './folder-source.ts'
import { groupSkills, type SourceSkill } from './group-skills.ts'
import { type ReadSkill, readSourceSkill } from './read-skill.ts'
import { checkTotalSize, type SourceFile, type TransferOptions } from './source-file.ts'

/** The result of importing one skill. `path` is its path in the source. */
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

/** Files each skill of a folder, a zip or one Markdown file as a candidate. The source is only read. */
export async function importFrom(desk: Desk, source: string, options: TransferOptions = {}): Promise<Imported[]> {
  const stats = unlessMissing(() => statSync(source))
  if (!stats) throw new Refusal('not-found', t('There is no file or folder {0}.', source))
  const run = (files: SourceFile[]): Promise<Imported[]> => importFiles(desk, source, files, options)
  if (stats.isDirectory()) return run(await collectInSlices(filesInFolder(source), options.signal))
  if (!stats.isFile()) throw new Refusal('invalid', t('{0} is not an ordinary file.', source))
  if (!/\.md$/i.test(source)) return (await import('./zip-source.ts')).withZipSource(source, run)
  return isInOwnFolder(source) ? importFrom(desk, dirname(source), options) : run([describeFile(source, basename(source))])
}

/** Whether the files beside a SKILL.md belong to the skill. In a Downloads folder, for example, they do not. */
function isInOwnFolder(file: string): boolean {
  if (basename(file) !== SKILL_FILE) return false
  const name = nameIn(parseSkill(readSkillFile(file)))
  return (
    basename(dirname(dirname(file))) === 'skills' || (name !== undefined && slugify(name) === slugify(basename(dirname(file))))
  )
}

async function importFiles(desk: Desk, source: string, files: SourceFile[], options: TransferOptions): Promise<Imported[]> {
  const { signal, onProgress } = options
  // A file that the person names is meant as a skill, whatever it looks like.
  const skills = groupSkills(files).map((skill) => (skill.file.path === basename(source) ? { ...skill, isFlat: false } : skill))
  const taken = skills.flatMap(({ file, resources }) => [file, ...resources])
  const bytes = taken.reduce((sum, file) => sum + file.bytes, 0)
  checkTotalSize(source, bytes)
  // All skills are read before any is filed, so a damaged archive creates no candidate.
  const read = await collectInSlices(readAll(skills, parse(source).name, await findCopies(desk, signal), options), signal)
  if (read.length === 0) {
    throw new Refusal('not-found', t('{0} holds no skill: no SKILL.md, and no Markdown file with front matter.', source))
  }
  const fresh = read.filter((each) => 'text' in each)
  const filings = await fileCandidates(
    desk,
    fresh.map((skill) => candidateOf(skill, source)),
    { signal, onProgress: (done) => onProgress?.(skills.length + done, skills.length * 2) },
  )
  const results = [...read.filter((each) => 'outcome' in each), ...fresh.map((skill, index) => outcomeOf(skill, filings[index]!))]
  return results.sort((a, b) => (a.path < b.path ? -1 : 1))
}

/** Yields each skill to file, or the outcome for a skill that is refused or already present. */
function* readAll(
  skills: SourceSkill[],
  sourceName: string,
  hasCopy: (skill: ReadSkill) => boolean,
  { onProgress }: TransferOptions,
): Generator<ReadSkill | Imported> {
  const fresh = new Map<string, ReadSkill>()
  for (const [index, found] of skills.entries()) {
    onProgress?.(index, skills.length * 2)
    const { path } = found.file
    const skill = readSourceSkill(found, sourceName)
    if (skill === undefined) continue
    if (typeof skill === 'string') {
      yield { outcome: 'refused', path, message: skill }
      continue
    }
    const { name } = skill
    const namesake = fresh.get(name)
    if ((namesake && isCopyOf(namesake, skill)) || hasCopy(skill)) yield { outcome: 'present', path, name }
    else if (namesake)
      yield { outcome: 'refused', path, message: t('{0} is also named {1}, and was taken instead.', namesake.path, name) }
    else {
      fresh.set(name, skill)
      yield skill
    }
  }
}

function candidateOf(skill: ReadSkill, source: string): NewCandidate {
  const reason = skill.repaired
    ? t('Imported from {0}, and repaired so that DSH reads it as meant.', source)
    : t('Imported from {0}.', source)
  return { kind: 'new', origin: 'imported', reason, evidence: [], skills: [skill] }
}

function outcomeOf({ path, name, repaired, error, resources }: ReadSkill, filing: Filing | Refusal): Imported {
  if (filing instanceof Refusal) return { outcome: 'refused', path, message: filing.message }
  if (filing.outcome === 'evidence') {
    return { outcome: 'refused', path, message: t('Another candidate named {0} is waiting. Review it first.', name) }
  }
  const { id } = filing.candidate
  return { outcome: 'filed', path, name, id, repaired, error, resources: resources.map((resource) => resource.path) }
}

/** Returns a function that tells whether the user already has a skill's files, in a user root or as a candidate. */
async function findCopies(desk: Desk, signal: AbortSignal | undefined): Promise<(skill: ReadSkill) => boolean> {
  const waiting = listPending(desk).map((candidate) => ({
    name: candidate.name,
    path: candidateFile(desk, candidate, candidate.proposals[0]!),
  }))
  const { skills } = await scanLibrary(userRoots(desk), signal)
  const known = byName([...skills, ...waiting])
  return (skill) => known.get(skill.name)?.some(({ path }) => isCopyAt(path, skill)) ?? false
}

/** Whether `taken` already has all the content of `other`. */
function isCopyOf(taken: ReadSkill, other: ReadSkill): boolean {
  const contents = new Map(taken.resources.map(({ path, content }) => [path, content]))
  return taken.text.equals(other.text) && other.resources.every(({ path, content }) => contents.get(path)?.equals(content))
}

function isCopyAt(file: string, { text, textAsFound, resources }: ReadSkill): boolean {
  // A copy that DSH drops is worth replacing with the repaired one.
  const isSameText = holds(file, text) || (holds(file, textAsFound) && parseSkill(textAsFound).loads)
  return isSameText && resources.every(({ path, content }) => holds(join(dirname(file), path), content))
}

function holds(path: string, content: Buffer): boolean {
  const stats = unlessMissing(() => statSync(path))
  return stats !== undefined && stats.isFile() && stats.size === content.length && readFileSync(path).equals(content)
}
