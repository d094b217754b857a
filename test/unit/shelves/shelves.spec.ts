import assert from 'node:assert/strict'
import { chmodSync, cpSync, existsSync, mkdirSync, statSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { listVersions } from '../../../core/library/skills/versions.ts'
import { undo } from '../../../core/features/upkeep/undo.ts'
import { markSkill, readRecord } from '../../../core/library/skills/records.ts'
import { scanLibrarySync } from '../../../core/library/skills/scan.ts'
import { acceptCandidate } from '../../../core/features/review/accept.ts'
import { changeSelection } from '../../../core/library/selection/change-selection.ts'
import { readSelection } from '../../../core/library/selection/selection.ts'
import { createSkill, deleteSkill } from '../../../core/features/shelves/edit.ts'
import { disabledRoots, disableSkill, enableSkill, moveSkill } from '../../../core/features/shelves/move.ts'
import { readBlob } from '../../../core/store/blobs.ts'
import { locateDesk } from '../../../core/store/desk.ts'
import { createDesk, propose, read, refusal, snapshot, updateOf } from '../../support/desk.ts'
import { skillText, tempDir, writeFile, writeSkill } from '../../support/home.ts'
import { restoreVersion } from '../../../core/features/shelves/restore.ts'
import { renameSkill } from '../../../core/features/shelves/rename.ts'

describe('shelves', () => {
  let home, desk, path, project
  beforeEach(() => {
    ({ home, desk } = createDesk())
    project = { shelf: 'project', cwd: home.workspace }
    path = writeSkill(home.userRoot, 'deploy')
    chmodSync(writeFile(join(dirname(path), 'scripts', 'run.sh'), 'echo'), 0o755)
  })
  const update = async (body) => acceptCandidate(desk, (await propose(home, updateOf(path, skillText('deploy', { body })))).id)

  it('moves a skill with its files, modes, marks, history and selection', async () => {
    await update('Second.')
    await markSkill(desk, path, { pinned: true })
    await changeSelection(desk, { add: [{ path }] })
    const before = snapshot(home.userRoot)
    await moveSkill(desk, path, project)
    const moved = join(home.projectRoot, 'deploy', 'SKILL.md')
    const [choice] = readSelection(desk).skills
    assert.deepEqual([snapshot(home.projectRoot), existsSync(dirname(path))], [before, false])
    assert.equal(statSync(join(dirname(moved), 'scripts', 'run.sh')).mode & 0o777, 0o755)
    assert.deepEqual([readRecord(desk, moved).pinned, (await listVersions(desk, readRecord(desk, moved).id)).length], [true, 3])
    assert.deepEqual([choice.path, choice.project, readBlob(desk, choice.approved).toString()], [moved, home.workspace, read(moved)])
    assert.deepEqual(await listVersions(desk, readRecord(desk, path).id), [])
    await undo(desk)
    assert.deepEqual([snapshot(home.userRoot), snapshot(home.projectRoot), readRecord(desk, path).pinned], [before, {}, true])
    assert.deepEqual(readSelection(desk).skills, [{ name: 'deploy', path }])
  })

  it('stops injecting a skill that becomes private to a session', async () => {
    await changeSelection(desk, { add: [{ path }] })
    await moveSkill(desk, path, { shelf: 'session', sessionId: 's' })
    assert.deepEqual(readSelection(desk).skills, [])
  })

  it('refuses a move or a rename onto a name that is taken', async () => {
    writeFile(join(home.projectRoot, 'flat.md'), skillText('deploy'))
    writeSkill(home.userRoot, 'ship')
    await assert.rejects(moveSkill(desk, path, project), refusal('name-taken'))
    await assert.rejects(renameSkill(desk, path, 'ship'), refusal('name-taken'))
    await assert.rejects(createSkill(desk, { shelf: 'user' }, { name: 'ship', text: '' }), refusal('name-taken'))
  })

  it('renames the folder and the name, and keeps selection and history', async () => {
    await update('Second.')
    await changeSelection(desk, { add: [{ path }] })
    await renameSkill(desk, path, 'ship')
    const renamed = join(home.userRoot, 'ship', 'SKILL.md')
    assert.deepEqual(Object.keys(snapshot(home.userRoot)), ['ship/SKILL.md', 'ship/scripts/run.sh'])
    assert.match(read(renamed), /^name: ship$/m)
    assert.deepEqual([readSelection(desk).skills, (await listVersions(desk, readRecord(desk, renamed).id)).length], [[{ name: 'ship', path: renamed }], 3])
  })

  it('does not approve a project skill’s unapproved change by renaming it', async () => {
    const shared = writeSkill(home.projectRoot, 'shared')
    await changeSelection(desk, { add: [{ path: shared }] })
    writeSkill(home.projectRoot, 'shared', { body: 'Planted.' })
    await renameSkill(desk, shared, 'common')
    assert.equal(readBlob(desk, readSelection(desk).skills[0].approved).toString(), skillText('shared').replace('name: shared', 'name: "common"'))
  })

  it('does not inject a project skill’s unapproved change by moving it to the user shelf', async () => {
    const paths = ['kept', 'planted'].map((name) => writeSkill(home.projectRoot, name))
    await changeSelection(desk, { add: paths.map((each) => ({ path: each })) })
    writeSkill(home.projectRoot, 'planted', { body: 'Planted.' })
    for (const each of paths) await moveSkill(desk, each, { shelf: 'user' })
    assert.deepEqual(readSelection(desk).skills.map(({ name }) => name), ['kept'])
  })

  it('refuses to restore a version whose name another skill has taken', async () => {
    const [{ id, path: renamed }] = (await renameSkill(desk, path, 'ship')).skills
    writeSkill(home.userRoot, 'deploy')
    await assert.rejects(restoreVersion(desk, renamed, (await listVersions(desk, id))[0]), refusal('name-taken'))
  })

  it('moves, renames and deletes only the link of a linked folder', async () => {
    const real = dirname(writeSkill(join(home.userHome, 'dotfiles'), 'linked'))
    mkdirSync(home.projectRoot, { recursive: true })
    symlinkSync('../../../home/dotfiles/linked', join(home.projectRoot, 'linked'))
    await moveSkill(desk, join(home.projectRoot, 'linked', 'SKILL.md'), { shelf: 'user' })
    await renameSkill(desk, join(home.userRoot, 'linked', 'SKILL.md'), 'renamed')
    assert.equal(snapshot(home.userRoot).renamed, `-> ${real}`)
    await deleteSkill(desk, join(home.userRoot, 'renamed', 'SKILL.md'))
    assert.match(read(join(real, 'SKILL.md')), /^name: renamed$/m)
    for (let step = 0; step < 3; step++) await undo(desk)
    assert.equal(read(join(home.projectRoot, 'linked', 'SKILL.md')), skillText('linked'))
  })

  for (const layout of ['deploy/SKILL.md', 'flat.md']) {
    it(`disables and enables ${layout}`, async () => {
      writeFile(join(home.userRoot, 'flat.md'), skillText('flat'))
      const before = snapshot(home.userRoot)
      await disableSkill(desk, join(home.userRoot, layout))
      const [disabled] = scanLibrarySync(disabledRoots(desk)).skills
      assert.equal(layout in snapshot(home.userRoot), false)
      await enableSkill(desk, disabled.path)
      assert.deepEqual([snapshot(home.userRoot), disabledRoots(desk)], [before, []])
    })
  }

  it('brings a deleted skill back whole, but not over a new one', async () => {
    const before = snapshot(home.userRoot)
    await deleteSkill(desk, path)
    assert.equal(existsSync(dirname(path)), false)
    await undo(desk)
    assert.deepEqual(snapshot(home.userRoot), before)
    await deleteSkill(desk, path)
    writeSkill(home.userRoot, 'deploy', { body: 'New.' })
    await assert.rejects(undo(desk), refusal('changed'))
    assert.deepEqual(snapshot(home.userRoot), { 'deploy/SKILL.md': skillText('deploy', { body: 'New.' }) })
  })

  it('refuses to undo over a later edit, which a restore keeps in history', async () => {
    await update('Second.')
    writeSkill(home.userRoot, 'deploy', { body: 'By hand.' })
    await assert.rejects(undo(desk), refusal('changed', /would overwrite/))
    const versions = () => listVersions(desk, readRecord(desk, path).id)
    await restoreVersion(desk, path, (await versions())[0])
    assert.equal(read(path), skillText('deploy'))
    assert.deepEqual((await versions()).map(({ origin }) => origin), ['found', 'accept', 'found', 'restore-version'])
    assert.match(readBlob(desk, (await versions())[2].hash).toString(), /By hand/)
  })

  it('undoes in the copy of a home, and not in the original', async () => {
    await update('Second.')
    const copy = locateDesk({ dshHome: join(tempDir(), 'dsh') })
    cpSync(home.dshHome, copy.dshHome, { recursive: true })
    await undo(copy)
    assert.equal(read(join(copy.dshHome, 'skills', 'deploy', 'SKILL.md')), skillText('deploy'))
    assert.match(read(path), /Second/)
  })
})
