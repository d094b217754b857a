import { fork } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import type { Selection } from './run-mocha.ts'
import { BROKEN, type Tally } from './tally.ts'

/** Runs spec files in a Node process of their own. */
export async function runInNode(selection: Selection, env: Record<string, string> = {}): Promise<Tally> {
  let tally = BROKEN
  const child = fork(join(import.meta.dirname, 'node-main.ts'), [JSON.stringify(selection)], { env: { ...process.env, ...env } })
  child.once('message', (message: Tally) => { tally = message })
  await once(child, 'close')
  return tally
}
