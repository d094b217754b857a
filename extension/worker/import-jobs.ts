import {
  fileImports,
  type Imported,
  importFrom,
  type ImportSource,
  listOffers,
  type Offer,
  openImport,
} from '../../core/features/transfer/index.ts'
import type { JobContext } from './protocol.ts'

/** Sources stay open while the person chooses, so that they are downloaded once and what is filed is what was listed. */
const open = new Map<string, ImportSource>()

export async function listImport(
  { desk, cwds, signal, onProgress }: JobContext,
  typed: string,
): Promise<{ offers: Offer[]; isGit: boolean; remarks: string[] }> {
  const source = await openImport(desk, typed, { cwds, signal, onProgress })
  open.get(typed)?.close()
  open.set(typed, source)
  const offers = await listOffers(desk, source, {
    cwds,
    signal,
    onProgress,
  })
  return { offers, isGit: source.pack.source.git !== undefined, remarks: source.describeSubmodules() }
}

export function importChosen(
  { desk, cwds, signal, onProgress }: JobContext,
  { typed, names }: { typed: string; names: string[] },
): Promise<Imported[]> {
  const source = open.get(typed)
  // The worker ends when it is idle for long, as it may be while the person chooses.
  return source
    ? fileImports(desk, source, names, { signal, onProgress })
    : importFrom(desk, typed, { names, cwds, signal, onProgress })
}

export function closeImport(_: JobContext, typed: string): void {
  open.get(typed)?.close()
  open.delete(typed)
}
