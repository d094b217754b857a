import { existsSync } from 'node:fs'
import { basename } from 'node:path'
import { groupBy } from '../../base/group-by.ts'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import type { Desk } from '../../store/desk.ts'
import { parseGitAddress, withoutCredentials } from './sources/git-address.ts'
import { Repository } from './sources/repository.ts'
import type { SourceOptions } from './sources/source-file.ts'
import type { Source } from './sources/source.ts'
import type { Compared } from './upstream/compare-upstream.ts'
import { type Followed, followedNamed, listFollowed } from './upstream/followed-skills.ts'
import { addKnownCurrent, readKnownCurrent } from './upstream/known-current.ts'
import type { UpdateResult } from './upstream/update-result.ts'
import { withdrawUpdates } from './upstream/withdraw-updates.ts'

const SOURCES_AT_ONCE = 4

export interface UpdateOptions extends SourceOptions {
  /** The working folders, whose projects may have a lock file of `npx skills`. */
  cwds: string[]
  /** The skills to check. Without any, all are checked. */
  names?: string[]
}

/** The skills that follow one source and ref. */
interface Group {
  key: string
  all: Followed[]
  wanted: Followed[]
}

/** Files each upstream change as an update candidate. A source that fails does not stop the others. */
export async function checkForUpdates(desk: Desk, options: UpdateOptions): Promise<UpdateResult[]> {
  const { cwds, names = [], signal, onProgress } = options
  const { followed, faults } = await listFollowed(desk, cwds, signal)
  const wanted = new Set(names.length > 0 ? followedNamed(followed, names) : followed)
  const groups = [...groupBy(followed, ({ source, ref }) => JSON.stringify([source, ref]))].map(([key, all]): Group => ({
    key,
    all,
    wanted: all.filter((each) => wanted.has(each)),
  }))
  const queue = groups.filter((group) => group.wanted.length > 0).values()
  const compared = new Map<Followed, Compared>()
  const work = async (): Promise<void> => {
    for (const group of queue) {
      const outcomes = await checkGroup(desk, group, options).catch((error: unknown) => {
        if (!(error instanceof Refusal)) throw error
        return group.wanted.map((): Compared => ({ outcome: 'failed', message: error.message }))
      })
      for (const [index, each] of group.wanted.entries()) compared.set(each, outcomes[index]!)
      onProgress?.(compared.size, wanted.size)
    }
  }
  // After a cancel, every download must have stopped and been removed before we return.
  for (const ended of await Promise.allSettled(Array.from({ length: SOURCES_AT_ONCE }, work)))
    if (ended.status === 'rejected') throw ended.reason
  const withoutNews = [...compared].flatMap(([each, { outcome }]) =>
    outcome === 'current' || outcome === 'rejected' ? each : [],
  )
  const withdrawn = await withdrawUpdates(desk, withoutNews)
  const results = [...compared].map(([each, outcome]): UpdateResult => ({
    name: each.skill.name,
    path: each.skill.path,
    source: each.source && withoutCredentials(each.source),
    ...(withdrawn.has(each) ? { outcome: 'withdrawn', id: withdrawn.get(each)! } : outcome),
  }))
  const unread = faults.map(({ path, message }): UpdateResult => ({
    outcome: 'failed',
    name: basename(path),
    path,
    source: undefined,
    message,
  }))
  return [...results.sort((a, b) => (a.name < b.name ? -1 : 1)), ...(names.length > 0 ? [] : unread)]
}

async function checkGroup(desk: Desk, group: Group, options: UpdateOptions): Promise<Compared[]> {
  const { wanted } = group
  const { source, isGit, ref } = wanted[0]!
  const address = isGit && source !== undefined ? parseGitAddress(source, ref) : undefined
  const skipped = (message: string): Compared[] => wanted.map(() => ({ outcome: 'skipped', message }))
  if (source === undefined || (isGit && !address)) return skipped(t('It did not come from a git repository or a folder.'))
  if (!address) {
    if (!existsSync(source)) return skipped(t('{0} is no longer there.', source))
    const { openLocalSource } = await import('./sources/local-source.ts')
    return compareAndClose(desk, await openLocalSource(source, options.signal), group, options)
  }

  const repository = await Repository.open({ ...address, folder: undefined }, options)
  try {
    const tip = await repository.askForTip()
    const known = readKnownCurrent(desk, group.key, tip)
    const isCurrent = (each: Followed): boolean =>
      known.has(each.versionKey) || ('imported' in each && each.imported.commit === tip)
    const doubtful = wanted.filter((each) => !isCurrent(each))
    if (doubtful.length === 0) return wanted.map(() => ({ outcome: 'current' }))
    const { downloadSource } = await import('./sources/git-source.ts')
    const [download] = await Promise.all([downloadSource(repository), import('./upstream/compare-upstream.ts')])
    const compared = await compareAndClose(desk, download, { ...group, wanted: doubtful }, options)
    const outcomes = new Map(doubtful.map((each, index) => [each, compared[index]!]))
    const current = doubtful.filter((each) => outcomes.get(each)!.outcome === 'current')
    addKnownCurrent(
      desk,
      group.key,
      download.git!.commit,
      current.map(({ versionKey }) => versionKey),
    )
    return wanted.map((each) => outcomes.get(each) ?? { outcome: 'current' })
  } finally {
    repository.git.close()
  }
}

async function compareAndClose(
  desk: Desk,
  source: Source,
  { wanted, all }: Group,
  { signal }: UpdateOptions,
): Promise<Compared[]> {
  try {
    // Most checks find nothing new, and need none of this code.
    const { compareUpstream } = await import('./upstream/compare-upstream.ts')
    return await compareUpstream(desk, source, wanted, all, signal)
  } finally {
    source.close()
  }
}
