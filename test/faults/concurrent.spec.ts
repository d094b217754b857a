import assert from 'node:assert/strict'
import { readJournal } from '../../core/store/journal/entry.ts'
import { listPending } from '../../core/library/candidate.ts'
import { readSelection } from '../../core/library/selection/selection.ts'
import { runCli } from '../support/cli.ts'
import { createDesk, draftOf, propose, snapshot } from '../support/desk.ts'
import { writeSkill } from '../support/home.ts'
import { runChecked } from '../support/process.ts'
import { projectPath } from '../support/project.ts'

describe('several processes at once', () => {
  it('have one winner per candidate, and lose no selection change or journal entry', async () => {
    const { home, desk } = createDesk()
    const ids = []
    for (const name of ['a', 'b', 'c', 'd']) ids.push((await propose(home, draftOf(name))).id)
    const chosen = Array.from({ length: 8 }, (_, index) => `chosen-${index}`)
    for (const name of chosen) writeSkill(home.userRoot, name)

    const contests = ids.map((id) => Promise.all([['accept', id], ['accept', id, '--project', '.'], ['reject', id]].map((args) => runCli(home, args))))
    const toggles = await Promise.all(chosen.map((name) => runCli(home, ['inject', 'add', name])))
    for (const results of await Promise.all(contests)) assert.deepEqual(results.map(({ code }) => code).sort(), [0, 1, 1])

    assert.deepEqual(toggles.map(({ code }) => code), chosen.map(() => 0))
    assert.deepEqual(readSelection(desk).skills.map(({ name }) => name).sort(), chosen)
    const journal = [...readJournal(desk)]
    assert.deepEqual(journal.map(({ candidateId }) => candidateId).sort(), ids.sort())
    const written = Object.keys(snapshot(home.userRoot)).length + Object.keys(snapshot(home.projectRoot)).length - chosen.length
    assert.equal(written, journal.filter(({ action }) => action === 'accept').length)
  })

  it('file one candidate for one skill, with every turn as evidence', async () => {
    const { home, desk } = createDesk()
    await Promise.all(['s1', 's2', 's3', 's4'].map((session) =>
      runChecked(process.execPath, [projectPath('test/faults/drafter.ts'), home.dir, session, '10'])))
    assert.deepEqual(listPending(desk).map(({ evidence }) => evidence.length), [40])
  })
})
