import { existsSync } from 'node:fs'
import { activityPath } from '../../library/activity/activity.ts'
import { listRequests, removeRequest } from '../../library/activity/requests.ts'
import { listOutcomeLogs } from '../../library/activity/use-outcomes.ts'
import { listUseLogs } from '../../library/activity/uses.ts'
import { type Candidate, candidatePath, listPending, listSettled, requireCandidate } from '../../library/candidate.ts'
import { learnedRequestsPath } from '../../library/search/learned-requests.ts'
import { isChosenFile, readSelection, selectionPath, toStoredSelection } from '../../library/selection/selection.ts'
import { rootOfSkill } from '../../library/skills/locate.ts'
import { listRecords, readRecord, type SkillRecord, writeRecord } from '../../library/skills/records.ts'
import { PURGED_TITLE, readSessionInfo, saveSessionInfo } from '../../library/skills/session-info.ts'
import { isSameCode, readSkillCode } from '../../library/skills/skill-code.ts'
import { type Skill, skillAt } from '../../library/skills/skill.ts'
import { type Desk, statePath } from '../../store/desk.ts'
import { removeTree } from '../../store/files.ts'
import { entryPath, type PastEntry, readJournal } from '../../store/journal/entry.ts'
import { transact } from '../../store/journal/transaction.ts'
import { writeState } from '../../store/state-file.ts'
import { eraseFromLog } from '../../store/state-log.ts'
import { eraseTrials } from '../evidence/index.ts'
import { eraseQuotesInTurns } from '../learning/index.ts'
import { hashFile, shownPath } from '../review/index.ts'
import { saveStartFailure } from '../tool-skills/index.ts'
import { blankTasks, sweep } from './purge-traces.ts'
import { findUnreached, valuesOf } from './purge-values.ts'

export interface Purged {
  candidates: number
  versions: number
  /** One sentence for each file or history that was not purged but may still contain the text or one of its values. */
  unreached: string[]
}

interface PurgedSkills {
  ids: Set<string>
  names: Set<string>
}

/** Erases a skill's versions, candidates, saved turns, activity and uses. The skill's files in a root are not deleted. */
export function purgeSkill(desk: Desk, path: string): Promise<Purged> {
  return transact(desk, () => {
    const record = readRecord(desk, path)
    const skill = skillAt(path, rootOfSkill(desk, path))
    const journal = [...readJournal(desk)]
    const ids = withPredecessors(desk, record, journal)
    const changes = journal.flatMap(({ candidateId, skills }) =>
      skills.filter(({ id }) => ids.has(id)).map(({ name }) => ({ candidateId, name })),
    )
    const names = new Set([...changes, ...(skill ? [skill] : [])].map(({ name }) => name))
    const concerns = ({ id, kind, name, proposals, sources, settled }: Candidate): boolean =>
      (kind === 'new' && settled?.as !== 'accepted' && names.has(name)) ||
      changes.some(({ candidateId }) => candidateId === id) ||
      [...sources, ...proposals.map(({ target }) => target)].some((base) => base && ids.has(base.id))
    dropOldApprovals(desk, record, skill)
    for (const id of ids) saveStartFailure(desk, id, undefined)
    for (const log of [...listUseLogs(desk), ...listOutcomeLogs(desk), learnedRequestsPath(desk)])
      eraseFromLog(log, (line) => [...ids].some((id) => line.includes(`"${id}"`)))
    eraseFromLog(activityPath(desk), (line) => [...names].some((name) => line.includes(JSON.stringify(name))))
    return erase(desk, journal, concerns, { ids, names })
  })
}

/** Erases a candidate, its revisions, their saved turns and the versions from undone accepts. An accepted skill stays. */
export function purgeCandidate(desk: Desk, id: string): Promise<Purged> {
  return transact(desk, () => {
    requireCandidate(desk, id)
    const concerns = (candidate: Candidate): boolean => candidate.id === id || candidate.earlier.includes(id)
    return erase(desk, [...readJournal(desk)], concerns, { ids: new Set(), names: new Set() })
  })
}

/**
 * Returns the skill's id plus the ids of its predecessors that are gone: skills that had its path, skills that it retired, and
 * skills that its candidates created in accepts that were undone.
 */
function withPredecessors(desk: Desk, record: SkillRecord, journal: PastEntry[]): Set<string> {
  const records = new Map([...listRecords(desk)].map((each) => [each.id, each]))
  const lastPaths = new Map(journal.toReversed().flatMap(({ skills }) => skills.map(({ id, path }) => [id, path] as const)))
  const ids = new Set([
    record.id,
    ...[...lastPaths].filter(([id, path]) => path === record.path && !records.has(id)).map(([id]) => id),
  ])
  for (const id of ids) {
    const retired = records.get(id)?.parents?.filter(({ relation }) => ['merge', 'split', 'replace'].includes(relation)) ?? []
    const candidateIds = journal.flatMap(({ candidateId, skills }) =>
      candidateId && skills.some((skill) => skill.id === id) ? candidateId : [],
    )
    const undone = journal
      .filter((entry) => entry.undone && candidateIds.includes(entry.candidateId ?? ''))
      .flatMap(({ skills }) => skills)
    for (const other of [...retired, ...undone.filter(({ before }) => before === null)]) {
      if (!existsSync(records.get(other.id)?.path ?? '')) ids.add(other.id)
    }
  }
  return ids
}

