import assert from 'node:assert/strict'
import { existsSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { cliJson } from '../../support/cli.ts'
import { read } from '../../support/desk.ts'
import { TestRepository } from '../../support/git.ts'
import { createHome, skillText, tempDir, writeFile } from '../../support/home.ts'

const FILE = '.dsh/skills/demo/SKILL.md'

describe('a skill that comes back after its project’s folder has gone', () => {
  for (const [leave, back] of [[['disable', 'demo'], ['enable', 'demo']], [['delete', 'demo'], ['undo']]])
    it(`goes to the main worktree after "${leave[0]}" in one that was removed`, async () => {
      const [home, project, worktree] = [createHome(), new TestRepository({ [FILE]: skillText('demo') }), join(tempDir(), 'worktree')]
      project.git('worktree', 'add', '-q', worktree)
      await cliJson(home, leave, { cwd: worktree })
      project.commit('Remove the skill', { '.dsh/skills/demo': null })
      project.git('worktree', 'remove', '--force', worktree)
      await cliJson(home, back, { cwd: project.dir })
      assert.deepEqual([read(join(project.dir, FILE)), existsSync(worktree)], [skillText('demo'), false])
    })

  it('takes its local files along into the renamed project', async () => {
    const [home, { dir }] = [createHome(), new TestRepository({ [FILE]: skillText('demo') })]
    writeFile(join(dir, '.dsh/skills/demo/.env'), 'A=1')
    await cliJson(home, ['disable', 'demo'], { cwd: dir })
    renameSync(dir, `${dir}-2`)
    await cliJson(home, ['enable', 'demo'], { cwd: `${dir}-2` })
    assert.equal(read(join(`${dir}-2`, '.dsh/skills/demo/.env')), 'A=1')
  })
})
