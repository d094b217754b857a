import { setImmediate as nextTurn } from 'node:timers/promises'

/** Loading a large module blocks the extension host. This gives the load its own event-loop turn, to keep each block short. */
export async function inOwnTurn<T>(load: () => Promise<T>): Promise<T> {
  await nextTurn()
  const loaded = await load()
  await nextTurn()
  return loaded
}
