import { stripVTControlCharacters } from 'node:util'
import { toLine } from '../activity/activity.ts'
import { isRecord } from '../is-record.ts'
import type { Evidence } from '../review/candidate.ts'
import { maskJson } from '../secrets/mask-json.ts'
import { newId } from '../state/ids.ts'
import { cutTurn } from './cut-turn.ts'
import { withoutOwnPaths } from './own-paths.ts'
import type { SavedTurn } from './saved-turns.ts'
import { findToolOnlyUrls } from './urls.ts'

const MAX_TASK_CHARS = 200

/** A turn as it happened: whole and unmasked. */
export interface RawTurn extends Pick<
  SavedTurn,
  'sessionId' | 'turn' | 'cwd' | 'route' | 'earlier' | 'request' | 'answer' | 'loaded'
> {
  steps: { tool: string; arguments: unknown; result: string; failed: boolean }[]
}

/** Masks the whole turn at once, so that a secret which one step gives away is masked in all, and only then cuts it. */
export function prepareTurn({ earlier, request, steps, answer, ...facts }: RawTurn, knownSecrets: string[]): SavedTurn {
  // Lists, since keys are masked too. A colour code inside a secret, or after its label, would hide it from the rules.
  const [requests, inputs, outputs, [outcome]] = maskJson(
    [
      [request, ...earlier],
      steps.map((step) => step.arguments),
      steps.map(({ result }) => stripVTControlCharacters(result)),
      [answer],
    ] as const,
    knownSecrets,
  )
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
  return { id: newId(), at: new Date().toISOString(), ...facts, ...kept, toolOnlyUrls: findToolOnlyUrls(whole, kept) }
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
  return { at, sessionId, turn, task: toLine([...earlier, request].filter(Boolean).join(' → '), MAX_TASK_CHARS), cwd, turnId: id }
}
