import { Refusal } from '../../core/base/refusal.ts'
import { restoreCandidate } from '../../core/features/review/index.ts'
import { restoreVersion } from '../../core/features/shelves/index.ts'
import { undo as undoEntry } from '../../core/features/upkeep/index.ts'
import { readRecord } from '../../core/library/skills/records.ts'
import { describeOrigin, listVersions, type SkillVersion } from '../../core/library/skills/versions.ts'
import { readBlob } from '../../core/store/blobs.ts'
import type { Desk } from '../../core/store/desk.ts'
import { readJournal } from '../../core/store/journal/entry.ts'
import { type DiffSide, unifiedDiff } from '../../core/text/merging/unified-diff.ts'
import { candidateFrom, skillPathFrom } from './arguments.ts'
import { columns, localTime } from './columns.ts'
import { type Invocation, type Output, UsageError } from './command.ts'

export async function undo({ desk, args: [number] }: Invocation): Promise<Output> {
  const { id, action, subject } = await undoEntry(desk, number === undefined ? undefined : countFrom(number))
  return { text: `Undid change ${id}: ${action} ${subject}`, data: { change: id, action, subject } }
}

export async function history(invocation: Invocation): Promise<Output> {
  const { desk, args } = invocation
  const [skill, ...numbers] = args
  if (skill === undefined) return listChanges(desk)
  const versions = await versionsAt(desk, skillPathFrom(invocation))
  const [first, second] = numbers.map((number): DiffSide => ({
    label: `${skill} v${number}`,
    text: readBlob(desk, pick(versions, number).hash).toString(),
  }))
  if (first) {
    const text = second ? unifiedDiff(first, second) : first.text
    return { text, data: { text } }
  }
  const rows = versions.map(({ at, origin, sessionId }, index) => [
    String(index + 1),
    localTime(at),
    describeOrigin(origin),
    sessionId ?? '',
  ])
  return {
    text: columns(rows) || `Skill Desk has never changed ${skill}.`,
    data: versions.map((version, index) => ({ version: index + 1, ...version })),
  }
}

export async function restore(invocation: Invocation): Promise<Output> {
  const { desk, args } = invocation
  const number = args[1]
  if (number === undefined) {
    const { id, subject } = await restoreCandidate(desk, candidateFrom(invocation).id)
    return { text: `${subject} is pending again.`, data: { change: id, name: subject } }
  }
  const path = skillPathFrom(invocation)
  const { id, subject } = await restoreVersion(desk, path, pick(await versionsAt(desk, path), number).hash)
  return { text: `Restored version ${number} of ${subject}: ${path}`, data: { change: id, name: subject, path } }
}

function listChanges(desk: Desk): Output {
  const changes = [...readJournal(desk)].map(({ id, at, action, subject, undone, candidateId, skills }) => ({
    id,
    at,
    action,
    name: subject,
    undone,
    candidateId,
    paths: skills.map(({ path }) => path),
  }))
  const rows = changes.map(({ id, at, action, name, undone }) => [
    String(id),
    localTime(at),
    action,
    (name || '(purged)') + (undone ? ' (undone)' : ''),
  ])
  return { text: columns(rows) || 'Nothing has been changed yet.', data: changes }
}

function versionsAt(desk: Desk, path: string): Promise<SkillVersion[]> {
  return listVersions(desk, readRecord(desk, path).id)
}

function pick(versions: SkillVersion[], number: string): SkillVersion {
  const version = versions[countFrom(number) - 1]
  if (!version) throw new Refusal('not-found', `There is no version ${number}; the history has ${versions.length}.`)
  return version
}

function countFrom(word: string): number {
  if (!/^[1-9]\d*$/.test(word)) throw new UsageError(`"${word}" is not a number from "skill-desk history".`)
  return Number(word)
}
