import { fitsBudget } from '../../core/catalog/catalog.ts'
import { dirsOf, makeOffer, type Offer, type OfferedSkill, scanOrigins, type SkillsByOrigin } from '../../core/catalog/offer.ts'
import { indexLibrary } from '../../core/search/library-index.ts'
import type { SkillIndex } from '../../core/search/skill-index.ts'
import type { Agent, Context } from '../runtime/dsh-types.ts'
import { skillLookup, workingDirectoryOf } from '../runtime/dsh-versions.ts'
import { isHeadless } from '../runtime/presence.ts'
import type { Runtime } from '../runtime/runtime.ts'
import { LARGE_LIBRARY } from '../runtime/scans.ts'
import { shelfIdsOf } from '../session-shelf/kin.ts'
import { type Listing, listRegistry } from './registry.ts'

/** Counters that rise when skills may have changed: in DSH's registry, and anywhere at all. */
export interface Changes {
  registry: number
  any: number
}

export interface SkillsView extends Offer {
  index: () => Promise<SkillIndex<OfferedSkill>>
}

interface Current {
  view: SkillsView
  changes: number
  /** True where a change is sure to be announced, so that it need not be looked for. */
  isWatched: boolean
}

/** The skills that one agent can search and load, kept up to date at the least cost. */
export class AgentSkills {
  readonly #ctx: Context
  readonly #runtime: Runtime
  readonly #agent: Agent
  readonly #changes: Changes
  /** Whether its preset has DSH's own skills. `minimal` has not. */
  readonly #hasUsualRoots: boolean
  #current: Current | undefined
  #listed: (Listing & { changes: number }) | undefined
  #isListingAhead = false

  constructor(ctx: Context, runtime: Runtime, agent: Agent, changes: Changes, hasUsualRoots: boolean) {
    this.#ctx = ctx
    this.#runtime = runtime
    this.#agent = agent
    this.#changes = changes
    this.#hasUsualRoots = hasUsualRoots
  }

  /** The skills that the step's catalog is made from. Within a turn, only an announced change is followed. */
  async forStep(startsTurn: boolean, signal: AbortSignal): Promise<SkillsView> {
    const current = this.#unchanged()
    return current && (current.isWatched || !startsTurn) ? current.view : this.#refresh(false, signal)
  }

  /** With all that DSH's registry has, even where that means waiting for it. */
  async forSearch(signal: AbortSignal): Promise<SkillsView> {
    const current = this.#unchanged()
    return current?.isWatched ? current.view : this.reread(signal)
  }

  reread(signal: AbortSignal): Promise<SkillsView> {
    return this.#refresh(true, signal)
  }

  #unchanged(): Current | undefined {
    return this.#current?.changes === this.#changes.any ? this.#current : undefined
  }

  async #refresh(mustBeExact: boolean, signal: AbortSignal): Promise<SkillsView> {
    const { desk, options } = this.#runtime
    const changes = this.#changes.any
    const cwd = await workingDirectoryOf(this.#ctx, this.#agent, signal)
    const onDisk = await scanOrigins(desk, options, { cwd, sessionIds: shelfIdsOf(this.#ctx, this.#agent) })
    const isLarge = onDisk.registry.length >= LARGE_LIBRARY

    let offer = !mustBeExact && isLarge ? this.#offerWithoutRegistry(onDisk) : undefined
    const listing = offer || options.catalogSource === 'filesystem' ? undefined : await this.#list(onDisk, signal)
    offer ??= makeOffer({ ...onDisk, registry: listing?.skills ?? [] }, options)
    const isWatched =
      isLarge &&
      listing?.complete === true &&
      listing.hasUserRoot &&
      dirsOf(desk, options).every(({ source }) => source === 'user-dsh')

    const { skills } = offer
    let index: Promise<SkillIndex<OfferedSkill>> | undefined
    const view = { ...offer, index: () => (index ??= indexLibrary(desk, skills, options)) }
    this.#current = { view, changes, isWatched }
    return view
  }

  /**
   * DSH reads every file again for each new agent and after each change. A turn that gets only a few matches does not
   * wait for that: it takes them from our own scan of the same roots, and what other providers last listed.
   */
  #offerWithoutRegistry(onDisk: SkillsByOrigin): Offer | undefined {
    const { options } = this.#runtime
    if (!this.#hasUsualRoots || this.#listed?.changes === this.#changes.registry) return undefined
    // What `dirs` offers too can be loaded without DSH.
    const inDirs = new Map(onDisk.dirs.filter(({ modelInvocable }) => modelInvocable).map((skill) => [skill.path, skill]))
    const registry = [...(this.#listed?.elsewhere ?? []), ...onDisk.registry.map((skill) => inDirs.get(skill.path) ?? skill)]
    const offer = makeOffer({ ...onDisk, registry }, options)
    if (fitsBudget(offer.skills, options)) return undefined
    // A headless run would wait for this at its exit, for the sake of turns that never come.
    if (!isHeadless(this.#ctx) && !this.#isListingAhead) {
      this.#isListingAhead = true
      void this.#runtime
        .guardAsync('listing skills', () => this.#list(onDisk))
        .then(() => {
          this.#isListingAhead = false
          this.#current = undefined
        })
    }
    return offer
  }

  async #list(onDisk: SkillsByOrigin, signal?: AbortSignal): Promise<Listing> {
    const changes = this.#changes.registry
    const lookup = await skillLookup(this.#ctx, this.#agent, signal)
    const listing = await listRegistry(this.#ctx, lookup, [...onDisk.session, ...onDisk.registry])
    // An incomplete list says nothing of the skills that it lacks.
    if (!listing.complete) return { ...listing, skills: [...listing.skills, ...(this.#listed?.skills ?? [])] }
    this.#listed = { ...listing, changes }
    return listing
  }
}
