import type { Desk } from '../../store/desk.ts'
import { type Watcher, watchState } from '../../store/watch.ts'
import { type Activity, readActivity } from './activity.ts'
import { readPlugins } from './plugin-status.ts'
import { listRequests, removeRequest, type Request } from './requests.ts'

const LIVENESS_MS = 5000

interface Following {
  /** Aborting it cancels the requests that are not done. */
  signal: AbortSignal
  onProgress(this: void, done: number, total: number): void
}

/** Follows requests for as long as a DSH runs, and returns what became of each. A request that has not ended gives `undefined`. */
export async function followRequests(
  desk: Desk,
  requests: Request[],
  { signal, onProgress }: Following,
): Promise<(Activity | undefined)[]> {
  const open = (): Request[] => listRequests(desk).filter(({ id }) => requests.some((request) => request.id === id))
  let watcher: Watcher | undefined
  let timer: NodeJS.Timeout | undefined
  await new Promise<void>((resolve, reject) => {
    const check = (): void => {
      const left = open()
      onProgress(requests.length - left.length, requests.length)
      const isStuck = left.every(({ lackedBy, claimedBy }) => lackedBy !== undefined && claimedBy === undefined)
      if (isStuck || signal.aborted || readPlugins(desk).length === 0) resolve()
    }
    watcher = watchState(desk, ['requests', 'running'], { onChange: check, onError: reject })
    watcher.ready.then(check, reject)
    signal.addEventListener('abort', check)
    // A DSH that is killed changes no file.
    timer = setInterval(check, LIVENESS_MS)
  }).finally(() => {
    clearInterval(timer)
    return watcher?.close()
  })
  if (signal.aborted) for (const { id } of open()) removeRequest(desk, id)
  const activity = readActivity(desk)
  return requests.map(({ id }) => activity.findLast(({ requestId }) => requestId === id))
}
