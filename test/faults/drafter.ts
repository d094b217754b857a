// Usage: drafter <home> <session> <turns>. Files the same draft once a turn, as fast as it can.
import { draftOf, propose } from '../support/desk.ts'
import { homeAt } from '../support/home.ts'

const [dir, sessionId, turns] = process.argv.slice(2)
for (let turn = 1; turn <= Number(turns); turn++) {
  await propose(homeAt(dir), draftOf('sum', { evidence: [{ at: new Date().toISOString(), sessionId, turn, task: 'Sum it' }] }))
}
