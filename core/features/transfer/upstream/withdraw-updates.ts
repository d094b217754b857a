import { t } from '../../../base/messages.ts'
import { type Candidate, listPending } from '../../../library/candidate.ts'
import type { ImportedVersion } from '../../../library/skills/imported.ts'
import type { Desk } from '../../../store/desk.ts'
import { ChangeSet } from '../../../store/journal/change-set.ts'
import { transact } from '../../../store/journal/transaction.ts'
import { parseGitAddress, repositoryKey } from '../sources/git-address.ts'
import type { Followed } from './followed-skills.ts'

/** Takes the waiting updates of these skills off the queue, since their upstream has nothing new. Returns the candidates' ids. */
export async function withdrawUpdates(desk: Desk, skills: Followed[]): Promise<Map<Followed, string>> {
  const byPath = new Map(skills.map((followed) => [followed.skill.path, followed]))
  const listOutdated = (): { candidate: Candidate; followed: Followed }[] =>
    listPending(desk).flatMap((candidate) => {
      const { target, imported } = candidate.proposals[0]!
      const followed = target && byPath.get(target.path)
      return followed && imported && candidate.origin === 'imported' && isUpstreamOf(followed, imported)
        ? { candidate, followed }
        : []
    })
  if (listOutdated().length === 0) return new Map()
  // Most checks withdraw nothing, and need none of this code.
  const { stageSettling } = await import('../../review/index.ts')
  return transact(desk, () => {
    const changes = new ChangeSet(desk)
    const outdated = listOutdated()
    for (const { candidate } of outdated)
      stageSettling(changes, candidate, 'superseded', t('Upstream has nothing new for this skill any more.'))
    changes.applyUnjournaled()
    return new Map(outdated.map(({ followed, candidate }) => [followed, candidate.id]))
  })
}

/** An update that the person imported from another ref or address is a switch to that one, and stays. */
function isUpstreamOf({ source = '', isGit, ref }: Followed, imported: ImportedVersion): boolean {
  const address = isGit ? parseGitAddress(source, ref) : undefined
  if (!address) return imported.source === source
  return repositoryKey(address.source) === repositoryKey(imported.source) && address.ref === imported.ref
}
