// Most commits of a repository leave most of its skills alone. This cache saves a download when they were compared before.
import * as z from 'zod/mini'
import { hashOf } from '../../../base/hash.ts'
import { type Desk, statePath } from '../../../store/desk.ts'
import { readIfPresent } from '../../../store/files.ts'
import { decodeState, writeState } from '../../../store/state-file.ts'

const KnownCurrent = z.strictObject({ commit: z.string(), versions: z.array(z.string()) })

/** The versions that were found to be the same as upstream's at this commit. */
export function readKnownCurrent(desk: Desk, upstream: string, commit: string | undefined): Set<string> {
  const path = pathOf(desk, upstream)
  const known = decodeState(desk, readIfPresent(path)?.toString() ?? '', KnownCurrent, path)
  return new Set(known && known.commit === commit ? known.versions : [])
}

export function addKnownCurrent(desk: Desk, upstream: string, commit: string, versions: string[]): void {
  const all = new Set([...readKnownCurrent(desk, upstream, commit), ...versions])
  writeState(desk, pathOf(desk, upstream), { commit, versions: [...all] }, { durable: false })
}

function pathOf(desk: Desk, upstream: string): string {
  return statePath(desk, 'cache', 'upstream', `${hashOf(upstream).slice(0, 16)}.json`)
}
