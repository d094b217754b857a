import { isUnused, type Status, statusesOf } from '../../core/library/status.ts'
import { isDeepStrictEqual } from 'node:util'
import * as vscode from 'vscode'
import { messageOf } from '../../core/base/refusal.ts'
import type { Usage } from '../../core/library/activity/uses.ts'
import { recordReader, type SkillRecord } from '../../core/library/skills/records.ts'
import type { Skill } from '../../core/library/skills/skill.ts'
import { type Desk, locateDesk, type StateArea } from '../../core/store/desk.ts'
import { emptyData, MODEL_FIELDS, type ModelData, type ModelField, SKILL_FIELDS, SOURCES } from './fields.ts'
import { Watchers } from './watchers.ts'
import { listLinksIn } from '../../core/library/skills/links.ts'
import type { DatedTrial, SubjectName } from '../../core/features/evidence/index.ts'
import type { Note } from '../../core/features/review/index.ts'
import type { Worker } from '../worker/worker.ts'

/** The library and the state as they are on disk now, kept in memory for every view. */
export class Model {
  desk: Desk = deskFromSettings()
  /** Why a field could not be read, for example because the state has a newer format. */
  readonly faults = new Map<ModelField, string>()
  /** Resolves once every field has been read. Until then the fields are empty. */
  ready: Promise<void>
  /** Goes up with each change to a skill or candidate. */
  version = 0

  private data = emptyData()
  private isFocused = true
  private links: string | undefined
  private byPath: Map<string, Skill> | undefined
  private readDefaultRecord: ((path: string) => SkillRecord) | undefined
  private readonly defaultRecords = new Map<string, SkillRecord>()
  private readonly reading = new Map<ModelField, Promise<void>>()
  private readonly queued = new Map<ModelField, Promise<void>>()
  /** The paths that changed since each field was last read. A field without an entry is read in full. */
  private readonly changedPaths = new Map<ModelField, string[]>()
  private readonly log: vscode.LogOutputChannel
  private readonly worker: Worker
  private readonly changed = new vscode.EventEmitter<ModelField>()
  private readonly stateChanged = new vscode.EventEmitter<StateArea[]>()
  private readonly deskChanged = new vscode.EventEmitter<Desk>()
  private readonly watchers: Watchers
  private readonly subscriptions: vscode.Disposable[]

  /** Fires for each field whose value has changed. */
  readonly onDidChange = this.changed.event
  /** Fires for any change in the state folder, including `running` and `activity`, which the fields do not hold. */
  readonly onDidChangeState = this.stateChanged.event
  /** Fires when a home setting has changed. */
  readonly onDidChangeDesk = this.deskChanged.event

  constructor(log: vscode.LogOutputChannel, worker: Worker) {
    this.log = log
    this.worker = worker
    this.watchers = new Watchers({
      onState: (areas) => this.followState(areas),
      onRoots: (changed) => void (changed ? this.rescan(changed) : this.refresh('library')),
      onError: (error) => log.warn(messageOf(error)),
    })
    this.subscriptions = [
      vscode.workspace.onDidChangeWorkspaceFolders(() => void this.refresh('library', 'selection', 'records')),
      vscode.workspace.onDidChangeConfiguration(() => this.followSettings()),
      vscode.window.onDidChangeWindowState(({ focused }) => this.followFocus(focused)),
    ]
    this.ready = this.open()
  }

  get format(): ModelData['format'] {
    return this.data.format
  }
  get pending(): ModelData['pending'] {
    return this.data.pending
  }
  get selection(): ModelData['selection'] {
    return this.data.selection
  }
  get requests(): ModelData['requests'] {
    return this.data.requests
  }
  get plugins(): ModelData['plugins'] {
    return this.data.plugins
  }
  get isConnected(): ModelData['isConnected'] {
    return this.data.isConnected
  }
  get options(): ModelData['options'] {
    return this.data.options
  }
  get library(): ModelData['library'] {
    return this.data.library
  }
  get sessions(): ModelData['sessions'] {
    return this.data.sessions
  }
  get disabled(): ModelData['disabled'] {
    return this.data.disabled
  }
  get records(): ModelData['records'] {
    return this.data.records
  }
  get usage(): ModelData['usage'] {
    return this.data.usage
  }
  get outcomes(): ModelData['outcomes'] {
    return this.data.outcomes
  }
  get suspects(): ModelData['suspects'] {
    return this.data.suspects
  }
  get tools(): ModelData['tools'] {
    return this.data.tools
  }
  get notes(): ModelData['notes'] {
    return this.data.notes
  }
  get damaged(): ModelData['damaged'] {
    return this.data.damaged
  }

  /** Every skill of every shelf: broken, hidden and disabled ones too. */
  get skills(): Skill[] {
    return this.sessions.flatMap(({ skills }) => skills).concat(this.library.skills, this.disabled)
  }

  skillAt(path: string): Skill | undefined {
    this.byPath ??= new Map(this.skills.map((skill) => [skill.path, skill]))
    return this.byPath.get(path)
  }

  recordOf(path: string): SkillRecord {
    const known = this.records.get(path) ?? this.defaultRecords.get(path)
    if (known) return known
    this.readDefaultRecord ??= recordReader(this.desk)
    const record = this.readDefaultRecord(path)
    this.defaultRecords.set(path, record)
    return record
  }

