import type { RawTurn } from '../../core/drafting/prepare-turn.ts'
import { rootsOfSession } from '../../core/drafting/surroundings.ts'
import { SKILL_NAME_PATTERN } from '../../core/format/skill-name.ts'
import { isRecord } from '../../core/format/yaml-block.ts'
import { rootOfSkill } from '../../core/library/locate.ts'
import { findSkill, scanLibrary } from '../../core/library/scan.ts'
import { type Skill, skillAt } from '../../core/library/skill.ts'
import type { Options } from '../../core/options/options.ts'
import { isRecipe } from '../../core/recipes/inputs.ts'
import { hasRecipeInputs, recipeValues } from '../../core/recipes/prompt.ts'
import type { Route, SessionHeader } from '../runtime/dsh-versions.ts'
import type { Runtime } from '../runtime/runtime.ts'
import type { Step, Turn } from '../runtime/turns.ts'

const EARLIER_REQUESTS = 2
const SHORT_REPLY_CHARS = 200
/** How a request starts when it only makes sense after the one before. */
const FOLLOW_UP = /^(?:(?:y|yes|yep|ok|okay|sure|no|nope|go (?:ahead|on)|do (?:it|that)|continue|proceed|try again|retry)\b|好|是的|对[，。的]|可以|行[，。]|继续|不对|不是|再试|重试)/i
const NAMED_FIRST = new RegExp(`^\\s*/(${SKILL_NAME_PATTERN})(?=\\s|$)`)

/** What a session's earlier turns mean for its next. */
export interface SessionPast {
  /** Values typed into recipes. A later turn may repeat them. */
  recipeValues: string[]
  lastRequests: string[]
}

export const NO_PAST: SessionPast = { recipeValues: [], lastRequests: [] }

export interface EndedTurn {
  header: SessionHeader
  route: Route | undefined
  turn: Turn
  past: SessionPast
  /** The paths of the skills that it loaded, by name, where the plugin saw them load. */
  announced: ReadonlyMap<string, string | undefined>
}

export function pastAfter(past: SessionPast, turn: Turn, options: Options): SessionPast {
  // Any skill may be a recipe, and its values may have been typed by hand.
  const mayBeShown = turn.ending === 'completed' && !hasRecipeInputs(turn.request) && !NAMED_FIRST.test(turn.request) && !loadedNames(turn, options).length
  return {
    recipeValues: [...past.recipeValues, ...recipeValues(turn.request)],
    lastRequests: mayBeShown ? [...earlierRequests(past, turn), turn.request].slice(-EARLIER_REQUESTS) : [],
  }
}

/** Loading or searching for a skill is not work, and `run_code` counts as the calls inside it. */
export function countToolCalls({ steps }: Turn, options: Options): number {
  return steps.filter((step, index) =>
    !isSkillLoad(step, options) && step.tool !== options.searchToolName && (step.inCode || !steps[index + 1]?.inCode)).length
}

/** The turn as drafting takes it, or `undefined` where it ran a recipe: nothing of such a turn may be stored or sent. */
export async function toRawTurn(runtime: Runtime, { header, route, turn, past, announced }: EndedTurn): Promise<RawTurn | undefined> {
  const { desk, options } = runtime
  if (hasRecipeInputs(turn.request)) return undefined
  const find = async (name: string): Promise<Skill | undefined> => {
    const path = announced.get(name)
    if (path !== undefined) return skillAt(path, rootOfSkill(desk, path))
    return findSkill(await scanLibrary(rootsOfSession(desk, options, header.id, header.cwd)), name)
  }
  const names = [...new Set([...announced.keys(), ...loadedNames(turn, options)])]
  const skills = await Promise.all(names.map(find))
  // The person typed the values even where DSH never got to load the skill.
  const typed = NAMED_FIRST.exec(turn.request)?.[1]
  if ([...skills, typed === undefined ? undefined : await find(typed)].some((skill) => isRecipe(skill?.fields?.metadata))) return undefined

  const isShownApart = (step: Step): boolean => isSkillLoad(step, options) && !step.failed && skills[names.indexOf(nameLoadedBy(step))] !== undefined
  return {
    sessionId: header.id,
    turn: turn.number,
    cwd: header.cwd,
    route,
    earlier: earlierRequests(past, turn),
    request: turn.request,
    steps: turn.steps.map((step) => ({ tool: step.tool, arguments: step.arguments, result: isShownApart(step) ? '' : step.result, failed: step.failed })),
    answer: turn.answer,
    loaded: names.map((name, index) => ({ name, path: skills[index]?.path })),
  }
}

function earlierRequests({ lastRequests }: SessionPast, { request }: Turn): string[] {
  return request.length <= SHORT_REPLY_CHARS && FOLLOW_UP.test(request.trim()) ? lastRequests : []
}

function isSkillLoad({ tool }: Step, { loadToolName }: Options): boolean {
  return tool === 'skill' || tool === loadToolName
}

function loadedNames({ invoked, steps }: Turn, options: Options): string[] {
  return [...invoked, ...steps.filter((step) => isSkillLoad(step, options) && !step.failed).map(nameLoadedBy)].filter(Boolean)
}

/** The call may give only a part of the name; its result gives the whole. */
function nameLoadedBy({ arguments: input, result }: Step): string {
  return /^\s*<skill_content name="([^"]+)"/.exec(result)?.[1] ?? (isRecord(input) && typeof input.name === 'string' ? input.name : '')
}
