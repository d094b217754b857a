import { readSkillFile } from '../../../library/skills/skill.ts'
import { likenessOf } from '../../../text/likeness.ts'
import type { Pack } from '../adapting/pack.ts'
import type { SourceSkill } from '../finding/find-skills.ts'
import { folderOf } from '../sources/file-index.ts'
import { fileInSource } from './earlier-imports.ts'
import type { Followed } from './followed-skills.ts'

/** The share of its lines that a skill must keep to be recognised under another name. */
const RECOGNISABLE = 0.6

/**
 * Finds a followed skill in its source: where it was, or else where it moved to. `claimed` holds the paths that followed
 * skills have there. `undefined` if upstream has removed it.
 */
export async function findUpstream(
  pack: Pack,
  followed: Followed,
  claimed: Set<string | undefined>,
): Promise<SourceSkill | undefined> {
  const { source } = pack
  const inPlace =
    followed.file === undefined
      ? undefined
      : pack.skillAt(source.git || source.scope === '' ? followed.file : `${source.scope}/${followed.file}`)
  if (inPlace) return inPlace

  const imported = 'imported' in followed ? followed.imported : undefined
  const name = 'imported' in followed ? (followed.imported.nameAtSource ?? followed.imported.name) : followed.installed.name
  const oldText = Buffer.from(
    ('imported' in followed ? followed.readBase()?.text : undefined) ?? readSkillFile(followed.skill.path),
  )
  const others = pack.choice.chosen
    .filter(({ skill }) => !claimed.has(fileInSource(source, skill)))
    .map(({ skill }) => ({
      skill,
      isNamesake: [skill.name, skill.writtenName].includes(name),
      likeness: likenessOf(oldText, skill.text),
    }))
    .filter(({ isNamesake, likeness }) => isNamesake || likeness >= RECOGNISABLE)
    .sort((a, b) => Number(b.isNamesake) - Number(a.isNamesake) || b.likeness - a.likeness)
  for (const { skill, isNamesake, likeness } of others) {
    // A namesake in another plugin, or a skill from the same template, was there before. The new home of a skill was not.
    const wasThere = await wasThereBefore(pack, skill, imported?.commit ?? (await lastCommitWith(pack, followed.file)))
    const saysTheSame = likeness >= RECOGNISABLE && skill.description === followed.skill.description
    const hadNoNamesake = isNamesake && imported?.nameAtSource === undefined
    if (wasThere === undefined ? saysTheSame || hadNoNamesake : !wasThere || (isNamesake && saysTheSame)) return skill
  }
  return undefined
}

/** `undefined` if there is no history to tell. */
async function wasThereBefore(
  { source: { git } }: Pack,
  { file }: SourceSkill,
  commit: string | undefined,
): Promise<boolean | undefined> {
  if (!git || commit === undefined || !(await git.repository.knows(commit))) return undefined
  return (await git.repository.objectAt(commit, file.path)) !== undefined
}

/** The commit before the one that took the file away. */
async function lastCommitWith({ source: { git } }: Pack, file: string | undefined): Promise<string | undefined> {
  const [removal] = git && file !== undefined ? await git.repository.listCommits(git.commit, undefined, [folderOf(file)]) : []
  return removal && `${removal.id}^`
}
