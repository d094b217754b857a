import assert from 'node:assert/strict'
import { chmodSync, existsSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { undo } from '../../../core/features/upkeep/undo.ts'
import { deleteSkill } from '../../../core/features/shelves/edit.ts'
import { disableSkill, enableSkill, moveSkill } from '../../../core/features/shelves/move.ts'
import { createDesk, read, refusal, snapshot } from '../../support/desk.ts'
import { skillText, writeFile, writeSkill } from '../../support/home.ts'
import { renameSkill } from '../../../core/features/shelves/rename.ts'

describe('skill folders as people have them', () => {
  let home, desk, folder, path
  beforeEach(() => {
    ({ home, desk } = createDesk('技能 desk '))
    folder = join(home.userRoot, 'deploy')
    path = join(folder, 'SKILL.md')
  })

  it('is not renamed to the name that it has', async () => {
    writeSkill(home.userRoot, 'deploy')
    await assert.rejects(renameSkill(desk, path, 'deploy'), refusal('invalid', /already has that name/))
  })

  it('keeps empty and private folders, without which Git knows no repository', async () => {
    writeSkill(home.userRoot, 'deploy')
    writeFile(join(folder, '.git', 'packed-refs'), 'refs')
    mkdirSync(join(folder, '.git', 'refs', 'heads'), { recursive: true })
    chmodSync(folder, 0o700)
    const assertWhole = (at) =>
      assert.deepEqual([existsSync(join(dirname(at), '.git', 'refs', 'heads')), statSync(dirname(at)).mode & 0o777], [true, 0o700])
    assertWhole((await moveSkill(desk, path, { shelf: 'session', sessionId: 'session-1' })).skills[0].path)
    assert.equal(existsSync(folder), false)
    await undo(desk)
    assertWhole(path)
    await enableSkill(desk, (await disableSkill(desk, path)).skills[0].path)
    assertWhole(path)
    await deleteSkill(desk, path)
    await undo(desk)
    assertWhole(path)
  })

  for (const [kind, linkTo] of [['relative', () => 'README.md'], ['absolute', () => join(folder, 'README.md')]] as const) {
    it(`renames a skill whose SKILL.md is a link, ${kind}, to a file beside it`, async () => {
      writeFile(join(folder, 'README.md'), skillText('deploy'))
      symlinkSync(linkTo(), path)
      const before = snapshot(home.userRoot)
      await renameSkill(desk, path, 'ship')
      assert.match(read(join(home.userRoot, 'ship', 'SKILL.md')), /^name: ship$/m)
      assert.equal(existsSync(folder), false)
      await undo(desk)
      assert.deepEqual(snapshot(home.userRoot), before)
    })
  }

  it('keeps a link that leads back into the folder by its old name', async () => {
    writeSkill(home.userRoot, 'deploy')
    writeFile(join(folder, 'v2', 'run.sh'), 'echo')
    symlinkSync('../deploy/v2', join(folder, 'current'))
    await renameSkill(desk, path, 'ship')
    assert.equal(read(join(home.userRoot, 'ship', 'current', 'run.sh')), 'echo')
  })

  it('refuses to rename a skill that is not UTF-8, rather than garble it', async () => {
    const bytes = Buffer.concat([Buffer.from(skillText('deploy')), Buffer.from([0xb2, 0xbf, 0xca, 0xf0])])
    await assert.rejects(renameSkill(desk, writeFile(path, bytes), 'ship'), refusal('invalid', /UTF-8/))
    assert.deepEqual(readFileSync(path), bytes)
  })

  it('refuses a move that would leave behind a file whose name is not UTF-8', async function () {
    if (process.platform !== 'linux') this.skip()
    writeSkill(home.userRoot, 'deploy')
    writeFileSync(Buffer.concat([Buffer.from(`${folder}/`), Buffer.from([0xb2, 0xbf])]), 'kept')
    await assert.rejects(moveSkill(desk, path, { shelf: 'project', cwd: home.workspace }), refusal('invalid', /UTF-8/))
  })
})
