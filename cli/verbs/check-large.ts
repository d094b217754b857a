/** What makes the check of a large library faster, and that of a small one slower. Only for a process of our own. */

import { once } from 'node:events'
import { realpathSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { dirname, join } from 'node:path'
import { setFlagsFromString } from 'node:v8'
import { Worker } from 'node:worker_threads'
import type { Checked, Colleague } from '../../core/features/checks/index.ts'

/**
 * A check is over before V8's inlining has paid for itself: the optimizer takes a quarter of all processor time, and
 * half of that without it. Call this once the code is loaded, since Node's own code cache holds only for unchanged flags.
 */
export function optimizeForShortRun(): void {
  setFlagsFromString('--no-turbo-inlining')
}

/** A second thread to share the check with, where there is a core for it. */
export function startColleague(): Colleague | undefined {
  if (availableParallelism() < 2) return undefined
  const thread = new Worker(join(dirname(realpathSync(process.argv[1]!)), 'check-thread.cjs'))
  const answer = once(thread, 'message') as Promise<[Checked[]]>
  // Until it has work it must not keep the process alive, since finding the files may be refused.
  thread.unref()
  return async (work) => {
    thread.ref()
    thread.postMessage(work)
    return (await answer)[0]
  }
}
