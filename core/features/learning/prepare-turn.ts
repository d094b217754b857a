import { stripVTControlCharacters } from 'node:util'
import { isRecord } from '../../base/is-record.ts'
import { taskLine } from '../../library/activity/activity.ts'
import type { Evidence } from '../../library/candidate.ts'
import { newId } from '../../store/ids.ts'
import { maskWithCutCopies, secretsIn } from '../../text/secrets/mask-json.ts'
import { cutTurn } from './cut-turn.ts'
import { withoutOwnPaths } from './own-paths.ts'
import type { SavedTurn } from './saved-turns.ts'
import { findToolOnlyUrls } from './urls.ts'

/** A turn as it happened: whole and unmasked. */
export interface RawTurn extends Pick<
  SavedTurn,
  'sessionId' | 'turn' | 'cwd' | 'route' | 'earlier' | 'request' | 'answer' | 'loaded'
> {
  steps: { tool: string; arguments: unknown; result: string; failed: boolean }[]
  /** The agent's answer in the turn before, which may have asked for a password. It is not saved. */
  lastAnswer?: string | undefined
}

type TurnContent = Pick<RawTurn, 'lastAnswer' | 'request' | 'steps' | 'answer'>

/** Keeps the spoken order, because a bare password is recognised by the text before it. Uses arrays, as keys get masked too. */
function textsOf({ lastAnswer = '', request, steps, answer }: TurnContent): [string, string, [unknown, string][], string] {
  // A colour code inside a secret, or after its label, would hide it from the rules.
  return [lastAnswer, request, steps.map((step) => [step.arguments, stripVTControlCharacters(step.result)]), answer]
}

/** The secrets that a turn reveals, for masking in all the session's turns. Never store them. */
export function secretsOfTurn(turn: TurnContent & { context: string[] }): string[] {
  return secretsIn([textsOf(turn), turn.context])
}

/** Masks the whole turn at once, so a secret revealed in one step is masked in every step. Then cuts the turn to size. */
export function prepareTurn(raw: RawTurn, knownSecrets: string[]): SavedTurn {
  const { sessionId, turn, cwd, route, loaded } = raw
  const [earlier, [, request, steps, answer]] = maskWithCutCopies([raw.earlier, textsOf(raw)] as const, knownSecrets)
  const tidy = (text: string): string => withoutOwnPaths(text, cwd).trim()
  const whole = {
    earlier: earlier.map(tidy),
    request: tidy(request),
    steps: steps.map(([input, output], index) => {
      const { tool, failed } = raw.steps[index]!
      return { tool, input: tidy(writeInput(input)), output: tidy(output), failed }
    }),
    answer: tidy(answer),
  }
  const kept = cutTurn(whole)
  const toolOnlyUrls = findToolOnlyUrls(whole, kept)
  return { id: newId(), at: new Date().toISOString(), sessionId, turn, cwd, route, loaded, ...kept, toolOnlyUrls }
}

/** Writes one argument per line, with strings unescaped. A command copied from JSON would keep its backslashes. */
function writeInput(input: unknown): string {
  const write = (value: unknown): string => (typeof value === 'string' ? value : (JSON.stringify(value) ?? ''))
  return isRecord(input)
    ? Object.entries(input)
        .map(([name, value]) => `${name}: ${write(value)}`)
        .join('\n')
    : write(input)
}

export function evidenceOf({ id, at, sessionId, turn, cwd, earlier, request }: SavedTurn): Evidence {
  return { at, sessionId, turn, task: taskLine([...earlier, request].filter(Boolean).join(' → ')), cwd, turnId: id }
}
