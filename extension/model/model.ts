import { isUnused, type Status, statusesOf } from '../../core/library/status.ts'
import { isDeepStrictEqual } from 'node:util'
import * as vscode from 'vscode'
import { messageOf } from '../../core/base/refusal.ts'
import type { Usage } from '../../core/library/activity/uses.ts'
import { recordReader, type SkillRecord } from '../../core/library/skills/records.ts'
import type { Skill } from '../../core/library/skills/skill.ts'
import { type Desk, locateDesk, type StateArea } from '../../core/store/desk.ts'
import { emptyData, MODEL_FIELDS, type ModelData, type ModelField, SKILL_FIELDS, SOURCES } from './parts.ts'
import { Watchers } from './watchers.ts'

/** The library and the state as they are on disk now, kept in memory for every view. */
export class Model {
  desk: Desk = deskFromSettings()
  /** Why a part could not be read, such as state of a newer format. */
  readonly faults = new Map<ModelField, string>()
  /** Settles once every part has been read. Until then the parts are empty. */
  ready: Promise<void>
  /** Goes up with each change to a skill or candidate. */
  version = 0

  private parts = emptyData()
  private isFocused = true
  private byPath: Map<string, Skill> | undefined
  private readBlank: ((path: string) => SkillRecord) | undefined
  private readonly blanks = new Map<string, SkillRecord>()
  private readonly reading = new Map<ModelField, Promise<void>>()
  private readonly queued = new Map<ModelField, Promise<void>>()
  /** Since each part was last read. A part without an entry is read whole. */
  private readonly changedPaths = new Map<ModelField, string[]>()
  private readonly log: vscode.LogOutputChannel
  private readonly changed = new vscode.EventEmitter<ModelField>()
  private readonly stateChanged = new vscode.EventEmitter<StateArea[]>()
  private readonly deskChanged = new vscode.EventEmitter<Desk>()
  private readonly watchers: Watchers
  private readonly subscriptions: vscode.Disposable[]

  /** Fires for each part whose value has changed. */
  readonly onDidChange = this.changed.event
  /** Fires for any change in the state folder, also in `running` and `activity`, which the parts do not hold. */
  readonly onDidChangeState = this.stateChanged.event
  /** Fires when a home setting has changed. */
  readonly onDidChangeDesk = this.deskChanged.event

  constructor(log: vscode.LogOutputChannel) {
    this.log = log
    this.watchers = new Watchers({
      onState: (areas) => this.followState(areas),
      onRoots: (changed) => void (changed ? this.rescan(changed) : this.refresh('library')),
      onError: (error) => log.warn(messageOf(error)),
    })
    this.subscriptions = [
      vscode.workspace.onDidChangeWorkspaceFolders(() => void this.refresh('library')),
      vscode.workspace.onDidChangeConfiguration(() => this.followSettings()),
      vscode.window.onDidChangeWindowState(({ focused }) => this.followFocus(focused)),
    ]
    this.ready = this.open()
  }

  get format(): ModelData['format'] {
    return this.parts.format
  }
  get pending(): ModelData['pending'] {
    return this.parts.pending
  }
  get selection(): ModelData['selection'] {
    return this.parts.selection
  }
  get requests(): ModelData['requests'] {
    return this.parts.requests
  }
  get plugins(): ModelData['plugins'] {
    return this.parts.plugins
  }
  get isConnected(): ModelData['isConnected'] {
    return this.parts.isConnected
  }
  get options(): ModelData['options'] {
    return this.parts.options
  }
  get library(): ModelData['library'] {
    return this.parts.library
  }
  get sessions(): ModelData['sessions'] {
    return this.parts.sessions
  }
  get disabled(): ModelData['disabled'] {
    return this.parts.disabled
  }
  get records(): ModelData['records'] {
    return this.parts.records
  }
  get usage(): ModelData['usage'] {
    return this.parts.usage
  }
  get tools(): ModelData['tools'] {
    return this.parts.tools
  }
  get notes(): ModelData['notes'] {
    return this.parts.notes
  }
  get damaged(): ModelData['damaged'] {
    return this.parts.damaged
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
    const known = this.records.get(path) ?? this.blanks.get(path)
    if (known) return known
    this.readBlank ??= recordReader(this.desk)
    const record = this.readBlank(path)
    this.blanks.set(path, record)
    return record
  }

  usageOf(path: string): Usage | undefined {
    return this.usage.size ? this.usage.get(this.recordOf(path).id) : undefined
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
      isInjected: this.isConnected && this.isSelected(skill),
    })
  }

  isUnused(skill: Skill): boolean {
    return isUnused(skill, this.records.get(skill.path), this.usageOf(skill.path))
  }

  /** Reads parts again, by default all. Await it after a write, where the next step needs the result. It never rejects. */
  async refresh(...parts: ModelField[]): Promise<void> {
    const wanted = parts.length ? parts : MODEL_FIELDS
    for (const part of wanted) this.changedPaths.delete(part)
    await Promise.all(wanted.map((part) => this.schedule(part)))
  }

  /** A refresh of the library that looks only at the skills in which these paths lie. */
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

  private followState(areas: StateArea[]): void {
    for (const part of MODEL_FIELDS) if (SOURCES[part].areas.some((area) => areas.includes(area))) void this.schedule(part)
    this.stateChanged.fire(areas)
  }

  /** A DSH that was killed leaves no change to notice, and neither does a network drive or a system that is out of watches. */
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
    this.readBlank = undefined
    this.blanks.clear()
    this.ready = this.open()
    this.deskChanged.fire(desk)
  }

  /** One read of a part at a time; all who ask meanwhile share the next. */
  private schedule(part: ModelField): Promise<void> {
    const running = this.reading.get(part)
    if (!running) {
      const read = this.read(part).finally(() => {
        this.reading.delete(part)
        for (const follower of MODEL_FIELDS) if (SOURCES[follower].follows?.includes(part)) void this.schedule(follower)
      })
      this.reading.set(part, read)
      return read
    }
    const next =
      this.queued.get(part) ??
      running.then(() => {
        this.queued.delete(part)
        return this.schedule(part)
      })
    this.queued.set(part, next)
    return next
  }

  private async read<P extends ModelField>(part: P): Promise<void> {
    const source = SOURCES[part]
    const changed = this.changedPaths.get(part)
    this.changedPaths.set(part, [])
    try {
      const value = await source.read(this.desk, this.parts, changed)
      const hadFault = this.faults.delete(part)
      if (!hadFault && (source.isSame ?? isDeepStrictEqual)(value, this.parts[part])) return
      this.parts[part] = value
    } catch (error) {
      if (this.faults.get(part) === messageOf(error)) return
      this.faults.set(part, messageOf(error))
      this.log.error(`${part}: ${messageOf(error)}`)
      this.parts[part] = emptyData()[part]
    }
    if (SKILL_FIELDS.includes(part)) this.byPath = undefined
    if (SKILL_FIELDS.includes(part) || part === 'pending') this.version++
    if (part === 'library') this.watchers.watchRoots(this.library.roots.map(({ path }) => path))
    this.changed.fire(part)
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
