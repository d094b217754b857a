import {
  findSessionId,
  looksLikeSessionId,
  requestCasesForCandidate,
  requestDraft,
  requestImprovement,
  requestRevision,
} from '../../core/features/learning/index.ts'
import { readActivity } from '../../core/library/activity/activity.ts'
import { readPlugins } from '../../core/library/activity/plugin-status.ts'
import type { Request } from '../../core/library/activity/requests.ts'
import type { Desk } from '../../core/store/desk.ts'
import { columns, localTime } from '../../core/text/columns.ts'
import { candidateFrom, skillPathFrom, subjectFrom } from './arguments.ts'
import { type Invocation, type Output, UsageError } from './command.ts'

const SESSIONS_SHOWN = 8

export async function draft({ desk, args, sessionId: current }: Invocation): Promise<Output> {
  // In a chat the session is known, so every word belongs to the hint.
  const isNamed = args[0] !== undefined && (current === undefined || looksLikeSessionId(args[0]))
  const sessionId = isNamed ? findSessionId(desk, args[0]!) : current
  const hint = args.slice(isNamed ? 1 : 0).join(' ')
  if (sessionId === undefined)
    throw new UsageError(['Name a DSH session.', recentSessions(desk)].filter(Boolean).join(' The latest are:\n'))
  return describeRequest(desk, `a draft from ${sessionId}`, await requestDraft(desk, sessionId, undefined, hint))
}

export async function revise(invocation: Invocation): Promise<Output> {
  const { desk, args } = invocation
  const { id, name } = candidateFrom(invocation)
  return describeRequest(desk, `a revision of ${name}`, await requestRevision(desk, id, args.slice(1).join(' ')))
}

function describeRequest(desk: Desk, what: string, { id, ask }: Request): Output {
  const waitingForDsh = readPlugins(desk).length === 0
  const state = waitingForDsh ? 'It is waiting for DSH, which drafts it when it next runs.' : 'DSH is running and takes it next.'
  const text = `Asked for ${what}. ${state} "list" will show the candidate, or "skill-desk activity" why there is none.`
  return { text, data: { id, ...ask, waitingForDsh } }
}

function recentSessions(desk: Desk): string {
  const latest = new Map<string, string[]>()
  for (const { at, sessionId, task } of readActivity(desk).toReversed()) {
    if (sessionId !== undefined && task && !latest.has(sessionId)) latest.set(sessionId, [sessionId, localTime(at), task])
  }
  return columns([...latest.values()].slice(0, SESSIONS_SHOWN))
}

export async function repair(invocation: Invocation): Promise<Output> {
  const { desk, args } = invocation
  return describeRequest(desk, `a repair of ${args[0]}`, await requestImprovement(desk, 'repair', skillPathFrom(invocation)))
}

export async function writeCases(invocation: Invocation): Promise<Output> {
  const { desk, args } = invocation
  const { path, candidateId } = subjectFrom(invocation)
  const request = await (path === undefined
    ? requestCasesForCandidate(desk, candidateId)
    : requestImprovement(desk, 'cases', path))
  return describeRequest(desk, `cases for ${args[0]}`, request)
}
