import { setImmediate as nextTurn } from 'node:timers/promises'

/** All running loops share this budget, because they resume in the same turn of the event loop. */
const SLICE_MS = 10
let loops = 0

/** Collects `items`, giving the event loop a turn every few milliseconds so that the host stays responsive. */
export async function collectInSlices<T>(items: Iterable<T>, signal?: AbortSignal): Promise<T[]> {
  const collected: T[] = []
  let sliceEnd = performance.now() + SLICE_MS / ++loops
  try {
    for (const item of items) {
      collected.push(item)
      if (performance.now() < sliceEnd) continue
      await nextTurn()
      signal?.throwIfAborted()
      sliceEnd = performance.now() + SLICE_MS / loops
    }
  } finally {
    loops--
  }
  return collected
}

/** `flatMap` that gives the event loop a turn every few milliseconds. */
export async function flatMapInSlices<Item, Result>(items: readonly Item[], map: (item: Item) => Result[]): Promise<Result[]> {
  function* mapEach(): Generator<Result[]> {
    for (const item of items) yield map(item)
  }
  return (await collectInSlices(mapEach())).flat()
}
