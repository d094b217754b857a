import { setTimeout as sleep } from 'node:timers/promises'

/** Waits for `work`, but for no longer than `ms`, and answers whether it finished. With `ref` off, the wait keeps no process alive. */
export async function within(ms: number, work: Promise<unknown>, { ref = true } = {}): Promise<boolean> {
  const timer = new AbortController()
  const late = sleep(Math.max(0, ms), false, { signal: timer.signal, ref })
  return Promise.race([work.then(() => true), late]).finally(() => timer.abort())
}
