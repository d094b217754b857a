// Finds the version that `npx skills` installed, so that the person's edits can be told from upstream's.
import { Refusal } from '../../../base/refusal.ts'
import { contentOf, isExecutable, readFileList } from '../../../library/skills/file-lists.ts'
import { SKILL_FILE } from '../../../library/skills/locate.ts'
import { readSkillFile, type Skill } from '../../../library/skills/skill.ts'
import type { Desk } from '../../../store/desk.ts'
import { localPartOf } from '../../../text/local-files.ts'
import type { SkillFile } from '../adapting/adapt-skill.ts'
import { below } from '../sources/file-index.ts'
import { checkTotalSize, sizeOf } from '../sources/source-file.ts'
import type { Source } from '../sources/source.ts'
import { hasLockHash, type Installed, mayBeLeftOut } from './installer-locks.ts'

const MAX_VERSIONS_TRIED = 200

export interface InstalledVersion {
  /** With its SKILL.md. */
  files: SkillFile[]
  commit?: string
}

export function filesOnShelf(desk: Desk, { path, folder }: Skill): SkillFile[] {
  const resources = [...readFileList(folder)].map(([each, file]) => ({
    path: each,
    content: contentOf(desk, file),
    executable: isExecutable(file),
  }))
  return [{ path: SKILL_FILE, content: readSkillFile(path), executable: false }, ...resources]
}

/** `folder` is where the skill was in the source. `undefined` if no version there has the lock file's hash, and nor has the shelf's. */
export async function findInstalledVersion(
  source: Source,
  folder: string,
  { hash }: Installed,
  onShelf: SkillFile[],
): Promise<InstalledVersion | undefined> {
  const present = new Set(onShelf.map(({ path }) => path))
  const found = await findInHistory(source, folder, hash).catch((error: unknown) => {
    // Without the history, the update is still offered, and says what is not known.
    if (!(error instanceof Refusal)) throw error
  })
  if (!found) return hasLockHash(onShelf, hash) ? { files: onShelf } : undefined
  return { ...found, files: found.files.filter(({ path }) => !localPartOf(path) && (present.has(path) || !mayBeLeftOut(path))) }
}

async function findInHistory({ git, label }: Source, folder: string, hash: string): Promise<InstalledVersion | undefined> {
  if (!git || hash === '') return undefined
  const { repository } = git
  const isTreeId = hash.length === 40
  for (const { id: commit } of (await repository.listCommits(git.commit, undefined, [folder])).slice(0, MAX_VERSIONS_TRIED)) {
    // For a skill at the top of a repository, the installer may have noted the commit's own id.
    if (isTreeId && commit !== hash && (await repository.objectAt(commit, folder)) !== hash) continue
    const listed = (await repository.listFiles(commit, folder)).filter(({ isLink, isSubmodule }) => !isLink && !isSubmodule)
    checkTotalSize(label, sizeOf(listed))
    await repository.load(listed)
    const files = listed.map((file) => ({ path: below(folder, file.path), content: file.read(), executable: file.executable }))
    if (files.some(({ path }) => path === SKILL_FILE) && (isTreeId || hasLockHash(files, hash))) return { files, commit }
  }
  return undefined
}
