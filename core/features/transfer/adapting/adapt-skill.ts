import { isUtf8 } from 'node:buffer'
import { groupBy } from '../../../base/group-by.ts'
import { MAX_SKILL_BYTES } from '../../../base/limits.ts'
import { CODEX_SETTINGS_FILE, teachesOtherAgent } from '../../../library/references/other-agents.ts'
import { type Adaptation, isGap } from '../../../library/skills/imported.ts'
import { SKILL_FILE } from '../../../library/skills/locate.ts'
import { splitStrictly } from '../../../text/front-matter/front-matter.ts'
import { tooLarge } from '../../../text/front-matter/skill-source.ts'
import type { SourceSkill } from '../finding/find-skills.ts'
import { below } from '../sources/file-index.ts'
import { PortableNames } from '../sources/portable-names.ts'
import { checkFileCount, checkTotalSize, sizeOf, type SourceFile } from '../sources/source-file.ts'
import type { Source } from '../sources/source.ts'
import { adaptFrontMatter } from './adapt-front-matter.ts'
import type { Pack } from './pack.ts'
import { SkillLayout } from './skill-layout.ts'
import { isMarkdown, translate } from './translate.ts'

export interface SkillFile {
  path: string
  content: Buffer
  executable: boolean
}

/** A skill of a source, changed so that it works in DSH. */
export interface AdaptedSkill {
  found: SourceSkill
  name: string
  text: Buffer
  resources: SkillFile[]
  /** Its local files, which are not imported. */
  leftOut: string[]
  adaptations: Adaptation[]
  /** Why DSH would still not load the skill. The person can fix that in the candidate. */
  error: string | undefined
}

const SCRIPT = /\.(?:py|[cm]?[jt]s|sh|bash|zsh|rb|pl|ps1)$|(?:^|\/)[^./]+$/
const LFS_POINTER = 'version https://git-lfs.github.com/spec/'

/** Refuses skills that are past the limits of an import, and makes their files ready to be read. */
export async function loadSkills(source: Source, skills: SourceSkill[]): Promise<void> {
  const files = skills.flatMap(({ file, resources }) => [file, ...resources])
  checkFileCount(source.label, files.length, 0)
  checkTotalSize(source.label, sizeOf(files))
  await source.load(files)
}

/** Returns a message if the skill cannot be imported. Call `loadSkills` first. */
export async function adaptSkill(pack: Pack, skill: SourceSkill): Promise<AdaptedSkill | string> {
  const fault = faultOf(skill)
  if (fault) return fault
  const name = pack.nameOf(skill)
  const layout = new SkillLayout(pack, skill)
  const own = ownFilesOf(skill)
  const codexSettings = own.find(({ path }) => path === CODEX_SETTINGS_FILE)?.content.toString()
  const { text: repaired, adaptations, error } = adaptFrontMatter(skill, name, codexSettings)
  const hasExamples = teachesOtherAgent(skill.description, repaired)

  const translated = (path: string, file: string, text: string, isOwnFile: boolean): string => {
    const start = isMarkdown(path) ? (splitStrictly(text)?.bodyStart ?? 0) : 0
    const result = translate({ pack, skill, layout, path, file, text, start, isOwnFile, hasExamples })
    adaptations.push(...result.adaptations)
    return result.text
  }
  const adaptFile = (path: string, file: SkillFile, isOwnFile: boolean): SkillFile => {
    if (file.content.toString('latin1', 0, LFS_POINTER.length) === LFS_POINTER)
      adaptations.push(noteOnFile('stored-elsewhere', file.path))
    if (!isTranslated(file)) return file
    const before = file.content.toString()
    const after = translated(path, file.path, before, isOwnFile)
    return after === before ? file : { ...file, content: Buffer.from(after) }
  }

  const text = translated(skill.file.path, SKILL_FILE, repaired, true)
  const resources = own.map((file) => adaptFile(skill.folder ? `${skill.folder}/${file.path}` : file.path, file, true))
  // A shared file may name further ones, which are then added to this list.
  for (const [index, file] of layout.shared.entries()) {
    await pack.source.load(layout.shared.slice(index))
    const path = layout.placeOf(file)
    adaptations.push(noteOnFile('shared-file', path, file.path))
    resources.push(adaptFile(file.path, { path, content: file.read(), executable: file.executable }, false))
  }
  const pathsOf = (matches: (file: SourceFile) => unknown): string[] =>
    skill.resources.filter(matches).map((file) => layout.placeOf(file))
  adaptations.push(...pathsOf(({ isSubmodule }) => isSubmodule).map((path) => noteOnFile('stored-elsewhere', path)))
  return {
    found: skill,
    name,
    text: Buffer.from(text),
    resources,
    leftOut: pathsOf(({ isLocal }) => isLocal),
    adaptations: withEachGapOnce(adaptations),
    error,
  }
}

/** A skill's files as the source has them. */
export function ownFilesOf({ folder, resources }: SourceSkill): SkillFile[] {
  return resources
    .filter(({ isLocal, isSubmodule, fault }) => !isLocal && !isSubmodule && !fault)
    .map((file) => ({ path: below(folder!, file.path), executable: file.executable, content: file.read() }))
}

/** A skill's test cases stay as they are, since their paths are part of what is tested, and so does its history. */
function isTranslated({ path, content }: SkillFile): boolean {
  const isText = (): boolean => content.length <= MAX_SKILL_BYTES && isUtf8(content) && !content.includes(0)
  return !/^(?:evals|tests?)\/|^changelog/i.test(path) && (isMarkdown(path) || SCRIPT.test(path)) && isText()
}

/** Twelve files that refer to one missing skill have one cause. */
function withEachGapOnce(adaptations: Adaptation[]): Adaptation[] {
  const groups = groupBy(adaptations, (each) => (isGap(each) && each.before !== '' ? `${each.kind} ${each.before}` : each))
  return [...groups.values()].map(([first]) => first!)
}

function noteOnFile(kind: Adaptation['kind'], file: string, before = ''): Adaptation {
  return { kind, file, before, after: '', lines: [] }
}

function faultOf({ file, folder, resources, error }: SourceSkill): string | undefined {
  const names = new PortableNames()
  for (const resource of resources.filter(({ isLocal }) => !isLocal)) {
    const fault = resource.fault ?? names.admit(below(folder!, resource.path))
    if (fault) return fault
  }
  if (file.fault ?? file.bytes > MAX_SKILL_BYTES) return file.fault ?? tooLarge().message
  // Such a file cannot be shown as it is, so it could not be reviewed.
  return error && /^(?:file|limit)\./.test(error.code) ? error.message : undefined
}
