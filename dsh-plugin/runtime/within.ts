import { setTimeout as sleep } from 'node:timers/promises'

/** Waits at most `ms` for `work`, and returns whether it finished. With `ref: false`, the timer does not keep Node running. */
export async function within(ms: number, work: Promise<unknown>, { ref = true } = {}): Promise<boolean> {
  const timer = new AbortController()
  const late = sleep(Math.max(0, ms), false, { signal: timer.signal, ref })
  return Promise.race([work.then(() => true), late]).finally(() => timer.abort())
}
