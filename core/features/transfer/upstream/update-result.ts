import { groupBy } from '../../../base/group-by.ts'
import { t } from '../../../base/messages.ts'
import type { Commit } from '../../../library/skills/imported.ts'

export type UpdateOutcome =
  | { outcome: 'filed'; id: string; commits: Commit[] }
  /** This update was filed before, and is still pending or was rejected. */
  | { outcome: 'waiting' | 'rejected'; id: string }
  /** This update was waiting, but upstream no longer has its change. */
  | { outcome: 'withdrawn'; id: string }
  | { outcome: 'current' | 'removed' | 'pinned' }
  /** `skipped` is no fault: the source is of another kind, or was a file that has been deleted. */
  | { outcome: 'skipped' | 'failed'; message: string }

/** What a check for updates found for one skill. `path` is its file, and `movedTo` its new path in the source. */
export type UpdateResult = UpdateOutcome & { name: string; path: string; source: string | undefined; movedTo?: string }

/** Sentences about the skills that got no new candidate. Skills that were held up by one cause share a sentence. */
export function describeUpdates(results: UpdateResult[]): string[] {
  const groups = groupBy(results, (result) => ('message' in result ? result.message : result))
  return [...groups.values()].flatMap(([first, ...others]) => {
    const name = others.length === 0 ? first!.name : t('{0} and {1} more', first!.name, others.length)
    return describeUpdate({ ...first!, name }) ?? []
  })
}

function describeUpdate(result: UpdateResult): string | undefined {
  const { name, source = '', movedTo } = result
  switch (result.outcome) {
    case 'filed':
      return undefined
    case 'current':
      return movedTo && t('{0} moved upstream to {1}, and is followed there.', name, movedTo)
    case 'waiting':
      return t('{0} has an update that is waiting for review.', name)
    case 'rejected':
      return t('{0} has no update but the one that you rejected.', name)
    case 'withdrawn':
      return t('Upstream has nothing new for {0} any more, so its update {1} was taken off the queue.', name, result.id)
    case 'removed':
      return t('{0} was removed from {1}. Your copy stays.', name, source)
    case 'pinned':
      return t('{0} has an update, but is pinned.', name)
    case 'skipped':
      return t('Skipped {0}: {1}', name, result.message)
    case 'failed':
      return t('Could not update {0}: {1}', name, result.message)
  }
}
