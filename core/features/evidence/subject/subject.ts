// What evidence is gathered on: a skill as it is, or as a candidate would make it.
import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import { hashOf } from '../../../base/hash.ts'
import { t } from '../../../base/messages.ts'
import { Refusal } from '../../../base/refusal.ts'
import { Candidate, requirePending, retiresSources } from '../../../library/candidate.ts'
import { readFileList, type VersionFiles } from '../../../library/skills/file-lists.ts'
import { listSkillFolder } from '../../../library/skills/resources.ts'
import { findProject } from '../../../library/skills/roots.ts'
import { readSkillFile, requireSkill, type Skill } from '../../../library/skills/skill.ts'
import { casesKeyOf, versionKeyOf } from '../../../library/skills/version-key.ts'
import type { Desk } from '../../../store/desk.ts'
import { causeOf } from '../../../text/front-matter/finding.ts'
import { parseSkill, type SkillFields } from '../../../text/front-matter/skill-file.ts'
import { planAccept } from '../../review/index.ts'

export type SubjectName = { path: string; candidateId?: undefined } | { candidateId: string; path?: undefined }

/** All of one skill. */
export interface WholeSkill {
  name: string
  text: string
  files: VersionFiles
  /** Its `node_modules` and virtual environments, which are in no version. */
  packages?: { path: string; location: string }[]
}

export interface Subject {
  name: string
  candidate: Candidate | undefined
  /** The skill itself, or the one that the candidate updates. */
  skill: Skill | undefined
  /** Only a split has more than one. */
  contents: [WholeSkill, ...WholeSkill[]]
  /** The skills that accepting the candidate would replace. */
  replaced: Skill[]
  /** The project that it belongs to or came from. */
  project: string | undefined
  /** Whether it is offered only in that project. */
  isForProject: boolean
}

/** `texts` has the unsaved text of files that are open in an editor. Refuses a skill that DSH would not load. */
export function readSubject(desk: Desk, { path, candidateId }: SubjectName, texts: Record<string, string> = {}): Subject {
  const subject = candidateId === undefined ? ofSkill(requireSkill(desk, path), texts) : ofCandidate(desk, candidateId, texts)
  for (const { name, text } of subject.contents) {
    const parsed = parseSkill(text)
    if (!parsed.loads) throw new Refusal('invalid', t('DSH would not load {0}: {1}', name, causeOf(parsed.error.message)))
  }
  return subject
}

export function readWholeSkill({ name, path, folder }: Skill): WholeSkill {
  return { name, text: readSkillFile(path).toString(), files: readFileList(folder), packages: packagesIn(folder) }
}

function packagesIn(folder: string | undefined): WholeSkill['packages'] {
  const local = listSkillFolder(folder).localFiles.map((path) => ({ path, location: join(folder!, path) }))
  return local.filter(({ location }) => basename(location) === 'node_modules' || existsSync(join(location, 'pyvenv.cfg')))
}

function ofSkill(skill: Skill, texts: Record<string, string>): Subject {
  const content = readWholeSkill(skill)
  const { project } = skill.root
  const contents: Subject['contents'] = [{ ...content, text: texts[skill.path] ?? content.text }]
  return { name: skill.name, candidate: undefined, skill, contents, replaced: [], project, isForProject: project !== undefined }
}

function ofCandidate(desk: Desk, id: string, texts: Record<string, string>): Subject {
  const { candidate, skills, sources } = planAccept(desk, requirePending(desk, id), { texts, findHolder: () => undefined })
  const [first, ...rest] = skills
  const retired = retiresSources(candidate.kind) ? sources.flatMap(({ skill }) => skill ?? []) : []
  // A promotion leaves the text as it is, so it is compared with having no skill.
  const updated = candidate.kind === 'update' ? (first!.target ?? []) : []
  const cwd = candidate.evidence.findLast((item) => item.cwd)?.cwd
  return {
    name: candidate.name,
    candidate,
    skill: first!.target,
    contents: [{ ...first!, packages: packagesIn(first!.target?.folder) }, ...rest],
    replaced: retired.concat(updated),
    project: first!.root.project ?? (cwd && findProject(cwd)),
    isForProject: first!.root.project !== undefined,
  }
}

/** Changes if anything that a trial depends on does: the skill's files or its cases. */
export function testedVersionOf(contents: WholeSkill[]): string {
  return contents.map((skill) => contentKeyOf(skill) + casesKeyOf(skill.files)).join(' ')
}

export function contentKeyOf({ text, files }: WholeSkill): string {
  return versionKeyOf(hashOf(text), files)
}

/** The front matter and body of a skill that is known to load. */
export function partsOf({ text }: Pick<WholeSkill, 'text'>): SkillFields & { body: string } {
  const parsed = parseSkill(text)
  if (!parsed.loads) throw new Refusal('invalid', parsed.error.message)
  return { ...parsed.fields, body: parsed.body }
}
