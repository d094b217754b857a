import type { SavedStep, SavedTurn } from './saved-turns.ts'

const REQUEST_CHARS = 6000
const EARLIER_CHARS = 1500
const ANSWER_CHARS = 4000
const STEPS_CHARS = 24_000
const FIRST_STEPS = 25
const LAST_STEPS = 55
/** Inputs get more room than outputs, because a command says more about a procedure than its output does. */
const LONGEST = { input: 3000, output: 1500, report: 6000 }

/** The tool name of a step that holds a subagent's or background job's report. No real tool can have this name. */
export const REPORT = 'report received'

export type TurnText = Pick<SavedTurn, 'earlier' | 'request' | 'steps' | 'omitted' | 'answer'>

/** Cuts a masked turn to a budget that keeps the request, the steps and the outcome. Long texts lose their middle. */
export function cutTurn({ earlier, request, steps, answer }: TurnText): TurnText {
  const omitted = Math.max(0, steps.length - FIRST_STEPS - LAST_STEPS)
  const kept = steps.toSpliced(FIRST_STEPS, omitted)
  let share = 1
  while (lengthAt(kept, share) > STEPS_CHARS) share *= 0.9
  return {
    earlier: earlier.map((text) => cutMiddle(text, EARLIER_CHARS)),
    request: cutMiddle(request, REQUEST_CHARS),
    steps: kept.map((step) => ({
      ...step,
      input: cutMiddle(step.input, LONGEST.input * share),
      output: cutMiddle(step.output, longestOutput(step) * share),
    })),
    omitted: omitted ? { count: omitted, at: FIRST_STEPS } : undefined,
    answer: cutMiddle(answer, ANSWER_CHARS),
  }
}

/** A report gets more room, because it is the only record of a subagent's work. */
function longestOutput({ tool }: SavedStep): number {
  return tool === REPORT ? LONGEST.report : LONGEST.output
}

function lengthAt(steps: SavedStep[], share: number): number {
  return steps.reduce(
    (sum, step) =>
      sum + Math.min(step.input.length, LONGEST.input * share) + Math.min(step.output.length, longestOutput(step) * share),
    0,
  )
}

export function cutMiddle(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text
  const head = Math.ceil(maxChars * 0.6)
  const tail = Math.floor(maxChars * 0.4)
  return `${text.slice(0, head)}\n[… ${text.length - head - tail} characters cut …]\n${text.slice(text.length - tail)}`.toWellFormed()
}
