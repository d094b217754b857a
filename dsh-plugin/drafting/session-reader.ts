import { setImmediate as nextTick } from 'node:timers/promises'
import { prepareTurn, secretsOfTurn } from '../../core/drafting/prepare-turn.ts'
import type { SavedTurn } from '../../core/drafting/saved-turns.ts'
import { recipeValues } from '../../core/recipes/prompt.ts'
import { worthRemembering } from '../../core/secrets/mask.ts'
import { secretsIn } from '../../core/secrets/mask-json.ts'
import { findRecipeTurns, showsRecipe } from '../recipes/recipe-turns.ts'
import type { Route } from '../runtime/dsh-versions.ts'
import type { Runtime } from '../runtime/runtime.ts'
import type { Step, Turn } from '../runtime/turns.ts'
import { type Announced, isSkillLoad, loadedNames, nameLoadedBy, skillFinder } from '../usage/skill-loads.ts'
import { knownSecrets } from './model.ts'

const EARLIER_REQUESTS = 2
const SHORT_REPLY_CHARS = 200
/** How a request starts when it only makes sense after the one before. */
const FOLLOW_UP =
  /^(?:(?:y|yes|yep|ok|okay|sure|no|nope|go (?:ahead|on)|do (?:it|that)|continue|proceed|try again|retry)\b|好|是的|对[，。的]|可以|行[，。]|继续|不对|不是|再试|重试)/i

/** What is known of a turn beyond its events. */
interface Circumstances {
  cwd: string | undefined
  route: Route | undefined
  /** True where it is known to have run a recipe. Its events are searched for one as well. */
  ranRecipe: boolean
  announced?: Announced | undefined
}

/** Reads the turns of one session, oldest first, as drafting takes them. */
export class SessionReader {
  /** What a label gave away in the turns read so far. A later turn may use it without the label. */
  secrets: string[] = []
  private readonly setting: Pick<Runtime, 'desk' | 'options'>
  private readonly sessionId: string
  /** A later turn may repeat them, so they are masked like secrets. */
  private readonly recipeValues = new Set<string>()
  private lastRequests: string[] = []
  private lastAnswer = ''

  constructor(setting: Pick<Runtime, 'desk' | 'options'>, sessionId: string) {
    this.setting = setting
    this.sessionId = sessionId
  }

  /** Takes note of turns that are not drafted from. */
  async catchUp(turns: Turn[], cwd: string | undefined, ancestry = [this.sessionId]): Promise<void> {
    const recipeTurns = await findRecipeTurns(this.setting, { id: this.sessionId, cwd }, turns, ancestry)
    for (const turn of turns) {
      this.remember(turn, secretsOfTurn({ ...turn, lastAnswer: this.lastAnswer }), recipeTurns.has(turn))
      await nextTick()
    }
  }

  /** The turn, masked and cut; `undefined` where it ran a recipe, since nothing of such a turn may be stored or sent. */
  async read(turn: Turn, { cwd, route, ranRecipe, announced }: Circumstances): Promise<SavedTurn | undefined> {
    const { setting, sessionId, lastAnswer } = this
    const { options } = setting
    const find = skillFinder(setting, { id: sessionId, cwd }, announced)
    if (ranRecipe || (await showsRecipe(setting, turn, find))) {
      this.remember(turn, secretsOfTurn({ ...turn, lastAnswer }), true)
      return undefined
    }

    const names = [...new Set([...(announced?.keys() ?? []), ...loadedNames(turn, options)])]
    const loaded = await Promise.all(names.map(async (name) => ({ name, path: (await find(name))?.path })))
    const isShownApart = (step: Step): boolean =>
      isSkillLoad(step, options) &&
      !step.failed &&
      loaded.some(({ name, path }) => path !== undefined && name === nameLoadedBy(step))
    const steps = turn.steps.map((step) => ({ ...step, result: isShownApart(step) ? '' : step.result }))
    const { number, request, answer } = turn
    const earlier = this.earlierRequests(turn)
    // A secret in a loaded skill's text may stand bare in a step.
    this.secrets = worthRemembering([...this.secrets, ...secretsIn(turn.steps.filter(isShownApart))])
    const { saved, secrets } = prepareTurn(
      { sessionId, turn: number, cwd, route, earlier, lastAnswer, request, steps, answer, loaded },
      [...knownSecrets(options), ...this.secrets, ...this.recipeValues],
    )
    this.remember(turn, secrets, false)
    return saved
  }

  private remember(turn: Turn, secrets: string[], ranRecipe: boolean): void {
    const { request, ending } = turn
    if (ranRecipe) for (const value of recipeValues(request)) this.recipeValues.add(value)
    this.secrets = worthRemembering([...this.secrets, ...secrets])
    this.lastAnswer = turn.answer
    this.lastRequests =
      ending === 'completed' && !ranRecipe
        ? [...this.earlierRequests(turn), request].filter(Boolean).slice(-EARLIER_REQUESTS)
        : []
  }

  /** A turn that DSH started by itself, for a goal or a finished job, has no request of its own. */
  private earlierRequests({ request }: Turn): string[] {
    const followsUp = request === '' || (request.length <= SHORT_REPLY_CHARS && FOLLOW_UP.test(request.trim()))
    return followsUp ? this.lastRequests : []
  }
}
