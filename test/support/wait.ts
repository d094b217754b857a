import { setTimeout as sleep } from 'node:timers/promises'

const WAIT_MS = Number(process.env.TEST_WAIT_MS ?? 90_000)

type Nothing = false | null | undefined

/** Resolves with the first truthy result of `probe`. A probe that throws is tried again, so it may assert. */
export async function waitFor<T>(what: string, probe: () => T | Nothing | Promise<T | Nothing>, timeoutMs = WAIT_MS): Promise<T> {
  const deadline = Date.now() + timeoutMs
  for (;;) {
    let cause: unknown
    try {
      const result = await probe()
      if (result) return result
    } catch (error) {
      cause = error
    }
    if (Date.now() > deadline) throw new Error(`Waited ${timeoutMs} ms for ${what}`, { cause })
    await sleep(50)
  }
}
