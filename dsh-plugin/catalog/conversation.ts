import type { Conversation } from '../../core/features/offering/index.ts'
import type { Options } from '../../core/library/options/options.ts'
import { loadedNames } from '../../core/library/sessions/tool-calls.ts'
import { readTurns, type Turn } from '../../core/library/sessions/turn.ts'
import { isFollowUp, isSmallTalk } from '../../core/text/ranking/small-talk.ts'
import type { Session } from '../dsh-versions/dsh-types.ts'
import { eventsOf, isOurs, isPruned, lastCompaction, textOf, visibleTexts } from '../dsh-versions/index.ts'

/** The end of an answer, where the agent offers what to do next. */
const OFFER_CHARS = 300

async function turnsOf(session: Session, eventCount = Infinity): Promise<Turn[]> {
  return (await readTurns({ header: session.header, events: eventsOf(session).slice(0, eventCount) })).turns
}

/** The last request that stood by itself, and what the agent last offered to do. */
async function continuedIn(session: Session): Promise<string[]> {
  const turns = await turnsOf(session)
  const task = turns.findLast(({ origin, request }) => origin !== 'report' && !isFollowUp(request) && !isSmallTalk(request))
  const answer = turns.findLast((turn) => turn.answer !== '')?.answer ?? ''
  const offer = /[^.!?。！？\n]+[?？]$/.exec(answer.slice(-OFFER_CHARS))?.[0]
  return [task?.request, offer].filter((text) => text !== undefined)
}

/** The skills that were loaded before the last compaction, and that the model no longer sees whole. */
async function lostIn(session: Session, options: Options): Promise<string[]> {
  const compaction = lastCompaction(session)
  if (compaction < 0) return []
  const loaded = new Set((await turnsOf(session, compaction)).flatMap((turn) => loadedNames(turn, options)))
  const whole = visibleTexts(session).filter((text) => !isPruned(text))
  return [...loaded].filter((name) => !whole.some((text) => text.includes(`<skill_content name="${name}">`)))
}

/** Reads from the session itself, so that a resumed session goes on where it was. An empty prompt continues the last task. */
export async function conversationOf(session: Session, prompt: string, options: Options): Promise<Conversation> {
  return {
    catalogs: session.deriveMessages().flatMap((message) => (isOurs(message, 'catalog') ? textOf(message.content) : [])),
    lost: await lostIn(session, options),
    continued: prompt === '' || isFollowUp(prompt) ? await continuedIn(session) : [],
  }
}
