import {
  catalogKindFor,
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
import { listElsewhere, type Listing, listRegistry } from './registry.ts'
import type { SharedViews, SkillsView } from './shared-views.ts'

/** DSH takes about 1 ms to list a skill. Below this many, asking it costs nothing that a person would notice. */
const SLOW_TO_LIST = 50

/** What all agents share. */
export interface CatalogContext {
  ctx: Context
  runtime: Runtime
  views: SharedViews
  /** Counters that rise when skills may have changed, in DSH's registry or anywhere. */
  changes: { registry: number; any: number }
}

/** How DSH itself sets up skills for one agent. */
export interface Stock {
  /** Whether the agent's preset loads skills from DSH's usual roots. The `minimal` preset does not. */
  hasUsualRoots: boolean
  /** The names that DSH's `skill` tool withholds from the agent. */
  excluded: string[]
  /** Whether DSH lists the agent's skills on every step anyway. If so, skipping the registry saves no time. */
  isAlwaysListed: boolean
}

/** The change count and folder for which a cached result is valid. */
interface CacheKey {
  changes: number
  cwd: string | undefined
}

interface Current extends CacheKey {
  /** A weak reference, so that an idle session does not keep an outdated library in memory. */
  view: WeakRef<SkillsView>
  /** True if every change is sure to raise an event, so no new scan is needed to detect one. */
  isWatched: boolean
}

/** The skills that one agent can search and load, kept up to date at the least cost. */
export class AgentSkills {
  readonly #common: CatalogContext
  readonly #agent: Agent
  readonly #stock: Stock
  #current: Current | undefined
  /** What DSH's registry last listed beyond the usual roots. */
  #listed: (CacheKey & { elsewhere: OfferedSkill[] }) | undefined
  #isListingAhead = false

  constructor(common: CatalogContext, agent: Agent, stock: Stock) {
    this.#common = common
    this.#agent = agent
    this.#stock = stock
  }

  /** The skills for the step's catalog. Within a turn, they are refreshed only after a change event. */
  async forStep(startsTurn: boolean, signal: AbortSignal): Promise<SkillsView> {
    return this.#unchanged(startsTurn) ?? this.#refresh(false, signal)
  }

  /** Includes everything in DSH's registry, even if that means waiting for the registry. */
  async forSearch(signal: AbortSignal): Promise<SkillsView> {
    return this.#unchanged(true) ?? this.reread(signal)
  }

  reread(signal: AbortSignal): Promise<SkillsView> {
    return this.#refresh(true, signal)
  }

  #unchanged(mustBeWatched: boolean): SkillsView | undefined {
    const current = this.#current
    return this.#isCurrent(current, 'any') && (current.isWatched || !mustBeWatched) ? current.view.deref() : undefined
  }

  #now(counter: keyof CatalogContext['changes']): CacheKey {
    return { changes: this.#common.changes[counter], cwd: folderOf(this.#common.ctx, this.#agent.session) }
  }

  #isCurrent<T extends CacheKey>(known: T | undefined, counter: keyof CatalogContext['changes']): known is T {
    const { changes, cwd } = this.#now(counter)
    return known?.changes === changes && known.cwd === cwd
  }

  async #refresh(mustBeExact: boolean, signal: AbortSignal): Promise<SkillsView> {
    const { ctx, runtime, views } = this.#common
    const { desk, options } = runtime
    const now = this.#now('any')
    const onDisk = await scanOrigins(desk, options, { cwd: now.cwd, sessionIds: shelfIdsOf(ctx, this.#agent) })
    const isLarge = onDisk.registry.length >= LARGE_LIBRARY

    const isSlowToList = onDisk.registry.length >= SLOW_TO_LIST
    let offer = isSlowToList ? await this.#offerWithoutRegistry(onDisk, mustBeExact || !isLarge, signal) : undefined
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
   * DSH reads every file again for each new agent and after each change. A turn need not wait for that. It uses Skill Desk's own
   * scan of the same roots, and asks the other providers. Where that fails, a list of matches makes do with what they last listed.
   */
  async #offerWithoutRegistry(onDisk: SkillsByOrigin, mustBeExact: boolean, signal: AbortSignal): Promise<Offer | undefined> {
    const { ctx, runtime } = this.#common
    const lastListed = this.#listed?.elsewhere ?? []
    if (!this.#stock.hasUsualRoots || this.#stock.isAlwaysListed || this.#isCurrent(this.#listed, 'registry')) return undefined
    const elsewhere = await listElsewhere(ctx, runtime.desk, skillLookup(ctx, this.#agent, signal), [
      ...onDisk.session,
      ...onDisk.registry,
    ])
    // A skill that is also in `dirs` can be loaded without DSH.
    const inDirs = new Map(onDisk.dirs.filter(({ modelInvocable }) => modelInvocable).map((skill) => [skill.path, skill]))
    const offer = this.#offer(onDisk, [
      ...(elsewhere ?? lastListed),
      ...onDisk.registry.map((skill) => inDirs.get(skill.path) ?? skill),
    ])
    if (!elsewhere && (mustBeExact || catalogKindFor(offer.skills, runtime.options) !== 'matches')) return undefined
    // List the registry ahead for later turns. A headless run has no later turns, and this would delay its exit.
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
    // A skill that is missing from an incomplete list may still exist, so the known skills are added.
    else if (this.#listed) listing.skills.push(...this.#listed.elsewhere, ...(this.#stock.hasUsualRoots ? onDisk.registry : []))
    return listing
  }
}
