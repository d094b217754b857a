import * as z from 'zod/mini'
import { type Desk, statePath } from '../../store/desk.ts'
import { appendToLog, readLog } from '../../store/state-log.ts'

/** The past turns that were put to the model, so that a later run does not offer them again. It holds no text of them. */
const Learned = z.strictObject({ sessionId: z.string(), turn: z.optional(z.int()), messageIds: z.array(z.string()) })
type Learned = z.infer<typeof Learned>

export function readLearned(desk: Desk): Learned[] {
  return readLog(desk, learnedPath(desk), Learned)
}

export function noteLearned(desk: Desk, learned: Learned): void {
  appendToLog(desk, learnedPath(desk), learned)
}

function learnedPath(desk: Desk): string {
  return statePath(desk, 'drafting', 'learned.jsonl')
}
