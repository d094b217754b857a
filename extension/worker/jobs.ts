import { flatMapInSlices } from '../../core/base/slices.ts'
import { describeTurnOfUse } from '../../core/features/evidence/index.ts'
import { findPastLessons } from '../../core/features/learning/index.ts'
import { previewCatalog, previewModelView } from '../../core/features/offering/index.ts'
import { diagnose } from '../../core/features/setup/index.ts'
import { listVersionsAt } from '../../core/features/shelves/index.ts'
import { checkForUpdates, exportTo } from '../../core/features/transfer/index.ts'
import { type LibraryFinding, purgeCandidate, purgeSkill, reviewLibrary } from '../../core/features/upkeep/index.ts'
import type { UseOutcome } from '../../core/library/activity/use-outcomes.ts'
import { type Candidate, listSettled } from '../../core/library/candidate.ts'
import { readFoundSkill } from '../../core/library/search/discover.ts'
import { rootOfSkill } from '../../core/library/skills/locate.ts'
import { listRoots } from '../../core/library/skills/roots.ts'
import { type Library, scanLibrary } from '../../core/library/skills/scan.ts'
import { requireSkill, skillAt } from '../../core/library/skills/skill.ts'
import { listVersions } from '../../core/library/skills/versions.ts'
import { readJournal } from '../../core/store/journal/entry.ts'
import { estimateTokens } from '../../core/text/tokens.ts'
import { describeTrialPlan, findTriggers, readUseStats, runAgreedTrial, runAgreedTuning } from './evidence-jobs.ts'
import { closeImport, importChosen, listImport } from './import-jobs.ts'
import type { JobContext, JobScope } from './protocol.ts'
import { findCompetitors, search } from './search-jobs.ts'

const FINDINGS_OF_EACH_KIND = 200

/** All that the worker does. Inputs and results cross between processes, so they are plain data and kept small. */
export const JOBS = {
  search,
  competitors: async (call: JobContext, wanted: Parameters<typeof findCompetitors>[2]) =>
    findCompetitors(call, await libraryOf(call), wanted),
  bodyTokens: (_: JobContext, paths: string[]) =>
    flatMapInSlices(paths, (path) => [estimateTokens(readFoundSkill(path)?.body ?? '')]),
  async catalogTokens({ desk, cwds }: JobContext) {
    const { tokens, toolTokens, stockTokens } = await previewCatalog(desk, { cwd: cwds[0] })
    return { own: tokens + toolTokens, stock: stockTokens }
  },
  preview: ({ desk }: JobContext, scope: Parameters<typeof previewModelView>[1]) => previewModelView(desk, scope),
  versions: ({ desk }: JobContext, skillId: string) => listVersions(desk, skillId),
  versionsAt: ({ desk }: JobContext, path: string) => listVersionsAt(desk, path),
  pastLessons: ({ desk, signal, onProgress }: JobContext) => findPastLessons(desk, { signal, onProgress }),
  triggers: findTriggers,
  trialPlan: describeTrialPlan,
  runTrial: runAgreedTrial,
  tune: runAgreedTuning,
  useStats: readUseStats,
  turnOfUse: ({ desk }: JobContext, use: UseOutcome) => describeTurnOfUse(desk, use),
  deletedSkills,
  unacceptedCandidates,
  diagnose: ({ desk, cwds, signal }: JobContext) => diagnose(desk, cwds, { signal }),
  reviewLibrary: async (call: JobContext) => firstOfEachKind(await reviewLibrary(call.desk, await libraryOf(call), call.signal)),
  listImport,
  import: importChosen,
  closeImport,
  update: ({ desk, cwds, signal, onProgress }: JobContext) => checkForUpdates(desk, { cwds, signal, onProgress }),
  async export(
    { desk, signal, onProgress }: JobContext,
    { archive, paths, allowSecrets }: { archive: string; paths: string[]; allowSecrets: boolean },
  ) {
    const skills = await flatMapInSlices(paths, (path) => [requireSkill(desk, path)])
    // The dialog has already asked about replacing a file.
    return exportTo(archive, skills, { signal, onProgress, overwrite: true, allowSecrets })
  },
  purgeSkill: ({ desk }: JobContext, path: string) => purgeSkill(desk, path),
  purgeCandidate: ({ desk }: JobContext, id: string) => purgeCandidate(desk, id),
}
export type Jobs = typeof JOBS

function libraryOf({ desk, cwds, signal }: JobContext): Promise<Library> {
  return scanLibrary(listRoots(desk, { cwds }), signal)
}

function firstOfEachKind(findings: LibraryFinding[]): { kind: LibraryFinding['kind']; first: LibraryFinding[]; more: number }[] {
  return [...new Set(findings.map(({ kind }) => kind))].map((kind) => {
    const all = findings.filter((finding) => finding.kind === kind)
    return { kind, first: all.slice(0, FINDINGS_OF_EACH_KIND), more: Math.max(all.length - FINDINGS_OF_EACH_KIND, 0) }
  })
}

/** Maps the last path of each deleted skill in the journal to its name. */
function deletedSkills({ desk }: JobScope): Map<string, string> {
  const seen = new Set<string>()
  const deleted = new Map<string, string>()
  for (const { skills } of readJournal(desk)) {
    for (const { id, name, path } of skills) {
      if (!seen.has(id) && !skillAt(path, rootOfSkill(desk, path))) deleted.set(path, name)
      seen.add(id)
    }
  }
  return deleted
}

/** Lists the rejected and superseded candidates, oldest first. */
function unacceptedCandidates({ desk }: JobScope): (Candidate & { settled: object })[] {
  return listSettled(desk).flatMap(({ settled, ...candidate }) =>
    settled && settled.as !== 'accepted' ? { ...candidate, settled } : [],
  )
}
