import assert from 'node:assert/strict'
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { undo } from '../../../core/features/upkeep/undo.ts'
import { markSkill, readRecord } from '../../../core/library/skills/records.ts'
import { acceptCandidate } from '../../../core/features/review/accept.ts'
import { requirePending } from '../../../core/library/candidate.ts'
import { mergeEdits } from '../../../core/text/merging/merge.ts'
import { planAccept } from '../../../core/features/review/plan.ts'
import { rejectCandidate, restoreCandidate } from '../../../core/features/review/settle.ts'
import { markShown } from '../../../core/features/review/shown.ts'
import { changeSelection } from '../../../core/library/selection/change-selection.ts'
import { readSelection } from '../../../core/library/selection/selection.ts'
import { readBlob } from '../../../core/store/blobs.ts'
import { recordAgentWrite } from '../../../core/features/upkeep/agent-writes.ts'
import { baseAt, createDesk, draftOf, propose, read, refusal, snapshot, updateOf } from '../../support/desk.ts'
import { skillText, writeFile, writeSkill } from '../../support/home.ts'

describe('merging a draft onto a file', () => {
  for (const [what, base, current, draft, text] of [
    ['keeps each line’s own end', 'a\r\nb\n\r\nc\n', 'a\r\nb\n\r\nc\n', 'a\n\nnew\nb\n\nc\n', 'a\r\n\nnew\nb\n\r\nc\n'],
    ['takes a final newline beside an edit of the last line', 'a\nb\nc', 'a\nb\nmine', 'new\nb\nc\n', 'new\nb\nmine\n'],
    ['takes a new last line beside a final newline', 'a\r\nb', 'a\r\nb\r\n', 'a\nb\nc\n', 'a\r\nb\r\nc\r\n'],
    ['adds no final newline unasked', 'a\nb\nc', 'mine\nb\nc', 'a\nb\nnew', 'mine\nb\nnew'],
    ['follows a rename beside a new description', 'name: a\ndescription: old\n', 'name: b\ndescription: old\n', 'name: a\ndescription: new\n',
      'name: b\ndescription: new\n'],
    ['takes any word for a line', 'a\nconstructor\n__proto__\nc\n', 'mine\nconstructor\n__proto__\nc\n', 'a\nconstructor\n__proto__\nnew\n',
      'mine\nconstructor\n__proto__\nnew\n'],
  ]) {
    it(what, () => assert.equal(mergeEdits(base, current, draft).text, text))
  }
})

