// A purge is usually meant to remove a secret. Other turns, candidates and skills may contain the same secret.
import { join } from 'node:path'
import { t } from '../../base/messages.ts'
import { type Candidate, listPending, listSettled } from '../../library/candidate.ts'
import { listResources } from '../../library/skills/resources.ts'
import { findBlob } from '../../store/blobs.ts'
import { listDamagedFiles } from '../../store/damaged.ts'
import { type Desk, statePath } from '../../store/desk.ts'
import { isLink, readIfPresent } from '../../store/files.ts'
import { type PastEntry, readJournal } from '../../store/journal/entry.ts'
import { secretsIn } from '../../text/secrets/mask-json.ts'
import { worthRemembering } from '../../text/secrets/mask.ts'
import { findRunValues } from '../../text/secrets/run-values.ts'
import { ValueFinder } from '../../text/secrets/value-finder.ts'

/** Collects the secrets and the run-specific values from everything that is about to be erased. */
export function valuesOf(desk: Desk, candidates: Candidate[], journal: PastEntry[], skillIds: Set<string>): ValueFinder {
  const turnIds = candidates.flatMap(({ evidence }) => evidence.flatMap(({ turnId }) => turnId ?? []))
  const versions = journal.flatMap(({ skills }) =>
    skills.filter(({ id }) => skillIds.has(id)).flatMap(({ before, after }) => [before, after]),
  )
  const texts = [
    ...turnIds.map((id) => rawTurn(desk, id)),
    ...candidates.flatMap((candidate) => textsOf(desk, candidate)),
    ...[...new Set(versions)].map((hash) => blobText(desk, hash)),
  ]
  const runValues = texts.flatMap((text) => findRunValues(text).map(({ start, end }) => text.slice(start, end)))
  return new ValueFinder(worthRemembering([...secretsIn(texts), ...runValues]), { inPieces: false })
}

/** Describes what still contains one of the values after a purge. Those items are not erased unless the person asks. */
export function findUnreached(desk: Desk, values: ValueFinder): string[] {
  const holds = (text: string): boolean => values.find(text).length > 0
  const candidates = [...listPending(desk), ...listSettled(desk)].filter((candidate) => textsOf(desk, candidate).some(holds))
  const skills = new Map<string, string>()
  const cleanHashes = new Set<string | null>()
  for (const { id, path, before, after } of [...readJournal(desk)].flatMap((entry) => entry.skills)) {
    for (const hash of [before, after]) {
      if (skills.has(id) || cleanHashes.has(hash)) continue
      if (holds(blobText(desk, hash))) skills.set(id, path)
      else cleanHashes.add(hash)
    }
  }
  return [
    ...candidates.map(({ id, name }) => t('The candidate {0} ({1}) holds a value from it. Purge that too.', name, id)),
    ...[...skills.values()].map((path) => t('The skill {0}, or its history, holds a value from it. Purge that too.', path)),
    ...listDamagedFiles(desk).map((path) =>
      t('Text that a damaged state file refers to was kept. Delete this file and purge again: {0}', path),
    ),
  ]
}

function textsOf(desk: Desk, { id, reason, settled }: Candidate): string[] {
  const folder = statePath(desk, 'candidates', id)
  const files = listResources(folder).map((path) => join(folder, path))
  return [reason, settled?.reason ?? '', ...files.map((path) => (isLink(path) ? '' : (readIfPresent(path)?.toString() ?? '')))]
}

/** Reads a saved turn without parsing it. Parsing would set a damaged file aside, and that copy would survive the purge. */
function rawTurn(desk: Desk, id: string): string {
  return (readIfPresent(statePath(desk, 'turns', `${id}.json`))?.toString() ?? '')
    .replace(/\\[nrt]/g, '\n')
    .replace(/^ {2}"(?:id|sessionId|cwd)":.*/gm, '')
}

function blobText(desk: Desk, hash: string | null): string {
  return (hash && findBlob(desk, hash)?.toString()) ?? ''
}
