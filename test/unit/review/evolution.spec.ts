import assert from 'node:assert/strict'
import { dirname, join } from 'node:path'
import { listVersions } from '../../../core/library/skills/versions.ts'
import { undo } from '../../../core/features/upkeep/undo.ts'
import { readRecord } from '../../../core/library/skills/records.ts'
import { sessionRoot } from '../../../core/library/skills/roots.ts'
import { acceptCandidate } from '../../../core/features/review/accept.ts'
import { sessionDestination } from '../../../core/features/review/plan.ts'
import { changeSelection } from '../../../core/library/selection/change-selection.ts'
import { readSelection } from '../../../core/library/selection/selection.ts'
import { baseAt, createDesk, draftOf, propose, refusal, snapshot, updateOf } from '../../support/desk.ts'
import { skillText, writeFile, writeSkill } from '../../support/home.ts'

describe('accepting an evolution', () => {
  let home, desk, a, b
  beforeEach(async () => {
    ({ home, desk } = createDesk())
    a = writeSkill(home.userRoot, 'a')
    b = writeSkill(home.userRoot, 'b')
    await changeSelection(desk, { add: [{ path: a }] })
  })
  const selected = () => readSelection(desk).skills.map(({ name }) => name)
  const evolve = (kind, sources, names) => propose(home, draftOf('', {
    kind, sources: sources.map(baseAt), skills: names.map((name) => ({ name, text: skillText(name, { body: 'Evolved.' }) })),
  }))

  for (const [kind, sources, names, folders, selection] of [
    ['merge', 'ab', ['c'], ['c'], ['c']],
    ['merge', 'ab', ['b'], ['b'], ['b']],
    ['split', 'a', ['c', 'd'], ['b', 'c', 'd'], ['c', 'd']],
    ['split', 'a', ['a', 'd'], ['a', 'b', 'd'], ['a', 'd']],
    ['replace', 'a', ['c'], ['b', 'c'], ['c']],
    ['compose', 'ab', ['c'], ['a', 'b', 'c'], ['a']],
  ]) {
    it(`${kind} of ${sources} into ${names.join('')} leaves ${folders.join('')}, with the selection; one Undo reverses it`, async () => {
      const before = snapshot(home.userRoot)
      await acceptCandidate(desk, (await evolve(kind, [...sources].map((name) => ({ a, b })[name]), names)).id, { onlyIfSeen: true })
      assert.deepEqual(Object.keys(snapshot(home.userRoot)), folders.map((name) => `${name}/SKILL.md`))
      assert.deepEqual(selected(), selection)
      await undo(desk)
      assert.deepEqual([snapshot(home.userRoot), selected()], [before, ['a']])
    })
  }

  it('keeps a toggle made between a merge and its Undo', async () => {
    await acceptCandidate(desk, (await evolve('merge', [a, b], ['c'])).id)
    await changeSelection(desk, { add: [{ path: writeSkill(home.userRoot, 'later') }], mode: 'start-only' })
    await undo(desk)
    assert.deepEqual([selected(), readSelection(desk).mode], [['a', 'later'], 'start-only'])
  })

  it('carries the sources’ files along, both where they differ, and records the lineage', async () => {
    for (const [path, notes] of [[a, 'of a'], [b, 'of b']]) {
      writeFile(join(dirname(path), 'notes.md'), notes)
      writeFile(join(dirname(path), 'LICENSE'), 'same')
    }
    const ids = [a, b].map((path) => readRecord(desk, path).id)
    await acceptCandidate(desk, (await evolve('merge', [a, b], ['c'])).id)
    const { 'c/SKILL.md': _text, ...resources } = snapshot(home.userRoot)
    assert.deepEqual(resources, { 'c/LICENSE': 'same', 'c/notes-a.md': 'of a', 'c/notes-b.md': 'of b' })
    const { lineage, parents } = readRecord(desk, join(home.userRoot, 'c', 'SKILL.md'))
    assert.deepEqual([lineage, parents], [ids[0], [{ id: ids[0], name: 'a', relation: 'merge' }, { id: ids[1], name: 'b', relation: 'merge' }]])
  })

  it('changes nothing if one new skill would not load, or a source has changed', async () => {
    const { id, file } = await evolve('split', [a], ['c', 'd'])
    const before = snapshot(home.userRoot)
    await assert.rejects(acceptCandidate(desk, id, { texts: { [file]: 'no front matter' } }), refusal('invalid'))
    assert.deepEqual(snapshot(home.userRoot), before)
    writeSkill(home.userRoot, 'a', { body: 'Edited.' })
    await assert.rejects(acceptCandidate(desk, id), refusal('conflict', /a has changed/))
  })

  it('never lets a derived or composed skill overwrite what it builds on', async () => {
    for (const kind of ['new', 'compose']) {
      const { id, file } = await evolve(kind, [a, b], [`${kind}-skill`])
      await assert.rejects(acceptCandidate(desk, id, { texts: { [file]: skillText('a') } }), refusal('invalid', /name of its own/))
    }
  })

  it('promotes a session skill with its history and files', async () => {
    const kept = await propose(home, draftOf('p', { skills: [{ name: 'p', text: skillText('p'), resources: [{ path: 'x/y.txt', content: 'y' }] }] }))
    const [{ path }] = (await acceptCandidate(desk, kept.id, { destination: sessionDestination(kept) })).plan.skills
    await acceptCandidate(desk, (await propose(home, updateOf(path, skillText('p'), { kind: 'promote' }))).id)
    const record = readRecord(desk, join(home.userRoot, 'p', 'SKILL.md'))
    assert.deepEqual(snapshot(join(home.userRoot, 'p')), { 'SKILL.md': skillText('p'), 'x/y.txt': 'y' })
    assert.deepEqual(snapshot(sessionRoot(desk, 'session-1').path), {})
    assert.deepEqual([record.origin.candidateId, (await listVersions(desk, record.id))[0].candidateId], [kept.id, kept.id])
  })
})