describe('accepting among files as people have them', () => {
  let home, desk, project
  beforeEach(() => {
    ({ home, desk } = createDesk('技能 desk '))
    project = { destination: { shelf: 'project', cwd: home.workspace } }
  })
  const skillWith = (root, name, files) => {
    for (const [path, content] of Object.entries(files)) writeFile(join(root, name, path), content)
    return writeSkill(root, name)
  }
  const merge = async (name, ...paths) => acceptCandidate(desk, (await propose(home, draftOf(name, { kind: 'merge', sources: paths.map(baseAt) }))).id)
  const update = (path, body = 'New.') => propose(home, updateOf(path, skillText('deploy', { body })))

  it('gives a flat skill a folder for the files that it takes over, and spills none into the root', async () => {
    writeFile(join(home.userRoot, 'notes.md'), skillText('notes'))
    await merge('a', writeFile(join(home.userRoot, 'a.md'), skillText('a')), skillWith(home.userRoot, 'b', { 'notes.md': 'Of b.' }))
    assert.deepEqual(snapshot(home.userRoot), { 'a/SKILL.md': skillText('a'), 'a/notes.md': 'Of b.', 'notes.md': skillText('notes') })
  })

  for (const [first, second, kept] of [['docs/x.md', 'docs', { 'c/docs/x.md': 'A', 'c/docs-b': 'B' }], ['docs', 'docs/x.md', { 'c/docs-a': 'A', 'c/docs/x.md': 'B' }]] as const) {
    it(`merges a skill that has ${first} with one that has ${second}`, async () => {
      await merge('c', skillWith(home.userRoot, 'a', { [first]: 'A' }), skillWith(home.userRoot, 'b', { [second]: 'B' }))
      assert.deepEqual(snapshot(home.userRoot), { 'c/SKILL.md': skillText('c'), ...kept })
    })
  }

  it('merges skills that link to one folder', async () => {
    const paths = ['a', 'b'].map((name) => writeSkill(home.userRoot, name))
    for (const path of paths) symlinkSync(home.userHome, join(dirname(path), 'shared'))
    await merge('c', ...paths)
    assert.deepEqual(snapshot(home.userRoot), { 'c/SKILL.md': skillText('c'), 'c/shared': `-> ${home.userHome}` })
  })

  it('pours no skill’s repository into another’s, nor into a project', async () => {
    const path = skillWith(home.userRoot, 'deploy', { '.git/HEAD': 'A' })
    await merge('deploy', path, skillWith(home.userRoot, 'b', { '.git/HEAD': 'B', '.git/refs/heads/b': 'B' }))
    assert.deepEqual(Object.keys(snapshot(home.userRoot)), ['b/.git/HEAD', 'b/.git/refs/heads/b', 'deploy/.git/HEAD', 'deploy/SKILL.md'])
    await acceptCandidate(desk, (await update(path)).id, project)
    assert.deepEqual(Object.keys(snapshot(home.projectRoot)), ['deploy/SKILL.md'])
  })

  it('keeps the files of the project’s copy when an update of the original is sent there', async () => {
    const path = skillWith(home.userRoot, 'deploy', { 'run.sh': 'original', 'more.sh': 'more' })
    skillWith(home.projectRoot, 'deploy', { 'run.sh': 'customised' })
    await acceptCandidate(desk, (await update(path)).id, project)
    assert.deepEqual(snapshot(join(home.projectRoot, 'deploy')),
      { 'SKILL.md': skillText('deploy', { body: 'New.' }), 'more.sh': 'more', 'run.sh': 'customised' })
  })

  it('leaves alone a note and empty folders that only share the name', async () => {
    const note = writeFile(join(home.workspace, 'deploy.md'), '# How we deploy\n')
    mkdirSync(join(home.workspace, 'deploy', 'logs'), { recursive: true })
    await acceptCandidate(desk, (await propose(home, draftOf('deploy'))).id, { destination: { shelf: 'folder', path: home.workspace } })
    assert.equal(read(note), '# How we deploy\n')
    await undo(desk)
    assert.equal(existsSync(join(home.workspace, 'deploy', 'logs')), true)
  })

  it('refuses a folder inside the state', async () => {
    const destination = { shelf: 'folder', path: join(home.stateDir, 'cache') } as const
    await assert.rejects(acceptCandidate(desk, (await propose(home, draftOf('deploy'))).id, { destination }), refusal('invalid'))
  })

  it('takes a link to the user root for the user root', async () => {
    const path = writeSkill(home.userRoot, 'deploy')
    const { id } = await update(path)
    await markSkill(desk, path, { pinned: true })
    symlinkSync(home.dshHome, join(home.workspace, '.dsh'))
    await assert.rejects(acceptCandidate(desk, id, project), refusal('pinned'))
    const { plan } = await acceptCandidate(desk, (await propose(home, draftOf('other'))).id, project)
    assert.equal(plan.skills[0].path, join(home.userRoot, 'other', 'SKILL.md'))
  })

  it('refuses to merge with an edit that was saved in another encoding', async () => {
    const path = writeSkill(home.userRoot, 'deploy', { body: 'One.\n\nTwo.' })
    const { id } = await update(path, 'New.\n\nTwo.')
    const edited = Buffer.concat([readFileSync(path), Buffer.from([0x0a, 0xb2, 0xbf, 0xca, 0xf0, 0x0a])])
    writeFile(path, edited)
    await assert.rejects(acceptCandidate(desk, id), refusal('invalid', /UTF-8/))
    assert.deepEqual(readFileSync(path), edited)
  })

  it('neither minds nor copies what a file manager or an editor leaves beside a candidate', async () => {
    const { id, file } = await propose(home, draftOf('deploy'))
    markShown(desk, planAccept(desk, requirePending(desk, id)))
    for (const name of ['.DS_Store', '.SKILL.md.swp', 'SKILL.md~']) writeFile(join(dirname(file), name), 'x')
    await acceptCandidate(desk, id)
    assert.deepEqual(Object.keys(snapshot(home.userRoot)), ['deploy/SKILL.md'])
  })

  it('does not count the agent’s write as read or approved because an update was merged with it', async () => {
    const path = writeSkill(home.projectRoot, 'deploy', { body: 'One.\n\nTwo.' })
    await changeSelection(desk, { add: [{ path }] })
    const { id } = await update(path, 'New.\n\nTwo.')
    const before = readFileSync(path)
    await recordAgentWrite(desk, writeSkill(home.projectRoot, 'deploy', { body: 'One.\n\nPlanted.' }), before, 's')
    await acceptCandidate(desk, id)
    assert.doesNotMatch(readBlob(desk, readSelection(desk).skills[0].approved).toString(), /Planted/)
    assert.notEqual(readRecord(desk, path).unreviewedSince, undefined)
  })

  it('forgets the marks of a skill that was removed by hand', async () => {
    const path = writeSkill(home.userRoot, 'deploy')
    await markSkill(desk, path, { pinned: true, loadWhenRelevant: true })
    rmSync(dirname(path), { recursive: true })
    await acceptCandidate(desk, (await propose(home, draftOf('deploy'))).id)
    assert.deepEqual([readRecord(desk, path).pinned, readRecord(desk, path).loadWhenRelevant], [undefined, undefined])
  })

  it('does not promote a skill that was pinned meanwhile', async () => {
    const { plan } = await acceptCandidate(desk, (await propose(home, draftOf('deploy'))).id, { destination: { shelf: 'session', sessionId: 's' } })
    const { path } = plan.skills[0]
    const { id } = await propose(home, updateOf(path, read(path), { kind: 'promote' }))
    await markSkill(desk, path, { pinned: true })
    await assert.rejects(acceptCandidate(desk, id), refusal('pinned'))
  })

  it('refuses a split whose parts would get one folder', async () => {
    writeFile(join(home.userRoot, 'a', 'SKILL.md'), skillText('unrelated'))
    const skills = ['a', 'a-2'].map((name) => ({ name, text: skillText(name) }))
    const { id } = await propose(home, draftOf('a', { kind: 'split', skills, sources: [baseAt(writeSkill(home.userRoot, 'whole'))] }))
    await assert.rejects(acceptCandidate(desk, id), refusal('invalid'))
  })

  it('lets no newer candidate replace one whose code the person has edited', async () => {
    const capture = (content) =>
      propose(home, draftOf('sum', { origin: 'captured', skills: [{ name: 'sum', text: skillText('sum'), resources: [{ path: 'plugin.js', content }] }] }))
    await capture('first')
    const { file, outcome } = await capture('second')
    writeFile(join(dirname(file), 'plugin.js'), 'mine')
    assert.deepEqual([outcome, (await capture('third')).outcome], ['superseded', 'evidence'])
  })

  it('says that the candidate has moved on, where that is what stops an Undo', async () => {
    const { id } = await propose(home, draftOf('deploy'))
    const entry = await rejectCandidate(desk, id)
    await restoreCandidate(desk, id)
    await assert.rejects(undo(desk, entry.id), refusal('changed', /candidate deploy/))
  })
})