/** An approval keeps a copy of the approved text or code, so only approvals of the skill's current content may stay. */
function dropOldApprovals(desk: Desk, record: SkillRecord, skill: Skill | undefined): void {
  const approvedCode = isSameCode(record.approvedCode, readSkillCode(skill?.folder)?.hashes) ? record.approvedCode : undefined
  writeRecord(desk, {
    ...record,
    origin: undefined,
    imported: undefined,
    unreviewedSince: undefined,
    approvedCode,
    earlierCode: undefined,
  })
  const { mode, skills } = readSelection(desk)
  const kept = skills.filter(
    (skill) =>
      !isChosenFile(desk, skill, record.path) || skill.approved === undefined || skill.approved === hashFile(record.path).hash,
  )
  if (kept.length < skills.length) writeState(desk, selectionPath(desk), toStoredSelection({ mode, skills: kept }))
}

/** The candidates' records are removed near the end, so that an interrupted purge can be run again. */
function erase(desk: Desk, journal: PastEntry[], concerns: (candidate: Candidate) => boolean, skills: PurgedSkills): Purged {
  const all = [...listPending(desk), ...listSettled(desk)]
  const ids = new Set(all.filter(concerns).flatMap(({ id, earlier }) => [id, ...earlier]))
  const purged = all.filter(({ id }) => ids.has(id))
  const evidence = purged.flatMap((candidate) => candidate.evidence)
  const tasks = [...new Set(evidence.flatMap(({ task }) => task || []))]
  const sessionIds = new Set(evidence.map(({ sessionId }) => sessionId))
  const values = valuesOf(desk, purged, journal, skills.ids)

  for (const { turnId } of evidence) if (turnId !== undefined) removeTree(statePath(desk, 'turns', `${turnId}.json`))
  eraseQuotesInTurns(desk, sessionIds, skills.names, values)
  eraseTrials(
    desk,
    ({ candidateId = '', skillId = '' }) => ids.has(candidateId) || skills.ids.has(skillId),
    (text) => values.find(text).length > 0,
  )
  for (const sessionId of sessionIds) {
    // DSH makes a session's title from its first request.
    const info = readSessionInfo(desk, sessionId) ?? { lastActiveAt: new Date().toISOString() }
    saveSessionInfo(desk, sessionId, { ...info, title: PURGED_TITLE })
  }
  // The whole session's activity is erased, because any earlier request may have supplied a value that a later turn used.
  const fields = [...[...sessionIds].map((sessionId) => ({ sessionId })), ...tasks.map((task) => ({ task }))]
  const marks = [...ids, ...fields.map((field) => `${JSON.stringify(field).slice(1, -1)},`)]
  for (const log of [activityPath(desk), learnedRequestsPath(desk)])
    eraseFromLog(log, (line) => marks.some((mark) => line.replace(/}$/, ',').includes(mark)) || values.find(line).length > 0)
  for (const log of listOutcomeLogs(desk))
    eraseFromLog(
      log,
      (line) =>
        line.includes('"corrected"') &&
        ([...sessionIds].some((id) => line.includes(JSON.stringify(id))) || values.find(line).length > 0),
    )
  for (const { id, ask } of listRequests(desk))
    if (
      ask.type === 'revise'
        ? ids.has(ask.candidateId)
        : ask.type === 'draft' && sessionIds.has(ask.sessionId) && (ask.said ?? ask.hint)
    )
      removeRequest(desk, id)
  const versions = eraseFromJournal(desk, journal, ids, skills.ids)
  const otherTasks = all.flatMap((candidate) => candidate.evidence.map(({ task }) => task))
  blankTasks(desk, [...new Set([...tasks, ...otherTasks.filter((task) => values.find(task).length > 0)])])
  for (const id of ids) {
    for (const path of [
      statePath(desk, 'candidates', id),
      shownPath(desk, id),
      candidatePath(desk, 'pending', id),
      candidatePath(desk, 'settled', id),
    ])
      removeTree(path)
  }
  sweep(desk)
  return { candidates: ids.size, versions, unreached: findUnreached(desk, values) }
}

function eraseFromJournal(desk: Desk, journal: PastEntry[], candidateIds: Set<string>, skillIds: Set<string>): number {
  const versions = new Set<string | null>()
  for (const { undone, ...entry } of journal) {
    // The versions from an undone accept are not part of the current skill, so they are erased with the candidate.
    const isUndoneAccept = candidateIds.has(entry.candidateId ?? '') && (undone || entry.action === 'undo')
    const isErased = (id: string): boolean => isUndoneAccept || skillIds.has(id)
    const skills = entry.skills.filter(({ id }) => !isErased(id))
    // Entries that approve or reject code list no skills, so they are matched by the owner of their files.
    const concernsSkill = entry.skills.length
      ? skills.length < entry.skills.length
      : entry.files.some(({ owner = '' }) => skillIds.has(owner))
    if (!concernsSkill && !candidateIds.has(entry.candidateId ?? '')) continue
    for (const { id, before, after } of entry.skills) if (isErased(id)) versions.add(before).add(after)
    const files = entry.files.filter(
      ({ owner = '', shared }) => !isErased(owner) && !candidateIds.has(owner) && !(shared && concernsSkill),
    )
    const moves = entry.moves?.filter(({ owner }) => !isErased(owner))
    const folders = files.length > 0 ? entry.folders : []
    const subject = skills.map(({ name }) => name).join(', ')
    // The emptied entry stays, so that its number is never given to another.
    writeState(desk, entryPath(desk, entry.id), { ...entry, subject, candidateId: undefined, skills, files, moves, folders })
  }
  versions.delete(null)
  return versions.size
}
