import assert from 'node:assert/strict'
import { sampleWeek } from '../../support/dsh/sample-week.ts'
import { playWeek } from '../../support/dsh/week.ts'
import { createHome } from '../../support/home.ts'

describe('a week of conversations', () => {
  it('shows the model each lesson with what it needs, and makes no call for chat or thanks', async function () {
    this.timeout(300_000)
    const home = createHome()
    const turns = sampleWeek(home)
    const calls = await playWeek(home, turns, () => 'SKIP: no')
    for (const { id, keeps = [] } of turns) for (const text of keeps) assert.ok(calls.find(({ turnId }) => turnId === id)?.text.includes(text), `${id}: ${text}`)
    assert.deepEqual(calls.map(({ turnId }) => turnId), turns.filter(({ id, keeps }) => keeps || id === 'typo' || id === 'memory').map(({ id }) => id))
  })
})
