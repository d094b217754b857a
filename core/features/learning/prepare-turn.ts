import { stripVTControlCharacters } from 'node:util'
import { isRecord } from '../../base/is-record.ts'
import { taskLine } from '../../library/activity/log-activity.ts'
import type { Evidence } from '../../library/candidate.ts'
import type { Turn } from '../../library/sessions/turn.ts'
import { newId } from '../../store/ids.ts'
import { maskWithCutCopies, secretsIn } from '../../text/secrets/mask-json.ts'
import { worthRemembering } from '../../text/secrets/mask.ts'
import { cutMiddle, cutTurn } from './cut-turn.ts'
import { withoutOwnPaths } from './own-paths.ts'
import type { SavedStep, SavedTurn } from './saved-turns.ts'
import { findToolOnlyUrls } from './urls.ts'
import { findWrittenFiles } from './written-files.ts'

const INSTRUCTIONS_CHARS = 4000

interface RawStep {
  tool: string
  arguments: unknown
  result: string
  failed: boolean
  remark?: string | undefined
}

/** A turn as it happened: whole and unmasked. */
export interface RawTurn extends Pick<
  SavedTurn,
  'sessionId' | 'turn' | 'cwd' | 'route' | 'earlier' | 'request' | 'answer' | 'loaded' | 'project'
> {
  steps: RawStep[]
  background?: RawStep[]
  leadUp?: RawStep[]
  /** The agent's answer in the turn before, which may have asked for a password. It is not saved. */
  lastAnswer?: string | undefined
}

type TurnContent = Pick<RawTurn, 'lastAnswer' | 'request' | 'steps' | 'answer'>

/** Keeps the spoken order, because a bare password is recognised by the text before it. Uses arrays, as keys get masked too. */
function textsOf({ lastAnswer = '', request, steps, answer }: TurnContent): [string, string, StepTexts[], string] {
  return [lastAnswer, request, steps.map(textsOfStep), answer]
}

type StepTexts = [remark: string, input: unknown, output: string]

function textsOfStep(step: RawStep): StepTexts {
  // A colour code inside a secret, or after its label, would hide it from the rules.
  return [step.remark ?? '', step.arguments, stripVTControlCharacters(step.result)]
}

/** The secrets that a turn reveals, for masking in all the session's turns. Never store them. */
export function secretsOfTurn(turn: TurnContent & { context: string[] }): string[] {
  return secretsIn([textsOf(turn), turn.context])
}

/** The secrets that a session had revealed by the end of the turn with this number. */
export function secretsUpTo(turns: Turn[], number: number): string[] {
  const earlier = turns.filter((turn) => turn.number <= number)
  return worthRemembering(earlier.flatMap((turn, index) => secretsOfTurn({ ...turn, lastAnswer: earlier[index - 1]?.answer })))
}

/** Masks the whole turn at once, so a secret revealed in one step is masked in every step. Then cuts the turn to size. */
export function prepareTurn(raw: RawTurn, knownSecrets: string[]): SavedTurn {
  const { sessionId, turn, cwd, route, loaded, background = [], leadUp = [], project } = raw
  const before = [background.map(textsOfStep), leadUp.map(textsOfStep)] as const
  const [instructions, maskedBefore, earlier, [, request, steps, answer]] = maskWithCutCopies(
    [project?.instructions ?? '', before, raw.earlier, textsOf(raw)] as const,
    knownSecrets,
  )
  const tidy = (text: string): string => withoutOwnPaths(text, cwd).trim()
  const savedSteps = (texts: readonly StepTexts[], originals: RawStep[]): SavedStep[] =>
    texts.map(([remark, input, output], index) => {
      const { tool, failed } = originals[index]!
      return { tool, input: tidy(writeInput(input)), output: tidy(output), failed, ...(remark && { remark: tidy(remark) }) }
    })
  const whole = {
    background: savedSteps(maskedBefore[0], background),
    leadUp: savedSteps(maskedBefore[1], leadUp),
    earlier: earlier.map(tidy),
    request: tidy(request),
    steps: savedSteps(steps, raw.steps),
    answer: tidy(answer),
  }
  const kept = cutTurn(whole)
  const calls = [...leadUp, ...raw.steps]
  const written = findWrittenFiles(
    [...maskedBefore[1], ...steps].map(([, input], index) => ({ arguments: input, failed: calls[index]!.failed })),
  )
  return {
    ...{ id: newId(), at: new Date().toISOString(), sessionId, turn, cwd, route, loaded, ...kept },
    ...(project && { project: { name: project.name, instructions: cutMiddle(tidy(instructions), INSTRUCTIONS_CHARS) } }),
    ...(written.length > 0 && { written: written.map(({ path, content }) => ({ path: tidy(path), content })) }),
    toolOnlyUrls: findToolOnlyUrls(whole, kept),
  }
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
