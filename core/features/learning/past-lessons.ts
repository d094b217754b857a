// Learn from Past Sessions: finds what is worth drafting from, on this machine, and asks DSH for it only after a yes.
import { listRequests, type Request } from '../../library/activity/requests.ts'
import { basename } from 'node:path'
import { groupBy } from '../../base/group-by.ts'
import { t } from '../../base/messages.ts'
import { readActivity } from '../../library/activity/activity.ts'
import { judgedInEpisodes } from '../../library/activity/judged-turns.ts'
import { taskLine } from '../../library/activity/log-activity.ts'
import type { Outcome } from '../../library/activity/outcomes.ts'
import { listPending } from '../../library/candidate.ts'
import { readOptions } from '../../library/options/saved-options.ts'
import { openLogFile } from '../../library/sessions/recorded.ts'
import { readTurns } from '../../library/sessions/turn.ts'
import type { Desk } from '../../store/desk.ts'
import { evenWeights, groupSimilar } from '../../text/grouping.ts'
import { maskSecrets } from '../../text/secrets/mask.ts'
import { leaveOnce } from './ask.ts'
import { secretsUpTo } from './prepare-turn.ts'
import { findSettled } from './recent-candidates.ts'
import { readLearned } from './past-learned.ts'
import { type Moment, type Reading, type ReadingOptions, readMoments } from './past-moments.ts'

const MOST_LESSONS = 10
const SAME_TASK = 0.4
/** People word one task in many ways, while its commands stay the same. */
const SHARE_OF_COMMANDS = 0.6
/** A lesson's episode covers this many turns on each side, so another lesson that near would repeat it. */
export const EPISODE_REACH = 2
const PROMPT_TOKENS = 2500
const REPLY_TOKENS = 800
const MOST_EPISODE_CHARS = 35_000
const MOST_REMEMBERED = 50
const JUDGED: Outcome[] = ['model-skipped', 'nothing-new', 'rejected-before']

/** Something that the recorded sessions could teach, with the latest turn that shows it. */
export interface Lesson {
  kind: Moment['kind']
  /** The request, masked and cut to a line. */
  request: string
  project: string | undefined
  /** In how many sessions it came up. */
  sessions: number
  sessionId: string
  turn: number
  /** The ids of the person's messages in all of its turns. */
  messageIds: string[]
  /** An estimate for its model call. */
  tokens: number
}

export interface PastLessons extends Omit<Reading, 'moments'> {
  /** The best first. */
  lessons: Lesson[]
  /** How many more were found. A later run offers them. */
  more: number
  tokens: number
}

/** Calls no model and stores nothing. */
export async function findPastLessons(desk: Desk, reading: ReadingOptions = {}): Promise<PastLessons> {
  const { values: options } = readOptions(desk)
  const { moments, ...read } = await readMoments(desk, options, reading)
  const isDone = await findDone(desk)
  const groups = groupMoments(moments).filter((group) => worthOf(group) > 0 && !isDone(group))
  const chosen: Moment[][] = []
  for (const group of groups.sort((a, b) => worthOf(b) - worthOf(a) || b[0]!.at - a[0]!.at))
    if (!chosen.some(([other]) => isNear(other!, group[0]!))) chosen.push(group)
  const lessons: Lesson[] = []
  for (const group of chosen.slice(0, MOST_LESSONS)) lessons.push(await lessonOf(group))
  return { ...read, lessons, more: chosen.length - lessons.length, tokens: lessons.reduce((sum, { tokens }) => sum + tokens, 0) }
}

/** Leaves one request for DSH for each lesson. */
export async function requestLessons(desk: Desk, lessons: Lesson[]): Promise<Request[]> {
  const requests: Request[] = []
  for (const { sessionId, turn, sessions, messageIds } of lessons)
    requests.push(await leaveOnce(desk, { type: 'draft', sessionId, turn, past: { sessions, messageIds } }))
  return requests
}

/** Each group has its latest moment first. One project's way of doing a task says nothing about another's. */
function groupMoments(moments: Moment[]): Moment[][] {
  const weightsOf = ({ kind, requestTerms, commandTerms }: Moment): Map<number, number> => {
    const share = kind === 'correction' || commandTerms.length === 0 ? 0 : SHARE_OF_COMMANDS
    // Negative ids keep a command's terms apart from the same words in a request.
    const ofCommands =
      share > 0
        ? evenWeights(
            commandTerms.map((id) => -id - 1),
            share,
          )
        : []
    return new Map([...evenWeights(requestTerms, 1 - share), ...ofCommands])
  }
  const places = groupBy(moments.toReversed(), ({ project, kind }) => `${kind === 'correction'} ${project}`)
  return [...places.values()].flatMap((ofPlace) => groupSimilar(ofPlace, weightsOf, SAME_TASK))
}

