import { existsSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { Refusal } from '../../core/base/refusal.ts'
import type { SubjectName } from '../../core/features/evidence/index.ts'
import { sessionDestination } from '../../core/features/review/index.ts'
import { type Candidate, findCandidate, listPending, listSettled } from '../../core/library/candidate.ts'
import type { Destination } from '../../core/library/changes/placement.ts'
import { skillFileIn, throughUserRoot } from '../../core/library/skills/locate.ts'
import { followProject } from '../../core/library/skills/projects.ts'
import { currentPathOf } from '../../core/library/skills/records.ts'
import { listRoots } from '../../core/library/skills/roots.ts'
import { findSkill, scanLibrarySync } from '../../core/library/skills/scan.ts'
import { type Desk, expandFolder } from '../../core/store/desk.ts'
import { unlessMissing } from '../../core/store/files.ts'
import { readJournal } from '../../core/store/journal/entry.ts'
import { type Invocation, type Output, UsageError } from './command.ts'

const SHORTEST_PREFIX = 4

/** Finds a candidate by its id, or by a unique prefix of its id. */
export function matchCandidate(desk: Desk, word: string): Candidate | undefined {
  const exact = findCandidate(desk, word)
  if (exact || word.length < SHORTEST_PREFIX) return exact
  const matches = [...listPending(desk), ...listSettled(desk)].filter(({ id }) => id.startsWith(word))
  return matches.length === 1 ? matches[0] : undefined
}

export function candidateFrom({ desk, args: [word = ''] }: Invocation): Candidate {
  const candidate = matchCandidate(desk, word)
  if (!candidate) throw new Refusal('not-found', `There is no candidate "${word}". "list" shows the ids.`)
  return candidate
}

/** `sessionId` is the value of `--session`, for a verb in which that flag takes one. */
export function destinationFrom(invocation: Invocation, sessionId?: string): Destination | undefined {
  const { values, switches, cwd } = invocation
  const { project, dest } = values
  if (
    [switches.has('user'), switches.has('session'), sessionId !== undefined, project !== undefined, dest !== undefined].filter(
      Boolean,
    ).length > 1
  ) {
    throw new UsageError('Give only one of --user, --session, --project and --dest.')
  }
  if (project === '' || dest === '') throw new UsageError('The folder is empty.')
  if (switches.has('user')) return { shelf: 'user' }
  if (sessionId !== undefined) return { shelf: 'session', sessionId }
  if (switches.has('session')) return sessionDestination(candidateFrom(invocation))
  if (dest !== undefined && isFolder(folderFrom(cwd, dest)) === false) throw new Refusal('invalid', `${dest} is not a folder.`)
  if (dest !== undefined) return { shelf: 'folder', path: folderFrom(cwd, dest) }
  if (project === undefined) return undefined
  if (!isFolder(folderFrom(cwd, project))) throw new Refusal('not-found', `There is no folder ${project}.`)
  return { shelf: 'project', cwd: folderFrom(cwd, project) }
}

/** The path of a skill given by name or by path. A deleted skill is found in the journal. */
export function skillPathFrom(invocation: Invocation): string {
  for (const path of skillPathsFrom(invocation)) return path
  throw new Refusal('not-found', `There is no skill "${invocation.args[0]}", now or in the history.`)
}

/** Yields the path of every skill that the argument can mean, starting with the one that DSH loads. Paths may repeat. */
export function* skillPathsFrom({ desk, cwd, args: [word = ''] }: Invocation): Generator<string, void> {
  if (/[\\/]|\.md$/.test(word)) {
    yield* resolveTypedPath(desk, folderFrom(cwd, word))
    return
  }
  const live = findSkill(scanLibrarySync(listRoots(desk, { cwds: [cwd] })), word)
  if (live) yield live.path
  const lastPaths = new Map<string, string>()
  for (const { skills } of readJournal(desk)) {
    for (const { id, name, path } of skills) {
      const lastPath = lastPaths.get(id) ?? path
      lastPaths.set(id, lastPath)
      if (name === word) yield followProject(desk, lastPath)
    }
  }
}

function resolveTypedPath(desk: Desk, typed: string): string[] {
  const file = typed.endsWith('.md') && !isFolder(typed) ? typed : skillFileIn(typed)
  const spellings = [file, throughUserRoot(desk, file)]
  for (const { skills } of readJournal(desk)) {
    const past = skills.find(({ path }) => spellings.includes(path))
    if (past) return [existsSync(file) ? past.path : (currentPathOf(desk, past) ?? past.path)]
  }
  return existsSync(file) ? [throughUserRoot(desk, file)] : []
}

/** Returns `undefined` if the path does not exist. */
function isFolder(path: string): boolean | undefined {
  return unlessMissing(() => statSync(path))?.isDirectory()
}

export function folderFrom(cwd: string, typed: string): string {
  return expandFolder(/^~(?:$|[\\/])/.test(typed) ? typed : resolve(cwd, typed))
}

/** Runs a verb for each id. One that is refused does not stop the others. With one id, the output is that verb's own. */
export async function forEachId(invocation: Invocation, run: (invocation: Invocation) => Promise<Output>): Promise<Output> {
  if (invocation.args.length === 1) return run(invocation)
  const outputs: Output[] = []
  for (const id of new Set(invocation.args)) {
    try {
      outputs.push(await run({ ...invocation, args: [id] }))
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      outputs.push({ text: `Refused ${id}: ${error.message}`, data: { id, refused: error.message }, failed: true })
    }
  }
  return {
    text: outputs.map(({ text }) => text).join('\n\n'),
    data: outputs.map(({ data }) => data),
    failed: outputs.some(({ failed }) => failed),
  }
}

/** The value of a flag that takes a whole number from 1. */
export function countFrom({ values }: Invocation, flag: string): number | undefined {
  const value = values[flag]
  if (value !== undefined && !/^0*[1-9]\d{0,8}$/.test(value)) throw new UsageError(`--${flag} takes a whole number from 1.`)
  return value === undefined ? undefined : Number(value)
}

/** The first argument, as the id of a pending candidate or else as a skill. */
export function subjectFrom(invocation: Invocation): SubjectName {
  const candidate = matchCandidate(invocation.desk, invocation.args[0] ?? '')
  return candidate ? { candidateId: candidate.id } : { path: skillPathFrom(invocation) }
}

/** The number of a change or a version. */
export function historyNumberFrom(word: string): number {
  if (!/^[1-9]\d*$/.test(word)) throw new UsageError(`"${word}" is not a number from "skill-desk history".`)
  return Number(word)
}
