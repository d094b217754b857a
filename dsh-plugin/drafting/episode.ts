// An episode is the work of a session that the drafter judges in one call. This decides whether short turns are worth that call.
import { ANSWER, asksToRemember, followsWork, MESSAGE } from '../../core/features/learning/index.ts'
import type { Options } from '../../core/library/options/options.ts'
import { countToolCalls, exitCodeOf, loadedNames } from '../../core/library/sessions/tool-calls.ts'
import type { Step, Turn } from '../../core/library/sessions/turn.ts'
import { asOneTurn, type Work } from './works.ts'

const STEPS_OF_EARLIER_WORK = 20

/** `before` is the work just before the episode. */
export function isWorthJudging(episode: Work[], before: Work[], options: Options): boolean {
  const all = [...before, ...episode].map((work) => asOneTurn(work.turns))
  const turns = all.slice(before.length)
  const calls = turns.reduce((sum, turn) => sum + countToolCalls(turn, options), 0)
  const answersWork = (turn: Turn, index: number): boolean => followsWork(turn, all.slice(0, before.length + index), options)
  const hasFailedSkill = (turn: Turn): boolean =>
    loadedNames(turn, options).length > 0 && turn.steps.some((step) => step.failed || exitCodeOf(step) > 0)
  return (
    turns.some(({ ending }) => ending === 'completed') &&
    (calls >= options.minToolCalls ||
      episode.some(({ hasNewFailure }) => hasNewFailure) ||
      turns.some((turn, index) => answersWork(turn, index) || hasFailedSkill(turn) || asksToRemember(turn)))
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
