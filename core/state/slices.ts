import { setImmediate as nextTurn } from 'node:timers/promises'

const SLICE_MS = 10

/** Collects `items`, giving the event loop a turn every few milliseconds so that the host stays responsive. */
export async function collectInSlices<T>(items: Iterable<T>, signal?: AbortSignal): Promise<T[]> {
  const collected: T[] = []
  let sliceEnd = performance.now() + SLICE_MS
  for (const item of items) {
    collected.push(item)
    if (performance.now() < sliceEnd) continue
    await nextTurn()
    signal?.throwIfAborted()
    sliceEnd = performance.now() + SLICE_MS
  }
  return collected
}
