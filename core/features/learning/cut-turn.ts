import { REPORT } from '../../library/sessions/turn.ts'
import type { SavedStep, SavedTurn } from './saved-turns.ts'

const TURN_CHARS = 35_000
const REQUEST_CHARS = 6000
const EARLIER_CHARS = 1500
const ANSWER_CHARS = 4000
const BACKGROUND_CHARS = 6000
const FIRST_STEPS = 25
const LAST_STEPS = 55
/** How room is shared. A command says more about a procedure than its output does, and a person's words say the most. */
const WEIGHTS = { input: 2, output: 1, report: 4, remark: 1, message: 12 }
const ERROR_LINE =
  /^[\s#>*-]*(?:not ok\b|FAIL|ERROR|E {2,}|Traceback|panic:|fatal:|[✖✗×●] )|\b\w*(?:Error|Exception):|\bFAILED\b|\berror(?::|\[| TS\d)|失败|错误/gm
const CHARS_AFTER_ERROR = 700

// Steps that are not tool calls. No real tool can have these names.
/** What the person wrote to start an earlier turn. */
export const MESSAGE = 'message from the person'
/** How the agent ended an earlier turn. */
export const ANSWER = 'answer from the agent'

export type TurnText = Pick<SavedTurn, 'background' | 'leadUp' | 'earlier' | 'request' | 'steps' | 'omitted' | 'answer'>

/** Cuts a masked turn to a budget that keeps the request, the steps and the outcome. Nothing is cut while there is room. */
export function cutTurn({ background = [], leadUp = [], steps, ...whole }: TurnText): TurnText {
  const earlier = whole.earlier.map((text) => cutMiddle(text, EARLIER_CHARS))
  const [request, answer] = [cutMiddle(whole.request, REQUEST_CHARS), cutMiddle(whole.answer, ANSWER_CHARS)]
  const omitted = Math.max(0, steps.length - FIRST_STEPS - LAST_STEPS)
  const room = TURN_CHARS - [...earlier, request, answer].join('').length
  const kept = cutSteps([...leadUp, ...steps.toSpliced(FIRST_STEPS, omitted)], room)
  return {
    ...(background.length > 0 && { background: cutSteps(background, BACKGROUND_CHARS) }),
    ...(leadUp.length > 0 && { leadUp: kept.slice(0, leadUp.length) }),
    earlier,
    request,
    steps: kept.slice(leadUp.length),
    omitted: omitted ? { count: omitted, at: FIRST_STEPS } : undefined,
    answer,
  }
}

function cutSteps(steps: SavedStep[], room: number): SavedStep[] {
  const texts = steps.flatMap((step) => [
    { length: step.input.length, weight: inputWeight(step) },
    { length: step.output.length, weight: outputWeight(step) },
    { length: step.remark?.length ?? 0, weight: WEIGHTS.remark },
  ])
  let unit = room
  while (texts.reduce((sum, { length, weight }) => sum + Math.min(length, weight * unit), 0) > room) unit *= 0.9
  return steps.map((step) => ({
    ...step,
    input: cutMiddle(step.input, inputWeight(step) * unit),
    output: cutAroundErrors(step.output, outputWeight(step) * unit),
    ...(step.remark && { remark: cutMiddle(step.remark, WEIGHTS.remark * unit) }),
  }))
}

function inputWeight({ tool }: SavedStep): number {
  return tool === MESSAGE ? WEIGHTS.message : WEIGHTS.input
}

/** A report is the only record of a subagent's work. */
function outputWeight({ tool }: SavedStep): number {
  return tool === REPORT ? WEIGHTS.report : WEIGHTS.output
}

/** Keeps the start and the end of a log, and gives up to half of the room to the errors between them. */
function cutAroundErrors(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text
  const edge = Math.floor(maxChars / 4)
  const spans: [start: number, end: number][] = [[0, edge]]
  let room = Math.floor(maxChars / 2)
  for (const { index } of text.slice(0, text.length - edge).matchAll(ERROR_LINE)) {
    const keptUpTo = spans.at(-1)![1]
    if (room <= 0) break
    if (index < keptUpTo) continue
    const start = Math.max(text.lastIndexOf('\n', index) + 1, index - Math.floor(room / 4), keptUpTo)
    const end = Math.min(start + Math.min(room, CHARS_AFTER_ERROR), text.length - edge)
    spans.push([start, end])
    room -= end - start
  }
  if (spans.length === 1) return cutMiddle(text, maxChars)
  spans.push([Math.max(spans.at(-1)![1], text.length - edge - room), text.length])
  const pieces = spans.map(([start, end], index) => cutMark(start - (spans[index - 1]?.[1] ?? 0)) + text.slice(start, end))
  return pieces.join('').toWellFormed()
}

export function cutMiddle(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text
  const head = Math.ceil(maxChars * 0.6)
  const tail = Math.floor(maxChars * 0.4)
  return `${text.slice(0, head)}${cutMark(text.length - head - tail)}${text.slice(text.length - tail)}`.toWellFormed()
}

function cutMark(count: number): string {
  return count > 0 ? `\n[… ${count} characters cut …]\n` : ''
}
