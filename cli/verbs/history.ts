import { Refusal } from '../../core/base/refusal.ts'
import { restoreCandidate } from '../../core/features/review/index.ts'
import { listVersionsAt, restoreVersion } from '../../core/features/shelves/index.ts'
import { diffVersions } from '../../core/library/file-diffs.ts'
import { loadFileList } from '../../core/library/skills/file-lists.ts'
import { describeOrigin, type SkillVersion } from '../../core/library/skills/versions.ts'
import { readBlob } from '../../core/store/blobs.ts'
import type { Desk } from '../../core/store/desk.ts'
import { readJournal } from '../../core/store/journal/entry.ts'
import { columns, localTime } from '../../core/text/columns.ts'
import { type DiffSide, unifiedDiff } from '../../core/text/merging/unified-diff.ts'
import { candidateFrom, historyNumberFrom, skillPathFrom } from './arguments.ts'
import type { Invocation, Output } from './command.ts'
import { patchOfFiles } from './file-patch.ts'
import { leftBehindLine } from './lines.ts'

export async function history(invocation: Invocation): Promise<Output> {
  const { desk, args } = invocation
  const [skill, ...numbers] = args
  if (skill === undefined) return listChanges(desk)
  const versions = await listVersionsAt(desk, skillPathFrom(invocation))
  if (numbers.length > 0) {
    const [first, second] = numbers.map((number) => ({ ...pick(versions, number), label: `${skill} v${number}` }))
    const text = second ? compare(desk, first!, second) : readBlob(desk, first!.hash).toString()
    return { text, data: { text, files: second || !first!.files ? undefined : [...loadFileList(desk, first!.files).keys()] } }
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
  const version = pick(await listVersionsAt(desk, path), number)
  const { id, subject, skills, leftBehind } = await restoreVersion(desk, path, version, { cwds: [invocation.cwd] })
  const restored = skills[0]!.path
  return {
    text: [`Restored version ${number} of ${subject}: ${restored}`, ...leftBehind.map(leftBehindLine)].join('\n'),
    data: { change: id, name: subject, path: restored, leftOut: leftBehind },
  }
}

function compare(desk: Desk, ...[older, newer]: [SkillVersion & { label: string }, SkillVersion & { label: string }]): string {
  const side = ({ label, hash }: typeof older): DiffSide => ({ label, text: readBlob(desk, hash).toString() })
  const moved = older.path === newer.path ? '' : `Moved: ${older.path} → ${newer.path}\n`
  return (
    moved + unifiedDiff(side(older), side(newer)) + patchOfFiles(desk, diffVersions(desk, older, newer), older.label, newer.label)
  )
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

function pick(versions: SkillVersion[], number: string): SkillVersion {
  const version = versions[historyNumberFrom(number) - 1]
  if (!version) throw new Refusal('not-found', `There is no version ${number}; the history has ${versions.length}.`)
  return version
}
