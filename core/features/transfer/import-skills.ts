import { statSync } from 'node:fs'
import { basename, dirname, parse } from 'node:path'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { collectInSlices } from '../../base/slices.ts'
import { SKILL_FILE } from '../../library/skills/locate.ts'
import { readSkillFile } from '../../library/skills/skill.ts'
import type { Desk } from '../../store/desk.ts'
import { unlessMissing } from '../../store/files.ts'
import { nameIn, parseSkill } from '../../text/front-matter/skill-file.ts'
import { slugify } from '../../text/front-matter/skill-name.ts'
import { type BaseSkill, fileCandidates, type Filing, type NewCandidate } from '../review/index.ts'
import { type Relation, relationFinder } from './earlier-imports.ts'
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
      leftOut: string[]
    }
  | { outcome: 'present'; path: string; name: string }
  | { outcome: 'refused'; path: string; message: string }

type FreshSkill = ReadSkill & { target: BaseSkill | undefined }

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
  const read = await collectInSlices(
    readAll(skills, parse(source).name, await relationFinder(desk, source, signal), options),
    signal,
  )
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
  relationOf: (skill: ReadSkill) => Relation,
  { onProgress }: TransferOptions,
): Generator<FreshSkill | Imported> {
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
    const relation = relationOf(skill)
    if ((namesake && isCopyOf(namesake, skill)) || relation === 'present') yield { outcome: 'present', path, name }
    else if (namesake)
      yield { outcome: 'refused', path, message: t('{0} is also named {1}, and was taken instead.', namesake.path, name) }
    else {
      fresh.set(name, skill)
      yield { ...skill, target: relation }
    }
  }
}

function candidateOf(skill: FreshSkill, source: string): NewCandidate {
  const reason = skill.repaired
    ? t('Imported from {0}, and repaired so that DSH reads it as meant.', source)
    : t('Imported from {0}.', source)
  return {
    kind: skill.target ? 'update' : 'new',
    origin: 'imported',
    reason,
    evidence: [],
    skills: [{ ...skill, importedFrom: source }],
  }
}

function outcomeOf({ path, name, repaired, error, resources, leftOut }: ReadSkill, filing: Filing | Refusal): Imported {
  if (filing instanceof Refusal) return { outcome: 'refused', path, message: filing.message }
  if (filing.outcome === 'evidence') {
    return { outcome: 'refused', path, message: t('Another candidate named {0} is waiting. Review it first.', name) }
  }
  const { id } = filing.candidate
  return { outcome: 'filed', path, name, id, repaired, error, leftOut, resources: resources.map((resource) => resource.path) }
}

/** Whether `taken` already has all the content of `other`. */
function isCopyOf(taken: ReadSkill, other: ReadSkill): boolean {
  const contents = new Map(taken.resources.map(({ path, content }) => [path, content]))
  return taken.text.equals(other.text) && other.resources.every(({ path, content }) => contents.get(path)?.equals(content))
}