/** A correction counts at once, and a task only if it came again. A follow-up that came once only fills a free place. */
function worthOf(group: Moment[]): number {
  const again = Math.log2(countSessions(group))
  const { kind } = group[0]!
  return kind === 'correction' ? 2.5 + 2 * again : again > 0 ? 1 + again : kind === 'follow-up' ? 0.5 : 0
}

function countSessions(group: Moment[]): number {
  return new Set(group.map(({ log }) => log.sessionId)).size
}

function isNear(a: Moment, b: Moment): boolean {
  return a.log === b.log && Math.abs(a.turn - b.turn) <= EPISODE_REACH
}

/** Tells whether a group was put to the model before, by an earlier run or by the drafting that follows each turn. */
async function findDone(desk: Desk): Promise<(group: Moment[]) => boolean> {
  const keyOf = (sessionId: string | undefined, turn: number | undefined): string => `${sessionId} ${turn}`
  const waiting = listRequests(desk).flatMap(({ ask }) => (ask.type === 'draft' ? ask : []))
  const learned = [...readLearned(desk), ...waiting.flatMap(({ past, ...place }) => (past ? { ...place, ...past } : []))]
  const messageIds = new Set(learned.flatMap((each) => each.messageIds))
  const activity = readActivity(desk)
  const covered = new Set([
    ...[...listPending(desk), ...(await findSettled(desk))].flatMap(({ evidence }) =>
      evidence.map(({ sessionId, turn }) => keyOf(sessionId, turn)),
    ),
    ...activity.flatMap(({ outcome, sessionId, turn }) => (outcome === 'recipe-turn' ? keyOf(sessionId, turn) : [])),
  ])
  const judged = new Set([
    ...activity.flatMap(({ outcome, sessionId, turn }) => (JUDGED.includes(outcome) ? keyOf(sessionId, turn) : [])),
    ...judgedInEpisodes(activity).map(({ sessionId, turn }) => keyOf(sessionId, turn)),
    ...learned.flatMap(({ sessionId, turn = 0 }) =>
      Array.from({ length: 2 * EPISODE_REACH + 1 }, (_, step) => keyOf(sessionId, turn - EPISODE_REACH + step)),
    ),
  ])
  // That a task came again is news to a model that skipped one turn of it, so a skip settles only a single moment.
  return (group) =>
    group.some(({ messageId, log, turn }) => messageIds.has(messageId) || covered.has(keyOf(log.sessionId, turn))) ||
    (group.length === 1 && judged.has(keyOf(group[0]!.log.sessionId, group[0]!.turn)))
}

/** Reads the session again, because a request can be masked only with the secrets of its whole session. */
async function lessonOf(group: Moment[]): Promise<Lesson> {
  const { log, turn, kind, project, characters } = group[0]!
  const { turns } = await readTurns(openLogFile(log))
  const sessions = countSessions(group)
  return {
    kind: kind === 'follow-up' && sessions > 1 ? 'task' : kind,
    request: taskLine(maskSecrets(turns.find(({ number }) => number === turn)?.request ?? '', secretsUpTo(turns, turn))),
    project,
    sessions,
    sessionId: log.sessionId,
    turn,
    messageIds: group.slice(0, MOST_REMEMBERED).map(({ messageId }) => messageId),
    tokens: PROMPT_TOKENS + REPLY_TOKENS + Math.round(Math.min(2 * characters, MOST_EPISODE_CHARS) / 3),
  }
}

export function describeLesson({ kind, sessions, project }: Lesson): string {
  const what = { task: t('task'), correction: t('correction'), 'follow-up': t('follow-up') }[kind]
  return [what, sessions > 1 && t('in {0} sessions', sessions), project && basename(project)].filter(Boolean).join(' · ')
}

export function describeCost(lessons: Lesson[]): string {
  const tokens = Math.round(lessons.reduce((sum, lesson) => sum + lesson.tokens, 0) / 1000) * 1000
  return t('Model calls: {0}, with about {1} tokens in all.', lessons.length, tokens.toLocaleString('en'))
}
