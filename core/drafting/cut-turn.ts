import type { SavedStep, SavedTurn } from './saved-turns.ts'

const REQUEST_CHARS = 6000
const EARLIER_CHARS = 1500
const ANSWER_CHARS = 4000
const STEPS_CHARS = 24_000
const FIRST_STEPS = 25
const LAST_STEPS = 55
/** What was run says more about a procedure than what it printed. */
const LONGEST = { input: 3000, output: 1500 }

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
      output: cutMiddle(step.output, LONGEST.output * share),
    })),
    omitted: omitted ? { count: omitted, at: FIRST_STEPS } : undefined,
    answer: cutMiddle(answer, ANSWER_CHARS),
  }
}

function lengthAt(steps: SavedStep[], share: number): number {
  return steps.reduce(
    (sum, { input, output }) =>
      sum + Math.min(input.length, LONGEST.input * share) + Math.min(output.length, LONGEST.output * share),
    0,
  )
}

export function cutMiddle(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text
  const head = Math.ceil(maxChars * 0.6)
  const tail = Math.floor(maxChars * 0.4)
  return `${text.slice(0, head)}\n[… ${text.length - head - tail} characters cut …]\n${text.slice(text.length - tail)}`.toWellFormed()
}
