import { Refusal } from '../../core/base/refusal.ts'
import { type Invocation, UsageError } from './command.ts'

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

/** Runs work that may start git. Git has no terminal, so Ctrl+C reaches it only through `signal`. */
export async function whileFetching<T>(
  { values: { timeout } }: Invocation,
  work: (options: { signal: AbortSignal; timeoutSeconds: number | undefined }) => Promise<T>,
): Promise<T> {
  const timeoutSeconds = timeout === undefined ? undefined : Number(timeout)
  if (timeoutSeconds !== undefined && !(timeoutSeconds > 0)) throw new UsageError('--timeout takes a number of seconds.')
  const controller = new AbortController()
  const stop = (): void => controller.abort()
  for (const name of SIGNALS) process.once(name, stop)
  try {
    return await work({ signal: controller.signal, timeoutSeconds })
  } catch (error) {
    throw controller.signal.aborted ? new Refusal('busy', 'Stopped. Any candidates that were already filed are waiting.') : error
  } finally {
    for (const name of SIGNALS) process.off(name, stop)
  }
}

export function waitingLines(count: number, promise: string): string[] {
  return count === 0 ? [] : [`${count === 1 ? '1 candidate is' : `${count} candidates are`} waiting for review. ${promise}`]
}
