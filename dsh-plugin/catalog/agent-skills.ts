import {
  fitsBudget,
  makeOffer,
  type Offer,
  type OfferedSkill,
  scanOrigins,
  type SkillsByOrigin,
} from '../../core/features/offering/index.ts'
import { rootsInDirs } from '../../core/library/search/searched-roots.ts'
import type { Agent, Context } from '../dsh-versions/dsh-types.ts'
import { folderOf, isHeadless, skillLookup } from '../dsh-versions/index.ts'
import type { Runtime } from '../runtime/runtime.ts'
import { LARGE_LIBRARY } from '../runtime/scans.ts'
import { shelfIdsOf } from '../runtime/subagents.ts'
import { type Listing, listRegistry } from './registry.ts'
import type { SharedViews, SkillsView } from './shared-views.ts'

/** What all agents share. */
export interface Common {
  ctx: Context
  runtime: Runtime
  views: SharedViews
  /** Counters that rise when skills may have changed: in DSH's registry, and anywhere at all. */
  changes: { registry: number; any: number }
}

/** What DSH gives one agent. */
export interface Stock {
  /** Whether its preset has DSH's own skills. `minimal` has not. */
  hasUsualRoots: boolean
  /** The names that DSH's tool withholds from it. */
  excluded: string[]
  /** Whether DSH lists its skills for every step anyway, so that nothing is gained by not waiting for that. */
  isAlwaysListed: boolean
}

/** What a result was true of. */
interface Moment {
  changes: number
  cwd: string | undefined
}

interface Current extends Moment {
  /** An idle session must not keep a library that has changed since. */
  view: WeakRef<SkillsView>
  /** True where a change is sure to be announced, so that it need not be looked for. */
  isWatched: boolean
}

/** The skills that one agent can search and load, kept up to date at the least cost. */
export class AgentSkills {
  readonly #common: Common
  readonly #agent: Agent
  readonly #stock: Stock
  #current: Current | undefined
  /** What DSH's registry last listed beyond the usual roots. */
  #listed: (Moment & { elsewhere: OfferedSkill[] }) | undefined
  #isListingAhead = false

  constructor(common: Common, agent: Agent, stock: Stock) {
    this.#common = common
    this.#agent = agent
    this.#stock = stock
  }

  /** The skills that the step's catalog is made from. Within a turn, only an announced change is followed. */
  async forStep(startsTurn: boolean, signal: AbortSignal): Promise<SkillsView> {
    return this.#unchanged(startsTurn) ?? this.#refresh(false, signal)
  }

  /** With all that DSH's registry has, even where that means waiting for it. */
  async forSearch(signal: AbortSignal): Promise<SkillsView> {
    return this.#unchanged(true) ?? this.reread(signal)
  }

  reread(signal: AbortSignal): Promise<SkillsView> {
    return this.#refresh(true, signal)
  }

  #unchanged(mustBeWatched: boolean): SkillsView | undefined {
    const current = this.#current
    return this.#isStill(current, 'any') && (current.isWatched || !mustBeWatched) ? current.view.deref() : undefined
  }

  #now(counter: keyof Common['changes']): Moment {
    return { changes: this.#common.changes[counter], cwd: folderOf(this.#common.ctx, this.#agent.session) }
  }

  #isStill<T extends Moment>(known: T | undefined, counter: keyof Common['changes']): known is T {
    const { changes, cwd } = this.#now(counter)
    return known?.changes === changes && known.cwd === cwd
  }

  async #refresh(mustBeExact: boolean, signal: AbortSignal): Promise<SkillsView> {
    const { ctx, runtime, views } = this.#common
    const { desk, options } = runtime
    const now = this.#now('any')
    const onDisk = await scanOrigins(desk, options, { cwd: now.cwd, sessionIds: shelfIdsOf(ctx, this.#agent) })
    const isLarge = onDisk.registry.length >= LARGE_LIBRARY

    let offer = !mustBeExact && isLarge ? this.#offerWithoutRegistry(onDisk) : undefined
    const listing = offer || options.catalogSource === 'filesystem' ? undefined : await this.#list(onDisk, signal)
    offer ??= this.#offer(onDisk, listing?.skills ?? [])
    const isWatched =
      isLarge &&
      listing?.complete === true &&
      listing.hasUserRoot &&
      rootsInDirs(desk, options).every(({ source }) => source === 'user-dsh')

    const view = views.of(offer)
    this.#current = { ...now, view: new WeakRef(view), isWatched }
    return view
  }

  #offer(onDisk: SkillsByOrigin, registry: OfferedSkill[]): Offer {
    const { skills, userOnly } = makeOffer({ ...onDisk, registry }, this.#common.runtime.options)
    return { skills: skills.filter(({ name }) => !this.#stock.excluded.includes(name)), userOnly }
  }

  /**
   * DSH reads every file again for each new agent and after each change. A turn that gets only a few matches does not
   * wait for that: it takes them from our own scan of the same roots, and what other providers last listed.
   */
  #offerWithoutRegistry(onDisk: SkillsByOrigin): Offer | undefined {
    const { ctx, runtime } = this.#common
    const elsewhere = this.#listed?.elsewhere ?? []
    if (!this.#stock.hasUsualRoots || this.#stock.isAlwaysListed || this.#isStill(this.#listed, 'registry')) return undefined
    // What `dirs` offers too can be loaded without DSH.
    const inDirs = new Map(onDisk.dirs.filter(({ modelInvocable }) => modelInvocable).map((skill) => [skill.path, skill]))
    const offer = this.#offer(onDisk, [...elsewhere, ...onDisk.registry.map((skill) => inDirs.get(skill.path) ?? skill)])
    if (fitsBudget(offer.skills, runtime.options)) return undefined
    // A headless run would wait for this at its exit, for the sake of turns that never come.
    if (!isHeadless(ctx) && !this.#isListingAhead) {
      this.#isListingAhead = true
      void runtime
        .guardAsync('listing skills', () => this.#list(onDisk))
        .then(() => {
          this.#isListingAhead = false
          this.#current = undefined
        })
    }
    return offer
  }

  async #list(onDisk: SkillsByOrigin, signal?: AbortSignal): Promise<Listing> {
    const { ctx } = this.#common
    const now = this.#now('registry')
    const listing = await listRegistry(ctx, skillLookup(ctx, this.#agent, signal), [...onDisk.session, ...onDisk.registry])
    if (listing.complete) this.#listed = { ...now, elsewhere: listing.elsewhere }
    // An incomplete list says nothing of the skills that it lacks.
    else if (this.#listed) listing.skills.push(...this.#listed.elsewhere, ...(this.#stock.hasUsualRoots ? onDisk.registry : []))
    return listing
  }
}
