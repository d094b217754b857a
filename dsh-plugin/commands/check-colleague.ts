import { once } from 'node:events'
import { readdirSync, realpathSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { dirname, join } from 'node:path'
import { Worker } from 'node:worker_threads'
import type { Checked, Colleague } from '../../core/checks/check-files.ts'

/** With fewer skills, a thread would start too late to help. */
const ENTRIES_WORTH_A_THREAD = 600

/** A second thread to share the check with, where there is a core for it and the folders look large. */
export function startColleague(paths: string[]): Colleague | undefined {
  if (availableParallelism() < 2 || paths.reduce((sum, path) => sum + countEntries(path), 0) < ENTRIES_WORTH_A_THREAD)
    return undefined
  const thread = new Worker(join(dirname(realpathSync(process.argv[1]!)), 'check-thread.cjs'))
  const answer = once(thread, 'message') as Promise<[(Checked | undefined)[]]>
  // Until it has work it must not keep the process alive, since finding the files may be refused.
  thread.unref()
  return async (work) => {
    thread.ref()
    thread.postMessage(work)
    return (await answer)[0]
  }
}

function countEntries(path: string): number {
  try {
    return readdirSync(path).length
  } catch {
    return 0 // A file, or something that the check itself will report.
  }
}
