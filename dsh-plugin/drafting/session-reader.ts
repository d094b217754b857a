import { basename, join } from 'node:path'
import type { SavedTurn } from '../../core/features/learning/index.ts'
import { readSmallText } from '../../core/library/references/disk.ts'
import { isSkillLoad, loadedNames, nameLoadedBy } from '../../core/library/sessions/tool-calls.ts'
import type { Step, Turn } from '../../core/library/sessions/turn.ts'
import { findProject } from '../../core/library/skills/roots.ts'
import { recipeValues } from '../../core/text/recipes/prompt.ts'
import type { Route } from '../dsh-versions/index.ts'
import { findRecipeTurns, markRecipeTurns, showsRecipe } from '../recipes/recipe-turns.ts'
import { mask } from '../runtime/masking.ts'
import type { Runtime } from '../runtime/runtime.ts'
import { type LoadedPaths, skillFinder } from '../runtime/skill-loads.ts'
import { answerOf, asSteps, requestOf } from './episode.ts'
import { knownSecrets } from './model.ts'
import { asOneTurn, type Work, Works } from './works.ts'

const EARLIER_REQUESTS = 2
const SHORT_REPLY_CHARS = 200
/** How a request starts when it only makes sense after the one before. */
const FOLLOW_UP =
  /^(?:(?:y|yes|yep|ok|okay|sure|no|nope|go (?:ahead|on)|do (?:it|that)|continue|proceed|try again|retry)\b|好|是的|对[，。的]|可以|行[，。]|继续|不对|不是|再试|重试)/i

/** Facts about a piece of work that are not in its events. */
interface ReadOptions {
  route: Route | undefined
  /** The secrets that the whole session has revealed. */
  secrets: string[]
  announced?: LoadedPaths | undefined
  /** False if only the request is needed, for the activity log. */
  withSteps: boolean
  /** The work just before, which was not judged yet. */
  leadUp?: Work[]
  /** The work before that. */
  background?: Work[]
}

/** Reads the turns of one session, oldest first, and prepares them for drafting. */
export class SessionReader {
  private readonly setting: Pick<Runtime, 'desk' | 'options'>
  private readonly sessionId: string
  private readonly works = new Works()
  /** The input values of recipes. A later turn may repeat them, so they are masked like secrets. */
  private readonly recipeValues = new Set<string>()
  /** What came just before each turn. */
  private readonly before = new WeakMap<Turn, { earlier: string[]; lastAnswer: string }>()
  private lastRequests: string[] = []
  private lastAnswer = ''

  constructor(setting: Pick<Runtime, 'desk' | 'options'>, sessionId: string) {
    this.setting = setting
    this.sessionId = sessionId
  }

  /** Adds the turns of a log, and returns their pieces of work. */
  async catchUp(turns: Turn[], ancestry: () => Promise<string[]>): Promise<Work[]> {
    const recipeTurns = await findRecipeTurns(this.setting, this.sessionId, turns, ancestry)
    return [...new Set(turns.map((turn) => this.add(turn, recipeTurns.has(turn))))]
  }

  /** Adds a turn that has just ended. If `ranRecipe` is false, the turn's events are still searched for a recipe. */
  async follow(turn: Turn, ranRecipe: boolean, announced?: LoadedPaths): Promise<Work> {
    const find = skillFinder(this.setting, { id: this.sessionId, cwd: turn.cwd }, announced)
    return this.add(turn, ranRecipe || (await showsRecipe(this.setting, turn, find)))
  }

  /** Marks work that ran a recipe. No part of it may be stored or sent, by this process or a later one. */
  keepPrivate(work: Work): void {
    work.ranRecipe = true
    this.lastRequests = []
    const asking = work.turns.filter(({ origin }) => origin !== 'report')
    for (const value of asking.flatMap(({ request }) => recipeValues(request))) this.recipeValues.add(value)
  }

  /** Empties the work, so that no turn is drafted from twice, and returns a copy with the removed turns. */
  take(work: Work): Work {
    const taken = { ...work, turns: work.turns.splice(0) }
    work.request ??= asOneTurn(taken.turns).request
    return taken
  }

  /** Returns the work as one masked and cut turn, or `undefined` if it ran a recipe. */
  async read(work: Work, how: ReadOptions): Promise<SavedTurn | undefined> {
    const { route, secrets, announced, withSteps, leadUp = [], background = [] } = how
    const { setting, sessionId } = this
    const { desk, options } = setting
    if (work.ranRecipe) return void markRecipeTurns(desk, work.turns)

    const turn = asOneTurn(work.turns)
    const { number, request, cwd } = turn
    // The person may be correcting what a skill made the agent do in the work before.
    const corrigible = work.origin === 'person' ? background.slice(-1) : []
    const names = new Set([...corrigible, ...leadUp, work].flatMap((each) => loadedNames(asOneTurn(each.turns), options)))
    const find = skillFinder(setting, { id: sessionId, cwd }, announced)
    const loaded = await Promise.all([...names].map(async (name) => ({ name, path: (await find(name))?.path })))
    const isShownApart = (step: Step): boolean =>
      isSkillLoad(step, options) &&
      !step.failed &&
      loaded.some(({ name, path }) => path !== undefined && name === nameLoadedBy(step))
    const withoutSkills = (steps: Step[]): Step[] =>
      steps.map((step) => ({ ...step, result: isShownApart(step) ? '' : step.result }))
    const content = withSteps && {
      steps: withoutSkills(turn.steps),
      leadUp: withoutSkills(asSteps(leadUp)),
      background: withoutSkills(asSteps(background)),
      project: cwd === undefined ? undefined : projectAt(cwd),
    }
    const before = this.before.get(work.turns[0]!)!
    const earlier = work.request === undefined || work.request === request ? before.earlier : [work.request]
    const texts = { earlier, request: requestOf(turn), answer: answerOf(turn) }
    const raw = { ...before, sessionId, turn: number, cwd, route, loaded, ...texts, steps: [], ...content }
    return mask('prepareTurn', raw, [...knownSecrets(options), ...secrets, ...this.recipeValues])
  }

  private add(turn: Turn, ranRecipe: boolean): Work {
    const { origin, request, answer } = turn
    const work = this.works.add(turn)
    const followsUp = request === '' || (request.length <= SHORT_REPLY_CHARS && FOLLOW_UP.test(request.trim()))
    const earlier = followsUp ? this.lastRequests : []
    this.before.set(turn, { earlier, lastAnswer: this.lastAnswer })
    this.lastAnswer = answer
    if (origin !== 'report') this.lastRequests = [...earlier, request].filter(Boolean).slice(-EARLIER_REQUESTS)
    if (ranRecipe || work.ranRecipe) this.keepPrivate(work)
    return work
  }
}

function projectAt(cwd: string): SavedTurn['project'] {
  const project = findProject(cwd)
  return { name: basename(project), instructions: readSmallText(join(project, 'AGENTS.md')) ?? '' }
}
