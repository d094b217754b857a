import assert from 'node:assert/strict'
import { readActivity } from '../../../core/library/activity/activity.ts'
import { createDesk } from '../desk.ts'
import { isOld } from './hosts.ts'
import type { DshOptions } from './launch.ts'
import { ScriptedModel } from './model.ts'
import { WebDsh } from './web.ts'

/** A scripted model for the tests of the enclosing `describe`. */
export function suiteModel(): ScriptedModel {
  const model = new ScriptedModel()
  before(() => model.listen())
  after(() => model.stop())
  return model
}

/** One home with one DSH Web for the tests of the enclosing `describe`. A fault in the plugin's log fails them. */
export function suiteWeb(options: Omit<DshOptions, 'home' | 'model'> = {}) {
  const { home, desk } = createDesk()
  const model = suiteModel()
  // A call for the short turns of one test would take the reply that a later test has queued.
  const dsh = new WebDsh({ home, model, ...options, config: { quietMs: 600_000, ...options.config } })
  before(() => dsh.launch())
  after(async () => {
    await dsh.stop()
    assert.deepEqual(readActivity(desk).filter(({ outcome }) => outcome === 'fault'), [])
  })
  return { home, desk, model, dsh }
}

/** For what only DSH 0.2 has, or only 0.1. On the other the tests do not exist, so that a skipped one always means a gap. */
export function onlyOn(version: '0.1' | '0.2', define: () => void): void {
  if (isOld() === (version === '0.1')) define()
}
