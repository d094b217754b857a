import { readFileSync, rmSync } from 'node:fs'
import { activityPath } from '../activity/activity.ts'
import { listRequests, removeRequest } from '../activity/requests.ts'
import { listUseLogs } from '../activity/uses.ts'
import { entryPath, type PastEntry, readJournal } from '../journal/entry.ts'
import { transact } from '../journal/transaction.ts'
import { listRecords, readRecord, writeRecord } from '../library/records.ts'
import { type Candidate, candidatePath, listPending, listSettled, requireCandidate } from '../review/candidate.ts'
import { shownPath } from '../review/shown.ts'
import { type Desk, type StateArea, statePath } from '../state/desk.ts'
import { listFolder, readIfPresent } from '../state/files.ts'
import { writeState } from '../state/state-file.ts'
import { eraseFromLog } from '../state/state-log.ts'

export interface Purged {
  candidates: number
  versions: number
}

/** Erases all that we keep of a skill: versions, candidates, saved turns, activity and uses. A file still in a root stays; delete it first. */
export function purgeSkill(desk: Desk, path: string): Promise<Purged> {
  return transact(desk, () => {
    const record = readRecord(desk, path)
    const journal = [...readJournal(desk)]
    const entries = journal.filter(({ skills }) => skills.some(({ id }) => id === record.id))
    const names = new Set(entries.flatMap(({ skills }) => skills.filter(({ id }) => id === record.id).map(({ name }) => name)))
    const concerns = ({ id, name, proposals, sources }: Candidate): boolean => names.has(name)
      || entries.some(({ candidateId }) => candidateId === id)
      || [...sources, ...proposals.map(({ target }) => target)].some((base) => base?.id === record.id)
    writeRecord(desk, { ...record, origin: undefined, unreviewedSince: undefined })
    for (const log of listUseLogs(desk)) eraseFromLog(log, (line) => line.includes(`"${record.id}"`))
    eraseFromLog(activityPath(desk), (line) => [...names].some((name) => line.includes(JSON.stringify(name))))
    return erase(desk, journal, concerns, record.id)
  })
}

/** Erases a candidate with its earlier and later drafts and their saved turns. What an accept put in a skill's history goes with `purgeSkill`. */
export function purgeCandidate(desk: Desk, id: string): Promise<Purged> {
  return transact(desk, () => {
    requireCandidate(desk, id)
    return erase(desk, [...readJournal(desk)], (candidate) => candidate.id === id || candidate.earlier.includes(id))
  })
}

/** The candidates' own records go late, so that a purge that was cut short can be run again. */
function erase(desk: Desk, journal: PastEntry[], concerns: (candidate: Candidate) => boolean, skillId?: string): Purged {
  const all = [...listPending(desk), ...listSettled(desk)]
  const ids = new Set(all.filter(concerns).flatMap(({ id, earlier }) => [id, ...earlier]))
  const evidence = all.filter(({ id }) => ids.has(id)).flatMap((candidate) => candidate.evidence)
  const remove = (path: string): void => rmSync(path, { recursive: true, force: true })

  for (const { turnId } of evidence) if (turnId !== undefined) remove(statePath(desk, 'turns', `${turnId}.json`))
  const marks = [...ids, ...evidence.map(({ sessionId, turn }) => JSON.stringify({ sessionId, turn }).slice(1, -1) + ',')]
  eraseFromLog(activityPath(desk), (line) => marks.some((mark) => line.replace(/}$/, ',').includes(mark)))
  for (const { id, ask } of listRequests(desk)) if (ask.type === 'revise' && ids.has(ask.candidateId)) removeRequest(desk, id)
  for (const record of listRecords(desk)) if (ids.has(record.origin?.candidateId ?? '')) writeRecord(desk, { ...record, origin: undefined })
  const versions = eraseFromJournal(desk, journal, ids, skillId)
  for (const id of ids) {
    for (const path of [statePath(desk, 'candidates', id), shownPath(desk, id), candidatePath(desk, 'pending', id), candidatePath(desk, 'settled', id)]) remove(path)
  }
  remove(statePath(desk, 'cache'))
  eraseUnnamedBlobs(desk)
  return { candidates: ids.size, versions }
}

function eraseFromJournal(desk: Desk, journal: PastEntry[], candidateIds: Set<string>, skillId: string | undefined): number {
  const versions = new Set<string | null>()
  for (const { undone: _undone, ...entry } of journal) {
    const skills = entry.skills.filter(({ id }) => id !== skillId)
    const fromCandidate = candidateIds.has(entry.candidateId ?? '')
    if (skills.length === entry.skills.length && !fromCandidate) continue
    for (const { id, before, after } of entry.skills) if (id === skillId) versions.add(before).add(after)
    // A stored record quotes the task that its candidate came from.
    const files = entry.files.filter(({ owner = '', shared }) => owner !== skillId && !candidateIds.has(owner) && !shared)
    // The emptied entry stays, so that its number is never given to another.
    writeState(desk, entryPath(desk, entry.id), { ...entry, subject: skills.map(({ name }) => name).join(', '), candidateId: undefined, skills, files })
  }
  versions.delete(null)
  return versions.size
}

/** Any mention of a hash keeps its blob, even in a file that was set aside as damaged. */
function eraseUnnamedBlobs(desk: Desk): void {
  const areas: StateArea[] = ['journal', 'pending', 'settled', 'records', 'damaged']
  const texts = areas.flatMap((area) => listFolder(statePath(desk, area)).map((name) => readFileSync(statePath(desk, area, name), 'utf8')))
  texts.push(readIfPresent(statePath(desk, 'selection.json'))?.toString() ?? '')
  const named = new Set(texts.flatMap((text) => text.replaceAll(/"drafted": "\w+"/g, '').match(/[0-9a-f]{64}/g) ?? []))
  for (const hash of listFolder(statePath(desk, 'blobs'))) if (!named.has(hash)) rmSync(statePath(desk, 'blobs', hash))
}
