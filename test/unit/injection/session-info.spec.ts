import assert from 'node:assert/strict'
import { utimesSync } from 'node:fs'
import { sessionFolder, sessionRoot } from '../../../core/library/skills/roots.ts'
import { readSessionInfo, saveSessionInfo } from '../../../core/library/skills/session-info.ts'
import { forgetOldSessions } from '../../../dsh-plugin/session-shelf/session-info.ts'
import { createDesk, draftOf, propose } from '../../support/desk.ts'
import { writeSkill } from '../../support/home.ts'

describe('forgetting old sessions', () => {
  it('keeps the newest 200, and any with a shelf or a pending candidate', async () => {
    const { home, desk } = createDesk()
    const ids = Array.from({ length: 204 }, (_, index) => `session-${index}`)
    for (const [age, id] of ids.entries()) {
      saveSessionInfo(desk, id, { lastActiveAt: new Date().toISOString() })
      utimesSync(`${sessionFolder(desk, id)}.json`, age + 1, age + 1)
    }
    writeSkill(sessionRoot(desk, 'session-0').path, 'kept')
    await propose(home, draftOf('waiting'))
    forgetOldSessions(desk)
    assert.deepEqual(ids.filter((id) => !readSessionInfo(desk, id)), ['session-2', 'session-3'])
  })
})
