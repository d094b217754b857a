import { setImmediate as nextTick } from 'node:timers/promises'
import { judgeOwnSteps, readUsedVersion, type UsedVersion } from '../../core/features/evidence/index.ts'
import { toLine } from '../../core/library/activity/activity.ts'
import { readOutcomes, recordOutcome, type UseOutcome } from '../../core/library/activity/use-outcomes.ts'
import { countToolCalls } from '../../core/library/sessions/tool-calls.ts'
import type { Turn } from '../../core/library/sessions/turn.ts'
import { maskSecrets } from '../../core/text/secrets/mask.ts'
import type { Session } from '../dsh-versions/dsh-types.ts'
import type { Runtime } from '../runtime/runtime.ts'

const MAX_STEP_CHARS = 120
/** A failure is new unless it is in the logs of this month or the last. */
const MONTHS_READ = 2

/** A skill as it was when a turn began to use it. The agent or the person may change it before the turn ends. */
interface UseUnderWay {
  skill: Promise<UsedVersion | undefined>
  isOnlyInjected: boolean
  /** How many steps the turn had made before. */
  stepsBefore: number
}

/** By the skill's path. */
const underWay = new WeakMap<Session, Map<string, UseUnderWay>>()
const newFailures = new WeakMap<Turn, Promise<boolean>>()

/** Notes that the session's running turn uses the skill at `path`, without delaying the request. */
export function beginUse(runtime: Runtime, session: Session, path: string, isInjected: boolean): void {
  const uses = underWay.get(session) ?? new Map<string, UseUnderWay>()
  const earlier = uses.get(path)
  underWay.set(session, uses)
  if (earlier) return void (earlier.isOnlyInjected &&= isInjected)
  uses.set(path, {
    skill: runtime.guardAsync('reading a skill’s version', () => nextTick().then(() => readUsedVersion(runtime.desk, path))),
    isOnlyInjected: isInjected,
    stepsBefore: runtime.turnsUnderWay.get(session)?.turn.steps.length ?? 0,
  })
}

/** Records the outcome of each use in a turn that has ended. */
export async function endUses(runtime: Runtime, session: Session, turn: Turn): Promise<void> {
  const recorded = recordOutcomes(runtime, session, turn)
  newFailures.set(
    turn,
    recorded.catch(() => false),
  )
  await recorded
}

/** Whether one of a skill's own steps failed in these turns, and that step of that version had not failed before. */
export async function hasNewFailure(turns: Turn[]): Promise<boolean> {
  return (await Promise.all(turns.flatMap((turn) => newFailures.get(turn) ?? []))).includes(true)
}

/** Returns whether a failure among them is new. */
async function recordOutcomes({ desk, options }: Runtime, session: Session, turn: Turn): Promise<boolean> {
  let isNewFailure = false
  const uses = [...(underWay.get(session)?.values() ?? [])]
  underWay.delete(session)
  for (const { skill, isOnlyInjected, stepsBefore } of uses) {
    const used = await skill
    if (!used) continue
    const { named, ...identity } = used
    const { wereTried, failed } = judgeOwnSteps(named, turn.steps.slice(stepsBefore))
    const failedStep = failed && toLine(maskSecrets(failed), MAX_STEP_CHARS)
    const isSame = (use: UseOutcome): boolean =>
      use.skillId === used.skillId && use.version === used.version && use.failed === failedStep
    if (failedStep && !(await readOutcomes(desk, MONTHS_READ)).some(isSame)) isNewFailure = true
    recordOutcome(desk, {
      ...identity,
      sessionId: session.id,
      turn: turn.number,
      ending: turn.ending ?? 'aborted',
      steps: countToolCalls(turn, options),
      tokens: turn.tokens,
      ...(isOnlyInjected && !wereTried && { idle: true }),
      failed: failedStep,
    })
  }
  return isNewFailure
}
