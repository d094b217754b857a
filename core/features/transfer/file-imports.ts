import { t } from '../../base/messages.ts'
import type { Adaptation } from '../../library/skills/imported.ts'
import { readRecord, writeRecord } from '../../library/skills/records.ts'
import type { Desk } from '../../store/desk.ts'
import { transact } from '../../store/journal/transaction.ts'
import { fileCandidates, type NewCandidate } from '../review/index.ts'
import type { AdaptedSkill } from './adapting/adapt-skill.ts'
import type { Choice } from './finding/choose-skills.ts'
import type { Examined, ImportSource } from './import-source.ts'
import type { TransferOptions } from './sources/source-file.ts'
import { importedCandidate, provenanceOf, resultOfFiling } from './upstream/imported-candidate.ts'
import { storeVersion } from './upstream/stored-version.ts'

/** The result of importing one skill. `path` is its path in the source, and `copies` are its mirrors, backups and translations. */
export type Imported =
  | {
      outcome: 'filed'
      path: string
      name: string
      id: string
      repaired: boolean
      error: string | undefined
      resources: string[]
      leftOut: string[]
      adaptations: Adaptation[]
      copies: string[]
    }
  | { outcome: 'present'; path: string; name: string }
  | { outcome: 'refused' | 'skipped'; path: string; message: string }

/** Files the skills with these names or paths as candidates, or all that the author meant. */
export async function fileImports(
  desk: Desk,
  source: ImportSource,
  names: string[],
  { signal, onProgress }: TransferOptions,
): Promise<Imported[]> {
  // All skills are read before any is filed, so a damaged archive creates no candidate. Each step is half of the progress.
  const examined = await source.examine(names, { signal, onProgress: (done, total) => onProgress?.(Math.floor(done / 2), total) })
  const fresh = new Map<Examined, NewCandidate>()
  for (const each of examined) {
    if ('refusal' in each || each.relation.kind === 'present') continue
    const updated = each.relation.kind === 'update' ? each.relation : undefined
    fresh.set(each, await importedCandidate(desk, source.pack.source, each.skill, source.earlier.pending, updated))
  }
  const filings = await fileCandidates(desk, [...fresh.values()], {
    signal,
    onProgress: (done) => onProgress?.(Math.floor((fresh.size + done) / 2), fresh.size),
  })
  await rememberUpstreams(desk, source, examined)
  const filingOf = new Map([...fresh.keys()].map((each, index) => [each, filings[index]!]))
  const results = examined.map((each): Imported => {
    const { path } = each
    if ('refusal' in each) return { outcome: 'refused', path, message: each.refusal }
    const filing = filingOf.get(each)
    if (!filing) return { outcome: 'present', path, name: each.skill.name }
    const result = resultOfFiling(each.skill.name, filing)
    return 'id' in result
      ? { outcome: 'filed', path, ...result, ...factsOf(each.skill), copies: each.copies }
      : { outcome: 'refused', path, ...result }
  })
  const skipped = (names.length > 0 ? [] : source.pack.choice.passedOver).map(({ skill, reason }): Imported => ({
    outcome: 'skipped',
    path: source.pathOf(skill),
    message: describeReason(reason),
  }))
  return [...results, ...skipped].sort((a, b) => (a.path < b.path ? -1 : 1))
}

function factsOf({
  name,
  error,
  resources,
  leftOut,
  adaptations,
}: AdaptedSkill): Omit<Extract<Imported, { outcome: 'filed' }>, 'outcome' | 'path' | 'id' | 'copies'> {
  const repaired = error === undefined && adaptations.some(({ kind }) => kind === 'repair')
  return { name, repaired, error, resources: resources.map(({ path }) => path), leftOut, adaptations }
}

function describeReason(reason: Choice['passedOver'][number]['reason']): string {
  switch (reason) {
    case 'test':
      return t('It is test data.')
    case 'template':
      return t('It is a template for new skills.')
    case 'built-in':
      return t('It is built into another agent.')
    case 'retired':
      return t('Its author has archived or deprecated it.')
    case 'broken-copy':
      return t('It is in a folder of copies, and cannot be read.')
    case 'other-kind':
      return t('It is a link to a subagent or a command.')
  }
}

/** A skill that the person has already, perhaps copied by hand, follows the repository and ref that they last imported. */
async function rememberUpstreams(desk: Desk, { pack: { source } }: ImportSource, examined: Examined[]): Promise<void> {
  for (const each of examined) {
    if ('refusal' in each || each.relation.kind !== 'present' || each.relation.toFollow === undefined) continue
    const [{ skill }, path] = [each, each.relation.toFollow]
    await transact(desk, () => {
      const imported = { name: skill.name, ...provenanceOf(source, skill), ...storeVersion(desk, skill.text, skill.resources) }
      writeRecord(desk, { ...readRecord(desk, path), imported })
    })
  }
}
