import { messageOf } from '../../core/base/refusal.ts'
import type { Activity } from '../../core/library/activity/activity.ts'
import { logActivity } from '../../core/library/activity/log-activity.ts'
import type { Use } from '../../core/library/activity/uses.ts'
import type { Feature, Options, ResolvedOptions } from '../../core/library/options/options.ts'
import { readOptions } from '../../core/library/options/saved-options.ts'
import type { Turn } from '../../core/library/sessions/turn.ts'
import { type Desk, statePath } from '../../core/store/desk.ts'
import { folderStamp } from '../../core/store/files.ts'
import { watchState } from '../../core/store/watch.ts'
import type { Agent, Context, Session } from '../dsh-versions/dsh-types.ts'
import { Scans } from './scans.ts'
import { SessionSecrets } from './session-secrets.ts'
import { isSubagent } from './subagents.ts'
import { followTurns, readLogBefore, type TurnsUnderWay } from './turns.ts'

/** `revision.json` changes after every operation: an accept, an undo, a mark, a new candidate. */
const WATCHED_AREAS = ['options.json', 'selection.json', 'requests', 'sessions', 'revision.json'] as const
export type WatchedArea = (typeof WATCHED_AREAS)[number]

/** A skill's text is about to reach the model for one turn. */
export interface SkillLoad {
  agent: Agent
  name: string
  /** Absent for a skill that is not a file. */
  path: string | undefined
  /** Set only if the skill came from DSH's registry. */
  metadata?: Record<string, unknown> | undefined
  how: Exclude<Use['how'], 'injected'>
  /** The picker's reason. It resolves at the turn's end, to `undefined` if the reason must not be stored. */
  reason?: Promise<string | undefined>
}

/** One part of the plugin. It is mounted once DSH has the services that it `needs`, and unmounted with `ctx`. */
export interface PluginPart {
  name: string
  needs: string[]
  mount(ctx: Context, runtime: Runtime): void
}

/** What the plugin's parts share: the state folder, the options, the activity log and events. */
export class Runtime {
  readonly desk: Desk
  readonly scans = new Scans()
  readonly turnsUnderWay: TurnsUnderWay
  private readonly row: Record<string, unknown>
  private readonly secrets = new WeakMap<Session, SessionSecrets>()
  private resolved: ResolvedOptions
  private readonly stateListeners = new Set<{ area: WatchedArea; listener: () => unknown }>()
  private readonly loadListeners = new Set<(load: SkillLoad) => unknown>()
  private readonly turnListeners = new Set<(session: Session, turn: Turn) => unknown>()

  constructor(ctx: Context, desk: Desk, row: Record<string, unknown>) {
    this.desk = desk
    this.row = row
    this.resolved = readOptions(desk, row)
    this.turnsUnderWay = followTurns(ctx, this, (session, turn) => {
      if (!isSubagent(session.header)) this.secretsBefore(session, turn.number).add(turn)
      for (const listener of this.turnListeners) void this.guardAsync('ending a turn', () => listener(session, turn))
    })
    ctx.on('skills/change', () => this.scans.forget())
    this.onLibraryChange(ctx, () => this.scans.forget())
    ctx.effect(() => {
      const watcher = watchState(desk, [...WATCHED_AREAS], {
        onChange: (areas) => this.notify(areas),
        onError: (error) => this.report('watching', error),
      })
      void watcher.ready.then(() => this.notify(WATCHED_AREAS))
      return () => watcher.close()
    })
  }

  /** The current options. They change while DSH runs, so read them at each use. */
  get options(): Options {
    return this.resolved.values
  }

  get optionProblems(): ResolvedOptions['problems'] {
    return this.resolved.problems
  }

  /** False while one of the feature's options is wrong. */
  isOn(feature: Feature): boolean {
    return !this.resolved.off.has(feature)
  }

  /** Calls `listener`, guarded, after `area` changes and once when watching has begun. */
  onStateChange(ctx: Context, area: WatchedArea, listener: () => unknown): void {
    subscribe(ctx, this.stateListeners, { area, listener })
  }

  /** Calls `listener` after Skill Desk changes a skill. It checks the journal, which new candidates and requests do not touch. */
  onLibraryChange(ctx: Context, listener: () => unknown): void {
    const journalStamp = (): bigint | undefined => folderStamp(statePath(this.desk, 'journal'))
    let known = journalStamp()
    this.onStateChange(ctx, 'revision.json', () => {
      const before = known
      known = journalStamp()
      return known === before ? undefined : listener()
    })
  }

  /** Calls `listener`, guarded, once for every turn of every session, however it ends. */
  onTurnEnd(ctx: Context, listener: (session: Session, turn: Turn) => unknown): void {
    subscribe(ctx, this.turnListeners, listener)
  }

  /** Resolves once the session has no turn under way. */
  endOfTurn(session: Session): Promise<void> {
    return new Promise((resolve) => {
      const listener = (ended: Session): void => {
        if (ended === session && this.turnListeners.delete(listener)) resolve()
      }
      if (this.turnsUnderWay.has(session)) this.turnListeners.add(listener)
      else resolve()
    })
  }

  /** The secrets revealed in the session's finished turns. */
  secretsOf(session: Session): Promise<string[]> {
    return this.secretsBefore(session, this.turnsUnderWay.get(session)?.turn.number ?? Infinity).all()
  }

  onSkillLoad(ctx: Context, listener: (load: SkillLoad) => unknown): void {
    subscribe(ctx, this.loadListeners, listener)
  }

  /** Await it before the model's next request: a listener may be starting the skill's tool. It never rejects. */
  async announceSkillLoad(load: SkillLoad): Promise<void> {
    for (const listener of this.loadListeners) await this.guardAsync('loading a skill', () => listener(load))
  }

  /** Never throws. */
  log(activity: Omit<Activity, 'at'>): void {
    try {
      logActivity(this.desk, activity)
    } catch {
      // The log itself failed, so there is nowhere to report the error.
    }
  }

  report(doing: string, error: unknown): void {
    this.log({ outcome: 'fault', detail: `${doing}: ${messageOf(error)}` })
  }

  /** Runs `work` and sends any error to the activity log, never to DSH. Wrap every listener in this or `guardAsync`. */
  guard<T>(doing: string, work: () => T): T | undefined {
    try {
      return work()
    } catch (error) {
      this.report(doing, error)
      return undefined
    }
  }

  async guardAsync<T>(doing: string, work: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await work()
    } catch (error) {
      this.report(doing, error)
      return undefined
    }
  }

  private secretsBefore(session: Session, turn: number): SessionSecrets {
    const secrets = this.secrets.get(session) ?? new SessionSecrets(async () => (await readLogBefore(session, turn)).turns)
    this.secrets.set(session, secrets)
    return secrets
  }

  private notify(areas: readonly string[]): void {
    if (areas.includes('options.json'))
      this.resolved = this.guard('reading options', () => readOptions(this.desk, this.row)) ?? this.resolved
    for (const { area, listener } of this.stateListeners) {
      if (areas.includes(area)) void this.guardAsync(`following ${area}`, listener)
    }
  }
}

function subscribe<T>(ctx: Context, listeners: Set<T>, listener: T): void {
  ctx.effect(() => {
    listeners.add(listener)
    return () => void listeners.delete(listener)
  })
}
