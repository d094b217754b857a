// An episode is the work of a session that the drafter judges in one call. This decides whether short turns are worth that call.
import { ANSWER, MESSAGE } from '../../core/features/learning/index.ts'
import type { Options } from '../../core/library/options/options.ts'
import { countToolCalls, loadedNames } from '../runtime/skill-loads.ts'
import type { Step, Turn } from '../runtime/turns.ts'
import { asOneTurn, type Work } from './works.ts'

/** A message made only of these words teaches nothing. Any other word, in any language, counts as more than thanks. */
const PLEASANTRIES =
  /\b(?:thanks?|thx|ty|cheers|you|so|very|much|many|a lot|ok(?:ay)?|great|good|nice|perfect|cool|awesome|excellent|looks|lgtm|job|work(?:s|ed)?|well done|that(?:['’]?s)?|it|all|got|bye|merci|danke|gracias|obrigad[oa])\b|спасибо|ありがとう(?:ございます)?|감사합니다|谢谢你?|多谢|非常感谢|感谢|辛苦了?|好的?|很好|不错|太棒了|收到|没问题|再见|[^\p{L}\p{N}]/giu
/** Before the agent has done anything, only its wording tells a standing rule from chat. */
const ASKS_TO_REMEMBER =
  /\b(?:remember|from now on|going forward|next time|in (?:the )?future|keep in mind|as a skill|recuerda|a partir de ahora|désormais|retiens|merk dir|ab jetzt)\b|(?:^|[.!:,] )(?:always|never) |\bwe (?:always|never|only)\b|记住|记一下|记下|以后|今后|下次|从现在[起开]|[存成为]技能|覚えて|今後|запомни/i
const FAILED_COMMAND = /\[exit code: [1-9]\d*\]/
const STEPS_OF_EARLIER_WORK = 20

export function isOnlyThanks({ request }: Turn): boolean {
  return request.length < 200 && request.replace(PLEASANTRIES, '') === ''
}

/** `before` is the work just before the episode. */
export function isWorthJudging(episode: Work[], before: Work | undefined, options: Options): boolean {
  const turns = episode.map((work) => asOneTurn(work.turns))
  const calls = turns.reduce((sum, turn) => sum + countToolCalls(turn, options), 0)
  const answersWork = (turn: Turn, index: number): boolean => {
    const previous = turns[index - 1] ?? (before && asOneTurn(before.turns))
    return previous !== undefined && countToolCalls(previous, options) > 0 && !isOnlyThanks(turn)
  }
  const hasFailedSkill = (turn: Turn): boolean =>
    loadedNames(turn, options).length > 0 &&
    turn.steps.some(({ failed, result }) => failed || FAILED_COMMAND.test(result.slice(-200)))
  return (
    turns.some(({ ending }) => ending === 'completed') &&
    (calls >= options.minToolCalls ||
      turns.some((turn, index) => answersWork(turn, index) || hasFailedSkill(turn) || ASKS_TO_REMEMBER.test(turn.request)))
  )
}

/** Earlier work as a list of steps: the person's message, the last tool calls, and the agent's answer. */
export function asSteps(works: Work[]): Step[] {
  const said = (tool: string, text: string): Step => ({ tool, arguments: text, result: '', failed: false, inCode: false })
  return works.flatMap((work) => {
    const turn = asOneTurn(work.turns)
    return [said(MESSAGE, requestOf(turn)), ...turn.steps.slice(-STEPS_OF_EARLIER_WORK), said(ANSWER, answerOf(turn))]
  })
}

export function requestOf({ request, attachments = [] }: Turn): string {
  return [request, ...attachments.map((name) => `[Attached: ${name}]`)].join('\n')
}

export function answerOf({ answer, ending }: Turn): string {
  return ending === 'completed' ? answer : `${answer}\n[The turn ended early: ${ending ?? 'cancelled'}.]`
}
