import { stripVTControlCharacters } from 'node:util'
import { taskLine } from '../activity/activity.ts'
import { isRecord } from '../is-record.ts'
import type { Evidence } from '../review/candidate.ts'
import { worthRemembering } from '../secrets/mask.ts'
import { maskJson, secretsIn } from '../secrets/mask-json.ts'
import { newId } from '../state/ids.ts'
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
}

interface PreparedTurn {
  saved: SavedTurn
  /** What it gave away, to be masked in the session's later turns. Never store them. */
  secrets: string[]
}

/** Masks the whole turn at once, so that a secret which one step gives away is masked in all, and only then cuts it. */
export function prepareTurn({ earlier, request, steps, answer, ...facts }: RawTurn, knownSecrets: string[]): PreparedTurn {
  // Lists, since keys are masked too. A colour code inside a secret, or after its label, would hide it from the rules.
  const texts = [
    [request, ...earlier],
    steps.map((step) => step.arguments),
    steps.map(({ result }) => stripVTControlCharacters(result)),
    [answer],
  ] as const
  const secrets = worthRemembering(secretsIn(texts))
  const [requests, inputs, outputs, [outcome]] = maskJson(texts, [...knownSecrets, ...secrets])
  const tidy = (text = ''): string => withoutOwnPaths(text, facts.cwd).trim()
  const whole = {
    earlier: requests.slice(1).map((text) => tidy(text)),
    request: tidy(requests[0]),
    steps: steps.map(({ tool, failed }, index) => ({
      tool,
      input: tidy(writeInput(inputs[index])),
      output: tidy(outputs[index]),
      failed,
    })),
    answer: tidy(outcome),
  }
  const kept = cutTurn(whole)
  const toolOnlyUrls = findToolOnlyUrls(whole, kept)
  return { saved: { id: newId(), at: new Date().toISOString(), ...facts, ...kept, toolOnlyUrls }, secrets }
}

/** One argument a line, with texts unescaped: a command copied from JSON would keep its backslashes. */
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
