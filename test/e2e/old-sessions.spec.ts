import assert from 'node:assert/strict'
import { findUnreadableSessions } from '../../core/features/setup/old-sessions/old-sessions.ts'
import { RELEASED_MESSAGES } from '../fixtures/released-messages.ts'
import { createDesk } from '../support/desk.ts'
import { runHeadless } from '../support/dsh/headless.ts'
import { OLD_HOST } from '../support/dsh/hosts.ts'
import { pluginPatch } from '../support/dsh/launch.ts'
import { suiteModel } from '../support/dsh/suite.ts'
import { startEditor } from '../support/editor/editor.ts'
import { runCommand, toast } from '../support/editor/workbench.ts'

describe('sessions that DSH 0.2 cannot open, in the editor', () => {
  const model = suiteModel()

  it('says at its start that there are some, and mends them with one button', async () => {
    const { home, desk } = createDesk()
    await runHeadless({ home, model, host: OLD_HOST, mount: 'none', patches: [pluginPatch('released', RELEASED_MESSAGES)], prompt: 'Hello' })
    const { page, stop } = await startEditor({ home })
    try {
      await toast(page, 'DSH 0.2 cannot open 1 session').waitFor()
      await toast(page, 'DSH 0.2 cannot open 1 session').getByRole('button', { name: 'Repair Old Sessions' }).click()
      await toast(page, 'Sessions repaired: 1.').waitFor()
      assert.deepEqual(await findUnreadableSessions(desk), [])
      await runCommand(page, 'Skill Desk: Repair Old Sessions')
      await toast(page, 'No session needs repair.').waitFor()
    } finally {
      await stop()
    }
  })
})
