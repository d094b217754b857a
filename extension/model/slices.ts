import { collectInSlices } from '../../core/state/slices.ts'

/** `flatMap` that gives the event loop a turn every few milliseconds. */
export async function flatMapInSlices<Item, Result>(items: Item[], map: (item: Item) => Result[]): Promise<Result[]> {
  return (
    await collectInSlices(
      (function* () {
        for (const item of items) yield map(item)
      })(),
    )
  ).flat()
}
