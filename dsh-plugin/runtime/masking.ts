import { once } from 'node:events'
import { setImmediate as nextTick } from 'node:timers/promises'
import { SHARE_ENV, Worker } from 'node:worker_threads'
import { type MaskingCall, type MaskingJobs, runMaskingCall } from './masking-jobs.ts'

/** Masking up to this many characters takes a few milliseconds, which is less than starting the thread. */
const SMALL_CHARS = 12_000
const IDLE_MS = 10_000

let thread: Worker | undefined
let idleTimer: NodeJS.Timeout | undefined
let queue: Promise<unknown> = Promise.resolve()

/** Runs a masking job without blocking DSH's other sessions. Large jobs run in a worker thread, which ends when idle. */
export async function mask<Job extends keyof MaskingJobs>(
  job: Job,
  ...args: Parameters<MaskingJobs[Job]>
): Promise<ReturnType<MaskingJobs[Job]>> {
  const call = { job, args }
  const run = isSmall(args) ? nextTick().then(() => runMaskingCall(call)) : inThread(call)
  return (await run) as ReturnType<MaskingJobs[Job]>
}

function isSmall(value: unknown): boolean {
  let chars = 0
  const unvisited = [value]
  for (const each of unvisited) {
    if (typeof each === 'object' && each) for (const item of Object.values(each)) unvisited.push(item)
    chars += typeof each === 'string' ? each.length : 1
    if (chars > SMALL_CHARS) return false
  }
  return true
}

function inThread(call: MaskingCall): Promise<unknown> {
  const result = queue.then(async () => {
    clearTimeout(idleTimer)
    // The thread needs none of DSH's flags or preloads. It shares the environment, whose values include secrets to mask.
    const worker = (thread ??= new Worker(new URL('masking-thread.cjs', import.meta.url), { execArgv: [], env: SHARE_ENV }))
    worker.ref()
    worker.postMessage(call)
    const [answer] = (await once(worker, 'message')) as unknown[]
    worker.unref()
    idleTimer = setTimeout(endThread, IDLE_MS).unref()
    return answer
  })
  queue = result.catch(endThread)
  return result
}

function endThread(): void {
  void thread?.terminate()
  thread = undefined
}
