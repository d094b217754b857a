import assert from 'node:assert/strict'
import { mock } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import * as vscode from 'vscode'
import { withProgress } from '../../../extension/dialogs/progress.ts'
import { waitFor } from '../../support/wait.ts'

describe('the progress notification', () => {
  let shown, reports, cancel

  beforeEach(() => {
    reports = []
    cancel = new vscode.CancellationTokenSource()
    shown = mock.method(vscode.window, 'withProgress', (_, task) => task({ report: (step) => reports.push(step) }, cancel.token))
  })
  afterEach(() => mock.restoreAll())

  it('stays away from quick work, so that VS Code does not hold back the result as spam', async () => {
    assert.equal(await withProgress('Quick', async () => 7), 7)
    await assert.rejects(withProgress('Failing', () => Promise.reject(new Error('no luck'))), /no luck/)
    await sleep(1000)
    assert.deepEqual(shown.mock.calls.filter(({ arguments: [{ title }] }) => ['Quick', 'Failing'].includes(title)), [])
  })

  it('appears for slow work with what is already done, and cancels it', async () => {
    const isCancelled = await withProgress('Slow', async ({ signal, onProgress }) => {
      onProgress(1, 4)
      await waitFor('the notification', () => reports.length > 0)
      onProgress(3, 4)
      cancel.cancel()
      return signal.aborted
    })
    assert.deepEqual(reports, [{ increment: 25, message: '1 of 4' }, { increment: 50, message: '3 of 4' }])
    assert.ok(isCancelled)
  })
})
