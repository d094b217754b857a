import type { Options } from '../../library/options/options.ts'
import { countToolCalls } from '../../library/sessions/tool-calls.ts'
import type { Turn } from '../../library/sessions/turn.ts'
import { isSmallTalk } from '../../text/ranking/small-talk.ts'
import { isOnlyThanks, isQuestion } from './person-words.ts'

/**
 * Whether the person answers the agent's work with more than thanks. They may do so after one exchange of words, such as a question
 * about the work or a first correction. At that distance, a question or small talk is chat.
 */
export function followsWork(turn: Turn, earlier: Turn[], options: Options): boolean {
  const reach = isQuestion(turn) || isSmallTalk(turn.request) ? 1 : 2
  return !isOnlyThanks(turn) && earlier.slice(-reach).some((each) => countToolCalls(each, options) > 0)
}
