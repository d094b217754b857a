// What followed each use of a skill. The lines hold no text of the conversation, except the drafter's note on a correction.
import * as z from 'zod/mini'
import { type Desk, statePath } from '../../store/desk.ts'
import { listFolder } from '../../store/files.ts'
import { Id } from '../../store/ids.ts'
import { appendToLog, growingLogReader } from '../../store/state-log.ts'

const place = { at: z.iso.datetime(), skillId: Id, sessionId: z.string(), turn: z.int() }

const EndOfTurn = z.strictObject({
  ...place,
  name: z.string(),
  /** The key of the version that was used. */
  version: z.string(),
  /** DSH's end reason, such as `completed` or `error`. */
  ending: z.string(),
  /** The turn's tool calls and tokens, whether or not the skill caused them. */
  steps: z.int(),
  tokens: z.int(),
  /** The skill was only injected, and the turn ran none of its commands, so the turn may have had nothing to do with it. */
  idle: z.optional(z.boolean()),
  /** The command or file that failed, in the skill's own words. */
  failed: z.optional(z.string()),
})
export type EndOfTurn = z.infer<typeof EndOfTurn>

/** `corrected` says what the person corrected, in the drafter's words. */
const Correction = z.strictObject({ ...place, corrected: z.string() })

export interface UseOutcome extends EndOfTurn {
  corrected?: string | undefined
}

type Place = Pick<EndOfTurn, 'skillId' | 'sessionId' | 'turn'>

export function recordOutcome(desk: Desk, outcome: Omit<EndOfTurn, 'at'>): void {
  append(desk, outcome)
}

export function recordCorrection(desk: Desk, { skillId, sessionId, turn }: Place, corrected: string): void {
  append(desk, { skillId, sessionId, turn, corrected })
}

function append(desk: Desk, line: object): void {
  const at = new Date().toISOString()
  appendToLog(desk, statePath(desk, 'uses', `${at.slice(0, 7)}.outcomes.jsonl`), { at, ...line })
}

/** One log a month, oldest first. */
export function listOutcomeLogs(desk: Desk): string[] {
  return listFolder(statePath(desk, 'uses'), /^[\d-]+\.outcomes\.jsonl$/).map((name) => statePath(desk, 'uses', name))
}

const readLines = growingLogReader(z.union([EndOfTurn, Correction]))

/** Oldest first. With `months`, only that many of the latest logs are read. */
export async function readOutcomes(desk: Desk, months = Infinity): Promise<UseOutcome[]> {
  const outcomes = new Map<string, UseOutcome>()
  for (const line of await readLines(desk, listOutcomeLogs(desk).slice(-months))) {
    const key = `${line.skillId} ${line.sessionId} ${line.turn}`
    const earlier = outcomes.get(key)
    if (!('corrected' in line)) outcomes.set(key, line)
    else if (earlier) outcomes.set(key, { ...earlier, corrected: line.corrected })
  }
  return [...outcomes.values()]
}

export function wentBadly({ failed, corrected }: UseOutcome): boolean {
  return failed !== undefined || corrected !== undefined
}
