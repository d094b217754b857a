import { flatMapInSlices } from '../../core/base/slices.ts'
import { type DatedTrial, listTrials, type Trial } from '../../core/features/evidence/index.ts'
import { disabledRoots } from '../../core/features/shelves/index.ts'
import { type ToolState, toolStateReader } from '../../core/features/tool-skills/index.ts'
import { readPlugins } from '../../core/library/activity/plugin-status.ts'
import { listRequests, type Request } from '../../core/library/activity/requests.ts'
import { findSuspectSkills, groupBySkill, type Suspicion } from '../../core/library/activity/suspects.ts'
import { readOutcomes, type UseOutcome } from '../../core/library/activity/use-outcomes.ts'
import { readUsage, type Usage } from '../../core/library/activity/uses.ts'
import { type Candidate, pendingReader } from '../../core/library/candidate.ts'
import { type ResolvedOptions, resolveOptions } from '../../core/library/options/options.ts'
import { readOptions } from '../../core/library/options/saved-options.ts'
import { readSelectionAt, type Selection } from '../../core/library/selection/selection.ts'
import { noteProjects } from '../../core/library/skills/projects.ts'
import { readRecordsByPath, type SkillRecord } from '../../core/library/skills/records.ts'
import { sessionRoots } from '../../core/library/skills/roots.ts'
import { scanLibrary } from '../../core/library/skills/scan.ts'
import { readSessionInfo, type SessionInfo } from '../../core/library/skills/session-info.ts'
import type { Skill } from '../../core/library/skills/skill.ts'
import { listDamagedFiles } from '../../core/store/damaged.ts'
import type { Desk, StateArea } from '../../core/store/desk.ts'
import { checkFormat } from '../../core/store/format.ts'
import { openDesk } from '../../core/store/journal/transaction.ts'
import { openProjects, workspaceFolders } from '../editor/workspace.ts'
import type { Worker } from '../worker/worker.ts'
import { isSameLibrary, type OpenLibrary, readLibrary } from './library.ts'
import { type CandidateNotes, readBroadRisks, readNotes } from './notes.ts'
import { readSkillTrials } from './skill-trials.ts'

export interface SessionShelf {
  sessionId: string
  info: SessionInfo | undefined
  skills: Skill[]
}

/** All that the editor keeps in memory. Each field is read and updated separately. */
export interface ModelData {
  /** The state folder, if it holds state. Reading this field refuses a newer format and rolls back any interrupted change. */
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
  /** The stored records, by path. Most skills have none, and `Model.recordOf` gives them a default record. */
  records: Map<string, SkillRecord>
  /** By record id. */
  usage: Map<string, Usage>
  /** By record id. */
  outcomes: Map<string, UseOutcome[]>
  /** By path. */
  suspects: Map<string, Suspicion>
  trials: Trial[]
  /** By path. */
  skillTrials: Map<string, DatedTrial[]>
  /** By path. */
  tools: Map<string, ToolState>
  /** By candidate id. Candidates without notes have no entry. */
  notes: Map<string, CandidateNotes>
  /** The warning for each candidate whose description is too broad, by candidate id. */
  broadRisks: Map<string, string>
  damaged: string[]
}

export type ModelField = keyof ModelData

interface Source<T> {
  /** `changed` lists the paths that changed since the last read. It is `undefined` if they are not all known. */
  read(desk: Desk, data: ModelData, changed: string[] | undefined, worker: Worker): T | Promise<T>
  /** The field is read again after a change in one of these state areas. */
  areas: StateArea[]
  /** The field is derived from these fields, and is read again after each read of one of them. */
  follows?: ModelField[]
  isSame?(a: T, b: T): boolean
}

export const SOURCES: { [P in ModelField]: Source<ModelData[P]> } = {
  format: { read: readFormat, areas: ['format.json'] },
  pending: { read: pendingReader(), areas: ['pending', 'revision.json'] },
  selection: { read: (desk) => readSelectionAt(desk, workspaceFolders()), areas: ['selection.json'] },
  requests: { read: listRequests, areas: ['requests', 'running'] },
  plugins: { read: readPlugins, areas: ['running'] },
  isConnected: { read: readConnection, areas: ['plugin'], follows: ['plugins'] },
  options: { read: (desk) => readOptions(desk), areas: ['options.json'] },
  library: { read: (desk, { library }, changed) => readLibrary(desk, library, changed), areas: [], isSame: isSameLibrary },
  sessions: { read: readSessionShelves, areas: ['sessions'] },
  disabled: { read: async (desk) => (await scanLibrary(disabledRoots(desk))).skills, areas: ['revision.json'] },
  records: { read: readRecords, areas: ['revision.json'] },
  usage: { read: readUsage, areas: ['uses'], isSame: isSameUsage },
  outcomes: { read: async (desk) => groupBySkill(await readOutcomes(desk)), areas: ['uses'] },
  suspects: {
    read: (desk, data) => findSuspectSkills(desk, liveSkillsIn(data)),
    areas: [],
    follows: ['outcomes', 'library', 'sessions'],
  },
  trials: { read: listTrials, areas: ['trials'] },
  skillTrials: {
    read: (desk, data) => readSkillTrials(desk, liveSkillsIn(data), data.trials),
    areas: [],
    follows: ['trials', 'library', 'sessions'],
  },
  tools: { read: readToolStates, areas: ['running', 'requests', 'revision.json', 'activity'], follows: ['library', 'sessions'] },
  notes: {
    read: (desk, { pending, library, trials }) => readNotes(desk, pending, library, trials),
    areas: ['activity'],
    follows: ['pending', 'library', 'requests', 'trials'],
  },
  broadRisks: { read: (_desk, { notes }, _changed, worker) => readBroadRisks(notes, worker), areas: [], follows: ['notes'] },
  damaged: { read: listDamagedFiles, areas: ['damaged'] },
}

export const MODEL_FIELDS = Object.keys(SOURCES) as ModelField[]
/** Together these fields hold every skill. */
export const SKILL_FIELDS: ModelField[] = ['library', 'sessions', 'disabled']

export function emptyData(): ModelData {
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
    outcomes: new Map(),
    suspects: new Map(),
    trials: [],
    skillTrials: new Map(),
    tools: new Map(),
    notes: new Map(),
    broadRisks: new Map(),
    damaged: [],
  }
}

function liveSkillsIn({ library, sessions }: ModelData): Skill[] {
  return library.skills.concat(sessions.flatMap(({ skills }) => skills))
}

async function readFormat(desk: Desk): Promise<string | undefined> {
  await openDesk(desk)
  return checkFormat(desk) ? desk.stateDir : undefined
}

async function readRecords(desk: Desk): Promise<Map<string, SkillRecord>> {
  await noteProjects(desk, workspaceFolders())
  return readRecordsByPath(desk, openProjects())
}

async function readConnection(desk: Desk): Promise<boolean> {
  const { isConnected } = await import('../../core/features/setup/index.ts')
  return isConnected(desk)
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

async function readToolStates(desk: Desk, { library, sessions }: ModelData): Promise<Map<string, ToolState>> {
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
