// Picks the skills that the author meant: one of each set of copies, each under a name of its own.
import { posix } from 'node:path'
import { slugify } from '../../../text/front-matter/skill-name.ts'
import { likenessOf } from '../../../text/likeness.ts'
import { byName } from '../../checks/index.ts'
import { isSkillFileName } from '../sources/source-file.ts'
import type { SourceSkill } from './find-skills.ts'
import { copyRank, isRetired, type NotMeant, originalFolderName, whyNotMeant } from './places.ts'

export interface ChosenSkill {
  skill: SourceSkill
  /** Differs from the skill's own name if another skill of the source has that too. */
  name: string
  /** Its mirrors, backups and translations. */
  copies: SourceSkill[]
}

export interface Choice {
  chosen: ChosenSkill[]
  passedOver: { skill: SourceSkill; reason: NotMeant | 'other-kind' | 'broken-copy' | 'retired' }[]
}

const MOSTLY_THE_SAME = 0.8
const PLACEHOLDER = /^(?:\{\{.*\}\}|<[^<>]+>|\[[^[\]]+\]|(?:your|my)[-_ ]skill(?:[-_ ]name)?|skill[-_]name)$/i

export function chooseSkills(skills: SourceSkill[]): Choice {
  const passedOver: Choice['passedOver'] = skills.flatMap((skill) => {
    const reason = reasonToPassOver(skill)
    return reason ? { skill, reason } : []
  })
  const unmeant = new Set(passedOver.map(({ skill }) => skill))
  const meant = skills.filter((skill) => !unmeant.has(skill))
  const ranks = new Map(meant.map((skill) => [skill, rankOf(skill)]))
  const chosen: ChosenSkill[] = []
  const [named, byFolderName] = [new Map<string, ChosenSkill[]>(), new Map<string, ChosenSkill>()]
  for (const skill of meant.sort((a, b) => ranks.get(a)! - ranks.get(b)! || b.resources.length - a.resources.length)) {
    const namesakes = named.get(skill.name) ?? []
    const inSameFolder = byFolderName.get(originalFolderName(skill.folders) ?? '/')
    const original =
      originalAmong(namesakes, skill) ?? (inSameFolder && liesLikeCopy(skill, inSameFolder.skill) ? inSameFolder : undefined)
    if (original) {
      original.copies.push(skill)
      continue
    }
    if (isRetired(skill.folders)) {
      passedOver.push({ skill, reason: 'retired' })
      continue
    }
    const entry: ChosenSkill = { skill, name: skill.name, copies: [] }
    chosen.push(entry)
    named.set(skill.name, [...namesakes, entry])
    if (!byFolderName.has(skill.folderName)) byFolderName.set(skill.folderName, entry)
  }
  nameApart(chosen)
  return { chosen: chosen.sort((a, b) => (a.skill.file.path < b.skill.file.path ? -1 : 1)), passedOver }
}

function reasonToPassOver({ folders, file, writtenName }: SourceSkill): Choice['passedOver'][number]['reason'] | undefined {
  // The one skill that the person points at is meant.
  if (folders.length === 0) return undefined
  if (file.fault && copyRank(folders) > 0) return 'broken-copy'
  // Some repositories link their subagents and commands into a skills folder, for an agent that has only skills.
  const linked = file.linkedTo ?? ''
  if (/(?:^|\/)(?:agents|commands)\//.test(linked) && !isSkillFileName(posix.basename(linked))) return 'other-kind'
  return whyNotMeant(folders) ?? (PLACEHOLDER.test(writtenName) ? 'template' : undefined)
}

/** The lowest is the original. A file that cannot be read comes last, and a link after what it leads to. */
function rankOf({ file, folders, folderName, name, text }: SourceSkill): number {
  const place = (text.length === 0 ? 64 : 0) + (file.linkedTo ? 32 : 0) + copyRank(folders)
  return 1000 * place + (folderName === name ? 0 : 100) + folders.length
}

/** Two plugins may each have a skill `configure`. It is a copy only if its place or its text says so. */
function originalAmong(namesakes: ChosenSkill[], skill: SourceSkill): ChosenSkill | undefined {
  const linked = namesakes.find((other) => other.skill.file.path === skill.file.linkedTo)
  const alike = namesakes.find(
    ({ skill: other }) => other.description === skill.description && likenessOf(other.text, skill.text) >= MOSTLY_THE_SAME,
  )
  const nearest = namesakes.find((other) => other.skill.folders[0] === skill.folders[0]) ?? namesakes[0]
  return linked ?? alike ?? (nearest && liesLikeCopy(skill, nearest.skill) ? nearest : undefined)
}

/** Two skills below one `.claude` or `examples` folder are peers. Below `.claude` and `.cursor`, one mirrors the other. */
function liesLikeCopy({ folders, file }: SourceSkill, original: SourceSkill): boolean {
  const markOf = (path: string[]): string | undefined =>
    path.findLast((name, index) => copyRank(index < path.length - 1 ? [name, ''] : [name]) > 0)
  const mark = markOf(folders)
  return file.linkedTo !== undefined || (mark !== undefined && mark !== markOf(original.folders))
}

/** Puts before a shared name the nearest folder that tells the skills apart. One that lies above the others keeps the name. */
function nameApart(chosen: ChosenSkill[]): void {
  const taken = new Set(chosen.map(({ name }) => name))
  for (const [name, group] of byName(chosen)) {
    if (group.length === 1) continue
    const ownFolders = group.map(({ skill }) =>
      skill.folders.findLast(
        (folder) => !['skills', name].includes(folder) && group.some((other) => !other.skill.folders.includes(folder)),
      ),
    )
    for (const [index, entry] of group.entries()) {
      const folder = ownFolders[index]
      if (folder === undefined && ownFolders.indexOf(undefined) === index) continue
      entry.name = freeName(folder === undefined ? name : qualifiedName(folder, name), (each) => taken.has(each))
      taken.add(entry.name)
    }
  }
}

export function qualifiedName(qualifier: string, name: string): string {
  const slug = slugify(qualifier)
  return slug !== name && `-${slug}-`.includes(`-${name}-`) ? slug : `${slug}-${name}`
}

export function freeName(wanted: string, isTaken: (name: string) => boolean): string {
  let name = wanted
  for (let count = 2; isTaken(name); count++) name = `${wanted}-${count}`
  return name
}
