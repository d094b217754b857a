import { readPlugins } from '../../core/activity/plugin-status.ts'
import { listRequests, type Request } from '../../core/activity/requests.ts'
import { readUsage, type Usage } from '../../core/activity/uses.ts'
import { openDesk } from '../../core/journal/transaction.ts'
import { listRecords, type SkillRecord } from '../../core/library/records.ts'
import { sessionRoots } from '../../core/library/roots.ts'
import { scanLibrary } from '../../core/library/scan.ts'
import type { Skill } from '../../core/library/skill.ts'
import { type ResolvedOptions, resolveOptions } from '../../core/options/options.ts'
import { readOptions } from '../../core/options/saved-options.ts'
import { type Candidate, pendingReader } from '../../core/review/candidate.ts'
import { readSelection, type Selection } from '../../core/selection/selection.ts'
import { disabledRoots } from '../../core/shelves/move.ts'
import { readSessionInfo, type SessionInfo } from '../../core/shelves/sessions.ts'
import type { Desk, StateArea } from '../../core/state/desk.ts'
import { checkFormat } from '../../core/state/format.ts'
import { collectInSlices } from '../../core/state/slices.ts'
import { listDamagedFiles } from '../../core/state/damaged.ts'
import { type ToolState, toolStateReader } from '../../core/tool-skills/tool-state.ts'
import { isSameLibrary, type OpenLibrary, readLibrary } from './library.ts'
import { type Note, readNotes } from './notes.ts'
import { flatMapInSlices } from './slices.ts'

export interface SessionShelf {
  sessionId: string
  info: SessionInfo | undefined
  skills: Skill[]
}

/** All that the editor keeps in memory. Each part is read, and changes, on its own. */
export interface Parts {
  /** The state folder, once it holds any state. Reading it refuses a newer format and rolls back what a killed process left half done. */
  format: string | undefined
  /** Oldest first. */
  pending: Candidate[]
  selection: Selection
  requests: Request[]
  /** Each DSH that is running with the plugin. */
  plugins: ReturnType<typeof readPlugins>
  isConnected: boolean
  options: ResolvedOptions
  library: OpenLibrary
  /** The sessions that have a skill. */
  sessions: SessionShelf[]
  disabled: Skill[]
  /** The stored records, by path. Most skills have none; `recordOf` answers for those too. */
  records: Map<string, SkillRecord>
  /** By record id. */
  usage: Map<string, Usage>
  /** By path. */
  tools: Map<string, ToolState>
  /** By candidate id, for those that have any. */
  notes: Map<string, Note[]>
  damaged: string[]
}

export type Part = keyof Parts

interface Source<T> {
  /** `changed` has the paths that changed since the last read, where those are all known. */
  read(desk: Desk, parts: Parts, changed: string[] | undefined): T | Promise<T>
  /** A change in one of these calls for a new read. */
  areas: StateArea[]
  /** So does each read of one of these, which it is worked out from. */
  follows?: Part[]
  isSame?(a: T, b: T): boolean
}

export const SOURCES: { [P in Part]: Source<Parts[P]> } = {
  format: { read: readFormat, areas: ['format.json'] },
  pending: { read: pendingReader(), areas: ['pending', 'revision.json'] },
  selection: { read: readSelection, areas: ['selection.json'] },
  requests: { read: listRequests, areas: ['requests', 'running'] },
  plugins: { read: readPlugins, areas: ['running'] },
  isConnected: {
    read: async (desk) => (await import('../../core/connect/connection.ts')).isConnected(desk),
    areas: ['plugin'],
    follows: ['plugins'],
  },
  options: { read: (desk) => readOptions(desk), areas: ['options.json'] },
  library: { read: (desk, { library }, changed) => readLibrary(desk, library, changed), areas: [], isSame: isSameLibrary },
  sessions: { read: readSessionShelves, areas: ['sessions'] },
  disabled: { read: async (desk) => (await scanLibrary(disabledRoots(desk))).skills, areas: ['revision.json'] },
  records: {
    read: async (desk) => new Map((await collectInSlices(listRecords(desk))).map((record) => [record.path, record])),
    areas: ['revision.json'],
  },
  usage: { read: readUsage, areas: ['uses'], isSame: isSameUsage },
  tools: { read: readToolStates, areas: ['running', 'requests', 'revision.json', 'activity'], follows: ['library', 'sessions'] },
  notes: { read: (desk, { pending, library }) => readNotes(desk, pending, library), areas: [], follows: ['pending', 'library'] },
  damaged: { read: listDamagedFiles, areas: ['damaged'] },
}

export const PARTS = Object.keys(SOURCES) as Part[]
/** Together they hold every skill. */
export const SKILL_PARTS: Part[] = ['library', 'sessions', 'disabled']

export function emptyParts(): Parts {
  return {
    format: undefined,
    pending: [],
    selection: { mode: 'each-prompt', skills: [] },
    requests: [],
    plugins: [],
    isConnected: true,
    options: resolveOptions(),
    library: { roots: [], skills: [], faults: [], hiddenBy: new Map(), withCode: [] },
    sessions: [],
    disabled: [],
    records: new Map(),
    usage: new Map(),
    tools: new Map(),
    notes: new Map(),
    damaged: [],
  }
}

async function readFormat(desk: Desk): Promise<string | undefined> {
  await openDesk(desk)
  return checkFormat(desk) ? desk.stateDir : undefined
}

async function readSessionShelves(desk: Desk): Promise<SessionShelf[]> {
  const shelves = new Map<string, SessionShelf>()
  for (const skill of (await scanLibrary(sessionRoots(desk))).skills) {
    const sessionId = skill.root.sessionId ?? ''
    const shelf = shelves.get(sessionId) ?? { sessionId, info: readSessionInfo(desk, sessionId), skills: [] }
    shelves.set(sessionId, shelf)
    shelf.skills.push(skill)
  }
  return [...shelves.values()]
}

async function readToolStates(desk: Desk, { library, sessions }: Parts): Promise<Map<string, ToolState>> {
  const stateOf = toolStateReader(desk)
  return new Map(
    await flatMapInSlices([...library.withCode, ...sessions.flatMap(({ skills }) => skills)], (skill) => {
      const state = stateOf(skill)
      return state ? [[skill.path, state] as const] : []
    }),
  )
}

function isSameUsage(a: Map<string, Usage>, b: Map<string, Usage>): boolean {
  return a.size === b.size && [...a].every(([id, { count }]) => b.get(id)?.count === count)
}
