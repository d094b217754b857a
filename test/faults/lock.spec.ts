import assert from 'node:assert/strict'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { withLock } from '../../core/store/lock.ts'
import { createDesk, read } from '../support/desk.ts'
import { writeFile } from '../support/home.ts'
import { startProcess } from '../support/process.ts'
import { projectPath } from '../support/project.ts'

const HOLD = `
  import { writeSync } from 'node:fs'
  import { withLock } from ${JSON.stringify(pathToFileURL(projectPath('core/store/lock.ts')))}
  await withLock({ stateDir: process.argv[1] }, () => {
    writeSync(1, 'held by ' + process.pid + '.')
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)
  })`

;(process.platform === 'linux' ? describe : describe.skip)('the lock, on Linux', () => {
  it('waits for a live owner, and not for a killed one that nobody has reaped', async () => {
    const { desk } = createDesk()
    // `sleep` becomes the owner's parent, and never waits for it.
    const parent = startProcess('sh', ['-c', '"$@" & exec sleep 600', 'sh', process.execPath, '--input-type=module', '-e', HOLD, desk.stateDir])
    try {
      const owner = Number(await parent.printed(/held by (\d+)\./))
      const taken = withLock(desk, () => 'taken')
      assert.equal(await Promise.race([taken, sleep(200, 'waiting')]), 'waiting')
      process.kill(owner, 'SIGKILL')
      assert.equal(await taken, 'taken')
      assert.match(read(`/proc/${owner}/status`), /zombie/)
    } finally {
      await parent.stop()
    }
  })

  it('does not wait for a process that has only inherited a dead owner’s id', async () => {
    const { desk } = createDesk()
    writeFile(join(desk.stateDir, 'lock', `${process.ppid}-${Date.now()}-0123456789-1`), '')
    await withLock(desk, () => undefined)
    assert.deepEqual(readdirSync(join(desk.stateDir, 'lock')), [])
  })
})
