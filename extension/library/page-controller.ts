import { isDeepStrictEqual } from 'node:util'
import * as vscode from 'vscode'
import { isConnected } from '../../core/features/setup/index.ts'
import { readActivity } from '../../core/library/activity/activity.ts'
import { measureBodies } from '../commands/body-tokens.ts'
import type { Context } from '../commands/context.ts'
import { Job } from '../commands/job.ts'
import { injectionOf } from '../injection/state.ts'
import type { ModelField } from '../model/fields.ts'
import { LiveSearch } from '../search/live-search.ts'
import { listProblems } from '../tree/problem-rows.ts'
import type { SearchHit } from '../worker/search-jobs.ts'
import { actionsFor, firstSteps, useActionsFor } from './actions.ts'
import { CardFeed } from './card-feed.ts'
import { listItems } from './cards.ts'
import { detailOf } from './detail.ts'
import { findCards, findCardsRoughly, MAX_RANKED } from './find-cards.ts'
import type { Cost, FromPage, ToPage } from './protocol.ts'
import { recentTurns } from './timeline.ts'

const COST_FIELDS: ModelField[] = ['library', 'options', 'plugins']

/** Keeps one loaded page up to date and handles its messages. Nothing is computed while the page is hidden. */
export class LibraryPageController {
  private readonly context: Context
  private readonly panel: vscode.WebviewPanel
  private readonly feed: CardFeed
  private readonly search: LiveSearch
  private readonly closed = new AbortController()
  private readonly subscriptions: vscode.Disposable[]
  private readonly lastPosted = new Map<ToPage['type'], ToPage>()
  private readonly jobs = {
    setup: this.job(() => this.sendSetup()),
    cards: this.job(() => this.sendCards()),
    cost: this.job(async () => this.postIfChanged({ type: 'cost', cost: await measureCost(this.context) })),
    timeline: this.job(() => this.sendTimeline()),
    detail: this.job(() => this.sendDetail()),
    tokens: this.job(() => this.measureTokens()),
  }

  private query = ''
  private chosenId: string | undefined

  constructor(context: Context, panel: vscode.WebviewPanel) {
    this.context = context
    this.panel = panel
    this.feed = new CardFeed((message) => panel.webview.postMessage(message))
    this.search = new LiveSearch(context.worker, { maxResults: MAX_RANKED, withCandidates: true }, (query, found) =>
      this.sendMatches(query, found),
    )
    const { model } = context
    const { setup, cards, cost, timeline } = this.jobs
    const refresh = (): void => [setup, cards, cost].forEach((job) => job.request())
    let wasVisible = panel.visible
    this.subscriptions = [
      this.search,
      panel.onDidChangeViewState(() => {
        if (panel.visible && !wasVisible) refresh()
        wasVisible = panel.visible
      }),
      injectionOf(context).onDidChange(refresh),
      vscode.workspace.onDidChangeConfiguration(() => setup.request()),
      model.onDidChange((field) =>
        [setup, cards, ...(COST_FIELDS.includes(field) ? [cost] : [])].forEach((job) => job.request()),
      ),
      model.onDidChangeState((areas) => {
        if (areas.includes('activity')) timeline.request()
        if (areas.includes('plugin')) refresh()
      }),
    ]
    refresh()
  }

  receive(message: Exclude<FromPage, { type: 'ready' }>): void {
    switch (message.type) {
      case 'search':
        this.query = message.query
        this.lastPosted.delete('matches')
        return void this.context.guard(() => this.search.ask(this.query))
      case 'choose':
        this.chosenId = message.cardId
        this.lastPosted.delete('detail')
        return this.jobs.detail.request()
      case 'act':
        void this.context.guard(() => this.act(message.cardId, message.actionId))
    }
  }

  dispose(): void {
    this.closed.abort()
    for (const subscription of this.subscriptions) subscription.dispose()
  }

  private async act(cardId: string | undefined, actionId: string | undefined): Promise<void> {
    const item = cardId === undefined ? undefined : this.feed.items.get(cardId)
    if (cardId !== undefined && !item) return
    const actions = item ? [...actionsFor(this.context, item), ...useActionsFor(this.context, item)] : firstSteps(this.context)
    const action = actions.find(({ id }) => actionId === undefined || id === actionId)
    if (action) await vscode.commands.executeCommand(action.command, ...action.args)
  }

  private job(work: () => void | Promise<void>): Job {
    return new Job(() => this.inBackground(work))
  }

  private async inBackground(work: () => void | Promise<void>): Promise<void> {
    const { signal } = this.closed
    await this.context.model.ready
    try {
      if (!signal.aborted && this.panel.visible) await work()
    } catch (error) {
      // Background errors are only logged. The page already lists faults of the state as problems.
      if (!signal.aborted) this.context.log.error(error instanceof Error ? error : String(error))
    }
  }

  private postIfChanged(message: ToPage): void {
    if (this.closed.signal.aborted || isDeepStrictEqual(this.lastPosted.get(message.type), message)) return
    this.lastPosted.set(message.type, message)
    void this.panel.webview.postMessage(message)
  }

  private sendSetup(): void {
    const showsMira = vscode.workspace.getConfiguration('skillDesk').get('library.showMira') !== false
    const problems = listProblems(this.context.model)
      .filter(({ severity }) => severity === 'error')
      .map(({ message }) => message)
    this.postIfChanged({
      type: 'setup',
      showsMira,
      problems,
      firstSteps: firstSteps(this.context).map(({ id, title }) => ({ id, title })),
    })
  }

  private async sendCards(): Promise<void> {
    await this.feed.send(listItems(this.context.model), this.closed.signal)
    for (const job of [this.jobs.detail, this.jobs.timeline, this.jobs.tokens]) job.request()
    void this.inBackground(() => this.search.ask(this.query))
  }

  /** Measuring reads every file, so the cards are sent first and updated afterwards. */
  private async measureTokens(): Promise<void> {
    if (await measureBodies(this.context, this.closed.signal)) this.jobs.cards.request()
  }

  private async sendDetail(): Promise<void> {
    const { items } = this.feed
    const item = items.get(this.chosenId ?? '')
    if (item) this.postIfChanged({ type: 'detail', detail: await detailOf(this.context, item, (id) => items.get(id)?.card) })
    else this.lastPosted.delete('detail')
  }

  private sendTimeline(): void {
    const cards = [...this.feed.items.values()].map(({ card }) => card)
    this.postIfChanged({ type: 'timeline', turns: recentTurns(readActivity(this.context.desk), cards) })
  }

  private sendMatches(query: string, found: SearchHit[] | undefined): void {
    const { model } = this.context
    const items = [...this.feed.items.values()]
    const hits = found?.map(({ key, isRelated }) => ({
      id: model.skillAt(key) ? model.recordOf(key).id : key,
      isWeak: !isRelated,
    }))
    const ids = hits ? findCards(items, query, hits) : findCardsRoughly(items, query)
    this.postIfChanged({ type: 'matches', query, ids, isRough: !hits, isCut: hits?.[MAX_RANKED - 1]?.isWeak === false })
  }
}

/** The tokens that skills add to a new session in the first folder. Without the plugin, this is the cost of stock DSH. */
async function measureCost(context: Context): Promise<Cost> {
  const { desk, model } = context
  const { own, stock } = await context.worker.run('catalogTokens', undefined)
  if (model.plugins.length === 0 && !isConnected(desk)) return { catalog: stock, injected: 0, stock, connected: false }
  return { catalog: own, injected: injectionOf(context).report.tokens, stock, connected: true }
}
