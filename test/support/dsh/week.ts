import { readActivity } from '../../../core/library/activity/activity.ts'
import { listRequests } from '../../../core/library/activity/requests.ts'
import { deskOf } from '../desk.ts'
import type { TestHome } from '../home.ts'
import { waitFor } from '../wait.ts'
import type { ModelRequest } from './model-request.ts'
import { type Answer, ScriptedModel } from './model.ts'
import { WebDsh, type WebSession } from './web.ts'

export interface WeekTurn {
  id: string
  /** Turns with the same name here share a DSH session. */
  session: string
  /** The project's folder. */
  cwd: string
  prompt: string
  steps: Answer[]
  /** What the person did before this turn, such as accepting a candidate. */
  before?(home: TestHome): unknown
}

/** Plays conversations in a real DSH Web. Returns each drafting call, with the id of the turn that it followed. */
export async function playWeek(home: TestHome, turns: WeekTurn[], draft: (turnId: string, request: ModelRequest) => string | Promise<string>, waitMs?: number) {
  const desk = deskOf(home)
  const model = await ScriptedModel.start()
  const calls: { turnId: string; text: string }[] = []
  const config = { quietMs: 2500, timeoutMs: 3_000_000, maxProposalsPerDay: 100 }
  const dsh = await WebDsh.start({ home, model, config })
  const sessions = new Map<string, WebSession>()
  try {
    for (const [index, { id, session: name, cwd, prompt, steps, before }] of turns.entries()) {
      await before?.(home)
      model.oneOff = (request) => {
        calls.push({ turnId: id, text: request.text })
        return draft(id, request)
      }
      if (!sessions.has(name)) sessions.set(name, await dsh.createSession({ cwd }))
      await sessions.get(name)!.prompt(prompt, steps)
      const { id: sessionId } = sessions.get(name)!
      const turn = turns.slice(0, index + 1).filter(({ session }) => session === name).length
      const concerns = (place: object) => 'turn' in place && 'sessionId' in place && place.sessionId === sessionId && place.turn === turn
      const isTakenIn = () => listRequests(desk).some(({ ask }) => concerns(ask)) || readActivity(desk).some((line) => line.task && concerns(line))
      await waitFor('the turn to be taken in', isTakenIn, waitMs)
      // Within a session the person answers at once, so short turns are still waiting for a pause.
      const goesOn = turns[index + 1]?.session === name
      await waitFor('drafting', () => listRequests(desk).every(({ notBefore, tries }) => goesOn && notBefore && !tries), waitMs)
    }
  } finally {
    await dsh.stop()
    model.stop()
  }
  return calls
}