  usageOf(path: string): Usage | undefined {
    return this.usage.size ? this.usage.get(this.recordOf(path).id) : undefined
  }

  /** What to know before accepting a candidate. Errors come first. */
  notesOn(candidateId: string): Note[] {
    const notes = this.notes.get(candidateId)?.notes ?? []
    const message = this.data.broadRisks.get(candidateId)
    return message === undefined ? notes : [...notes, { severity: 'warning', message }]
  }

  /** The latest trial of each kind. */
  trialsOf({ path, candidateId }: SubjectName): DatedTrial[] {
    return (candidateId === undefined ? this.data.skillTrials.get(path) : this.notes.get(candidateId)?.trials) ?? []
  }

  isSelected({ path }: Skill): boolean {
    return this.selection.skills.some((selected) => selected.path === path)
  }

  statusesOf(skill: Skill): Status[] {
    const tool = this.tools.get(skill.path)
    return statusesOf(skill, {
      library: this.library,
      record: this.records.get(skill.path),
      tool: tool && { needsApproval: tool.actions.includes('approve') },
      isSuspect: this.suspects.has(skill.path),
      isInjected: this.isConnected && this.isSelected(skill),
    })
  }

  isUnused(skill: Skill): boolean {
    return isUnused(skill, this.records.get(skill.path), this.usageOf(skill.path))
  }

  /** Reads the given fields again, or all fields. Await it after a write if the next step needs the result. Never rejects. */
  async refresh(...fields: ModelField[]): Promise<void> {
    const wanted = fields.length ? fields : MODEL_FIELDS
    for (const field of wanted) this.changedPaths.delete(field)
    await Promise.all(wanted.map((field) => this.schedule(field)))
  }

  /** Refreshes only the skills of the library that contain these paths. */
  rescan(paths: string[]): Promise<void> {
    const earlier = this.changedPaths.get('library')
    if (earlier) this.changedPaths.set('library', earlier.concat(paths))
    return this.schedule('library')
  }

  dispose(): void {
    this.watchers.close()
    for (const each of [...this.subscriptions, this.changed, this.stateChanged, this.deskChanged]) each.dispose()
  }

  private async open(): Promise<void> {
    await this.refresh('format')
    this.watchers.watchState(this.desk)
    await this.refresh()
  }

  /** A new link gives a skill another path, under which its record must be found too. */
  private followLinks(): void {
    const links = this.library.roots.flatMap(({ path }) => listLinksIn(path)).join()
    if (this.links !== undefined && this.links !== links) void this.schedule('records')
    this.links = links
  }

  private followState(areas: StateArea[]): void {
    for (const field of MODEL_FIELDS) if (SOURCES[field].areas.some((area) => areas.includes(area))) void this.schedule(field)
    this.stateChanged.fire(areas)
  }

  /** Refreshes on focus, because watchers miss a killed DSH, and fail on network drives or if the system is out of watches. */
  private followFocus(isFocused: boolean): void {
    const isBack = isFocused && !this.isFocused
    this.isFocused = isFocused
    if (!isBack) return
    this.followState(['running'])
    void this.refresh('pending', 'library')
  }

  private followSettings(): void {
    const desk = deskFromSettings()
    if (isDeepStrictEqual(desk, this.desk)) return
    this.desk = desk
    this.readDefaultRecord = undefined
    this.defaultRecords.clear()
    this.ready = this.open()
    this.deskChanged.fire(desk)
  }

  /** Reads a field, never twice at the same time. All calls made during a read share the next read. */
  private schedule(field: ModelField): Promise<void> {
    const running = this.reading.get(field)
    if (!running) {
      const read = this.read(field).finally(() => {
        this.reading.delete(field)
        for (const follower of MODEL_FIELDS) if (SOURCES[follower].follows?.includes(field)) void this.schedule(follower)
      })
      this.reading.set(field, read)
      return read
    }
    const next =
      this.queued.get(field) ??
      running.then(() => {
        this.queued.delete(field)
        return this.schedule(field)
      })
    this.queued.set(field, next)
    return next
  }

  private async read<P extends ModelField>(field: P): Promise<void> {
    const source = SOURCES[field]
    const changed = this.changedPaths.get(field)
    this.changedPaths.set(field, [])
    try {
      const value = await source.read(this.desk, this.data, changed, this.worker)
      const hadFault = this.faults.delete(field)
      if (!hadFault && (source.isSame ?? isDeepStrictEqual)(value, this.data[field])) return
      this.data[field] = value
    } catch (error) {
      if (this.faults.get(field) === messageOf(error)) return
      this.faults.set(field, messageOf(error))
      this.log.error(`${field}: ${messageOf(error)}`)
      this.data[field] = emptyData()[field]
    }
    if (SKILL_FIELDS.includes(field)) this.byPath = undefined
    if (SKILL_FIELDS.includes(field) || field === 'pending') this.version++
    if (field === 'library') this.watchers.watchRoots(this.library.roots.map(({ path }) => path))
    if (field === 'library') this.followLinks()
    this.changed.fire(field)
  }
}

/** Both settings have machine scope, so no workspace can set them. */
function deskFromSettings(): Desk {
  const settings = vscode.workspace.getConfiguration('skillDesk')
  const folder = (key: string): string | undefined => {
    const value = settings.get(key)
    return typeof value === 'string' ? value.trim() : undefined
  }
  return locateDesk({ dshHome: folder('dshHome'), agentsHome: folder('agentsHome') })
}
