import { setImmediate as nextTurn } from 'node:timers/promises'

/** Loading a large module holds the host up. This keeps other work from adding to that, before or after. */
export async function inOwnTurn<T>(load: () => Promise<T>): Promise<T> {
  await nextTurn()
  const loaded = await load()
  await nextTurn()
  return loaded
}
