import { t } from '../../../base/messages.ts'
import { Refusal } from '../../../base/refusal.ts'
import type { ImportedVersion } from '../../../library/skills/imported.ts'
import { requireSkill, type Skill } from '../../../library/skills/skill.ts'
import type { Desk } from '../../../store/desk.ts'
import { realPathOf } from '../../../store/paths.ts'
import type { BaseSkill } from '../../review/index.ts'
import { listEarlierImports } from './imported-skills.ts'
import { type Installed, type Locks, readInstallerLocks } from './installer-locks.ts'

/** A skill that has an upstream. */
export type Followed = {
  skill: Skill
  /** Absent if it is of a kind that cannot be followed. */
  source: string | undefined
  isGit: boolean
  ref: string | undefined
  /** The path of its SKILL.md in the source, when it was last taken from there. */
  file: string | undefined
  /** Differs for each version of each skill. */
  versionKey: string
} & ({ imported: ImportedVersion; readBase(): BaseSkill | undefined } | { installed: Installed })

/** The skills that were imported, or installed by `npx skills`. */
export async function listFollowed(
  desk: Desk,
  cwds: string[],
  signal: AbortSignal | undefined,
): Promise<{ followed: Followed[]; faults: Locks['faults'] }> {
  const byRealPath = new Map<string, Followed>()
  const { installed: locked, faults } = readInstallerLocks(desk, cwds)
  // Of two lock files the first counts. After an update through review, our own record counts.
  for (const installed of locked.toReversed()) {
    const { path, source, isGit, ref, file, hash } = installed
    byRealPath.set(realPathOf(path), {
      skill: requireSkill(desk, path),
      source,
      isGit,
      ref,
      file,
      versionKey: `${path} ${hash}`,
      installed,
    })
  }
  for (const earlier of await listEarlierImports(desk, cwds, signal)) {
    const { path, imported } = earlier
    if (!imported) continue
    const { source, commit, ref, file, hash, files } = imported
    const upstream = { source, isGit: commit !== undefined, ref, file, versionKey: `${file} ${hash} ${files}` }
    byRealPath.set(realPathOf(path), {
      skill: requireSkill(desk, path),
      ...upstream,
      imported,
      readBase: () => earlier.readBase(),
    })
  }
  return { followed: [...byRealPath.values()], faults }
}

export function followedNamed(followed: Followed[], names: string[]): Followed[] {
  const unknown = names.find((name) => !followed.some(({ skill }) => skill.name === name))
  if (unknown !== undefined)
    throw new Refusal(
      'not-found',
      t('"{0}" has no upstream: no enabled skill of that name was imported, or installed by "npx skills".', unknown),
    )
  return followed.filter(({ skill }) => names.includes(skill.name))
}
