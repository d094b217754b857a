// Reads the recorded sessions, and keeps of each turn only what is needed to group it.
import { setImmediate as nextTick } from 'node:timers/promises'
import { statSync } from 'node:fs'
import { hashOf } from '../../base/hash.ts'
import { DAY_MS } from '../../base/limits.ts'
import { t } from '../../base/messages.ts'
import { messageOf } from '../../base/refusal.ts'
import type { Options } from '../../library/options/options.ts'
import { listLogFiles, type LogFile, openLogFile } from '../../library/sessions/recorded.ts'
import { commandOf, countToolCalls, loadedNames } from '../../library/sessions/tool-calls.ts'
import { readTurns, type Turn } from '../../library/sessions/turn.ts'
import { findProject } from '../../library/skills/roots.ts'
import { PURGED_TITLE, readSessionInfo } from '../../library/skills/session-info.ts'
import type { Desk } from '../../store/desk.ts'
import { termIds } from '../../text/ranking/terms.ts'
import { hasRecipeInputs } from '../../text/recipes/prompt.ts'
import { followsWork } from './follows-work.ts'
import { asksToRemember, isOnlyThanks, isQuestion, soundsLikeCorrection } from './person-words.ts'

const REQUEST_CHARS = 600
const MOST_COMMANDS = 20
/** A longer message is a new task, even if it follows other work. */
const FOLLOW_UP_CHARS = 500
const ONLY_LOOKS = /^(?:ls|cat|cd|pwd|echo|grep|rg|find|head|tail|wc|sed|git (?:status|diff|log|show))\b/

/** A turn that may hold a lesson. */
export interface Moment {
  log: LogFile
  turn: number
  /** The id of the person's message, which every fork of the session shares. */
  messageId: string
  /** When the session was last active. */
  at: number
  project: string | undefined
  /** A `follow-up` answered the agent's work, in words that do not show whether it is a correction. */
  kind: 'task' | 'correction' | 'follow-up'
  /** The terms of the request, and of the commands that ran. */
  requestTerms: number[]
  commandTerms: number[]
  /** About how much of the turn the drafter would be shown. */
  characters: number
}

export interface Reading {
  moments: Moment[]
  sessions: number
  damaged: { path: string; reason: string }[]
}

export interface ReadingOptions {
  /** Only sessions that were active in this many days. */
  days?: number | undefined
  signal?: AbortSignal | undefined
  onProgress?: ((done: number, total: number) => void) | undefined
}

export async function readMoments(
  desk: Desk,
  options: Options,
  { days = Infinity, signal, onProgress }: ReadingOptions,
): Promise<Reading> {
  const since = Date.now() - days * DAY_MS
  const logs = [...listLogFiles(desk)]
    .map((log) => ({ log, at: statSync(log.path, { throwIfNoEntry: false })?.mtimeMs ?? -Infinity }))
    .filter(({ log, at }) => at > since && readSessionInfo(desk, log.sessionId)?.title !== PURGED_TITLE)
    .sort((a, b) => a.at - b.at)
  const reading: Reading = { moments: [], sessions: 0, damaged: [] }
  for (const [index, { log, at }] of logs.entries()) {
    await nextTick()
    signal?.throwIfAborted()
    onProgress?.(index, logs.length)
    try {
      const opened = openLogFile(log)
      if (opened.header.origin === 'subagent') continue
      reading.moments.push(...momentsIn((await readTurns(opened)).turns, options, { log, at }))
      reading.sessions++
    } catch (error) {
      reading.damaged.push({
        path: log.path,
        reason: error instanceof SyntaxError ? t('It holds a line that is not JSON.') : messageOf(error),
      })
    }
  }
  // A fork repeats its parent's turns, which must not count as a task that came again.
  return { ...reading, moments: [...new Map(reading.moments.map((moment) => [moment.messageId, moment])).values()] }
}

function momentsIn(turns: Turn[], options: Options, { log, at }: Pick<Moment, 'log' | 'at'>): Moment[] {
  return turns.flatMap((turn, index) => {
    const kind = kindOf(turn, turns.slice(Math.max(0, index - 2), index), options)
    if (kind === undefined) return []
    const commands = turn.steps.flatMap((step) => commandOf(step) ?? []).filter((command) => !ONLY_LOOKS.test(command))
    return {
      log,
      at,
      kind,
      turn: turn.number,
      messageId: hashOf(turn.id ?? `${log.sessionId} ${turn.number}`).slice(0, 16),
      project: turn.cwd && findProject(turn.cwd),
      requestTerms: termIds(turn.request.slice(0, REQUEST_CHARS).replace(/\d+/g, ' ')),
      commandTerms: termIds(
        commands
          .slice(0, MOST_COMMANDS)
          .map((command) => command.slice(0, 120).replace(/\d+/g, ' '))
          .join('\n'),
      ),
      characters: turn.steps.reduce((sum, { result }) => sum + result.length + 200, turn.request.length + turn.answer.length),
    }
  })
}

function kindOf(turn: Turn, earlier: Turn[], options: Options): Moment['kind'] | undefined {
  if (turn.origin !== 'person' || turn.ending !== 'completed' || isOnlyThanks(turn) || hasRecipeInputs(turn.request))
    return undefined
  const isShort = turn.request.length <= FOLLOW_UP_CHARS
  const answersWork = isShort && followsWork(turn, earlier, options)
  if ((isShort && asksToRemember(turn)) || (answersWork && (soundsLikeCorrection(turn) || earlier.at(-1)!.ending === 'aborted')))
    return 'correction'
  if (answersWork && !isQuestion(turn) && termIds(turn.request).length > 1) return 'follow-up'
  // A task for which a skill was loaded has its skill already.
  return countToolCalls(turn, options) >= options.minToolCalls && loadedNames(turn, options).length === 0 ? 'task' : undefined
}
