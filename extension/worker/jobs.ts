import { previewCatalog } from '../../core/catalog/preview.ts'
import { diagnose } from '../../core/doctor/diagnose.ts'
import { previewModelView } from '../../core/injection/preview.ts'
import { listVersions } from '../../core/journal/history.ts'
import { listRoots } from '../../core/library/roots.ts'
import { type Library, scanLibrary } from '../../core/library/scan.ts'
import { requireSkill } from '../../core/library/skill.ts'
import { readFoundSkill } from '../../core/search/discover.ts'
import { estimateTokens } from '../../core/tokens/estimate.ts'
import { exportTo } from '../../core/transfer/export-skills.ts'
import { importFrom } from '../../core/transfer/import-skills.ts'
import { purgeCandidate, purgeSkill } from '../../core/upkeep/purge.ts'
import { type LibraryFinding, reviewLibrary } from '../../core/upkeep/review-library.ts'
import { flatMapInSlices } from '../model/slices.ts'
import { deletedSkills, unacceptedCandidates } from './history-jobs.ts'
import type { Scope } from './protocol.ts'
import { findCompetitors, search } from './search-jobs.ts'

const FINDINGS_OF_EACH_KIND = 200

export interface Call extends Scope {
  signal: AbortSignal
  onProgress: (done: number, total: number) => void
}

/** All that the worker does. Inputs and results cross between processes, so they are plain data and kept small. */
export const JOBS = {
  search,
  competitors: async (call: Call, wanted: Parameters<typeof findCompetitors>[2]) =>
    findCompetitors(call, await libraryOf(call), wanted),
  bodyTokens: (_: Call, paths: string[]) => flatMapInSlices(paths, (path) => [estimateTokens(readFoundSkill(path)?.body ?? '')]),
  async catalogTokens({ desk, cwds }: Call) {
    const { tokens, toolTokens, stockTokens } = await previewCatalog(desk, { cwd: cwds[0] })
    return { own: tokens + toolTokens, stock: stockTokens }
  },
  preview: ({ desk }: Call, scope: Parameters<typeof previewModelView>[1]) => previewModelView(desk, scope),
  versions: ({ desk }: Call, skillId: string) => listVersions(desk, skillId),
  deletedSkills,
  unacceptedCandidates,
  diagnose: ({ desk, cwds, signal }: Call) => diagnose(desk, cwds, { signal }),
  reviewLibrary: async (call: Call) => firstOfEachKind(await reviewLibrary(call.desk, await libraryOf(call), call.signal)),
  import: ({ desk, signal, onProgress }: Call, source: string) => importFrom(desk, source, { signal, onProgress }),
  async export(
    { desk, signal, onProgress }: Call,
    { archive, paths, allowSecrets }: { archive: string; paths: string[]; allowSecrets: boolean },
  ) {
    const skills = await flatMapInSlices(paths, (path) => [requireSkill(desk, path)])
    // The dialog has already asked about replacing a file.
    return exportTo(archive, skills, { signal, onProgress, overwrite: true, allowSecrets })
  },
  purgeSkill: ({ desk }: Call, path: string) => purgeSkill(desk, path),
  purgeCandidate: ({ desk }: Call, id: string) => purgeCandidate(desk, id),
}
export type Jobs = typeof JOBS

function libraryOf({ desk, cwds, signal }: Call): Promise<Library> {
  return scanLibrary(listRoots(desk, { cwds }), signal)
}

function firstOfEachKind(findings: LibraryFinding[]): { kind: LibraryFinding['kind']; first: LibraryFinding[]; more: number }[] {
  return [...new Set(findings.map(({ kind }) => kind))].map((kind) => {
    const all = findings.filter((finding) => finding.kind === kind)
    return { kind, first: all.slice(0, FINDINGS_OF_EACH_KIND), more: Math.max(all.length - FINDINGS_OF_EACH_KIND, 0) }
  })
}
