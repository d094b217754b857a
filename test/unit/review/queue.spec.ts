import assert from 'node:assert/strict'
import { undo } from '../../../core/features/upkeep/undo.ts'
import { markSkill } from '../../../core/library/skills/records.ts'
import { acceptCandidate } from '../../../core/features/review/accept.ts'
import { findCandidate, listPending, pendingReader } from '../../../core/library/candidate.ts'
import { fileCandidates } from '../../../core/features/review/file-candidate.ts'
import { rejectCandidate, restoreCandidate } from '../../../core/features/review/settle.ts'
import { publishOpenCandidates } from '../../../core/features/review/shown.ts'
import { createDesk, draftOf, propose, read, refusal, updateOf } from '../../support/desk.ts'
import { skillText, writeFile, writeSkill } from '../../support/home.ts'

const turn = (number) => ({ evidence: [{ at: new Date().toISOString(), sessionId: 'session-1', turn: number, task: `Task ${number}` }] })

describe('the queue', () => {
  let home, desk, path
  beforeEach(() => {
    ({ home, desk } = createDesk())
    path = writeSkill(home.userRoot, 'deploy')
  })
  const update = (number, more) => propose(home, updateOf(path, skillText('deploy', { body: `Draft ${number}.` }), { ...turn(number), ...more }))
  const pendingIds = () => listPending(desk).map(({ id }) => id)

  it('takes a second draft of a new skill as evidence for the first', async () => {
    const first = await propose(home, draftOf('sum', turn(1)))
    const second = await propose(home, draftOf('sum', turn(2)))
    assert.deepEqual([second.outcome, pendingIds(), second.evidence.map(({ task }) => task)], ['evidence', [first.id], ['Task 1', 'Task 2']])
  })

  it('lets a newer update take an untouched one’s place under a new id, so that no one accepts it unread', async () => {
    const [first, second] = [await update(1), await update(2)]
    assert.deepEqual([pendingIds(), second.earlier, second.evidence.length], [[second.id], [first.id], 2])
    await assert.rejects(acceptCandidate(desk, first.id), refusal('settled', /newer candidate/))
  })

  for (const [what, act] of [
    ['edited', ({ file }) => writeFile(file, skillText('deploy', { body: 'Mine.' }))],
    ['open', ({ id }) => publishOpenCandidates(desk, [id])],
  ]) {
    it(`never replaces a candidate that the person has ${what}`, async () => {
      const first = await update(1)
      act(first)
      const text = read(first.file)
      assert.equal((await update(2)).outcome, 'evidence')
      assert.deepEqual([pendingIds(), read(first.file)], [[first.id], text])
    })
  }

  it('keeps the earlier text of a revision, and can bring it back', async () => {
    const first = await update(1)
    const revised = await update(2, { origin: 'revised', revises: first.id })
    assert.deepEqual(pendingIds(), [revised.id])
    await restoreCandidate(desk, first.id)
    await acceptCandidate(desk, first.id)
    assert.match(read(path), /Draft 1/)
  })

  it('pauses unasked drafts at 50, but takes what the person asks for', async () => {
    await fileCandidates(desk, Array.from({ length: 50 }, (_, index) => draftOf(`skill-${index}`)))
    await assert.rejects(propose(home, draftOf('more')), refusal('limit', /50 candidates/))
    assert.equal((await propose(home, draftOf('more', { origin: 'requested' }))).outcome, 'filed')
  })

  it('files nothing against a pinned skill', async () => {
    await markSkill(desk, path, { pinned: true })
    await assert.rejects(update(1), refusal('pinned'))
    await assert.rejects(propose(home, draftOf('deploy')), refusal('pinned'))
  })

  for (const resource of ['../x', '/etc/x', 'a/../../x', 'C:\\x', 'nul.txt', 'skill.md']) {
    it(`refuses a file at ${resource}`, async () => {
      const skills = [{ name: 'sum', text: skillText('sum'), resources: [{ path: resource, content: '' }] }]
      await assert.rejects(propose(home, draftOf('sum', { skills })), refusal('invalid'))
    })
  }

  it('keeps a rejected candidate on record with its masked reason, until Undo', async () => {
    const { id, file } = await update(1)
    await rejectCandidate(desk, id, `It has password=${'hunter2'.repeat(2)} in it`)
    assert.deepEqual([pendingIds(), findCandidate(desk, id).settled.reason], [[], 'It has password=[REDACTED] in it'])
    assert.match(read(file), /Draft 1/)
    await undo(desk)
    assert.deepEqual(pendingIds(), [id])
  })

  it('sees what is filed and rejected between the batches of a large import', async () => {
    const names = Array.from({ length: 400 }, (_, index) => `skill-${index}`)
    const rejected = await propose(home, draftOf('skill-398'))
    let meanwhile
    const filings = await fileCandidates(desk, names.map((name) => draftOf(name, { origin: 'imported', evidence: [] })), {
      onProgress: () => (meanwhile ??= Promise.all([rejectCandidate(desk, rejected.id), propose(home, draftOf('skill-399', { origin: 'imported' }))])),
    })
    await meanwhile
    assert.deepEqual(filings.slice(-2).map(({ outcome }) => outcome), ['filed', 'evidence'])
    assert.deepEqual(listPending(desk).map(({ name }) => name).sort(), names.sort())
  })

  it('gives a host the same object for a candidate until its record changes', async () => {
    const readPending = pendingReader()
    for (const name of ['sum', 'sort']) await propose(home, draftOf(name, turn(1)))
    const before = await readPending(desk)
    await propose(home, draftOf('sum', turn(2)))
    const after = await readPending(desk)
    assert.deepEqual(after, listPending(desk))
    assert.deepEqual(after.filter((candidate) => before.includes(candidate)).map(({ name }) => name), ['sort'])
  })

  it('knows no candidate by an id such as ../x', async () => {
    await assert.rejects(acceptCandidate(desk, '../selection'), refusal('not-found'))
  })
})
