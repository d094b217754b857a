import assert from 'node:assert/strict'
import { mkdirSync, rmSync, symlinkSync } from 'node:fs'
import { dirname } from 'node:path'
import { listRoots, userRoot } from '../../../core/library/skills/roots.ts'
import { createSkill } from '../../../core/features/shelves/edit.ts'
import { scanAhead } from '../../../core/library/changes/holders.ts'
import { createDesk, refusal, snapshot } from '../../support/desk.ts'
import { skillText, writeSkill } from '../../support/home.ts'

describe('the holder of a name, scanned ahead of the lock', () => {
  it('is the skill that another change has made since', async () => {
    const { desk } = createDesk()
    const findHolder = await scanAhead(desk, [userRoot(desk)])
    const { skills: [{ path }] } = await createSkill(desk, { shelf: 'user' }, { name: 'late', text: skillText('late') })
    assert.equal(findHolder(userRoot(desk), 'late')?.path, path)
  })

  it('is not a skill that was removed by hand since', async () => {
    const { home, desk } = createDesk()
    const path = writeSkill(home.userRoot, 'gone')
    const findHolder = await scanAhead(desk, [userRoot(desk)])
    rmSync(path)
    assert.equal(findHolder(userRoot(desk), 'gone'), undefined)
  })

  it('lets one of two changes that start together have the name', async () => {
    const { home, desk } = createDesk()
    const create = () => createSkill(desk, { shelf: 'user' }, { name: 'twice', text: skillText('twice') })
    await assert.rejects(Promise.all([create(), create()]), refusal('name-taken'))
    assert.deepEqual(Object.keys(snapshot(home.userRoot)), ['twice/SKILL.md'])
  })
})

describe('a project’s root that is the user’s', () => {
  const shelves = (desk, cwd) => listRoots(desk, { cwds: [cwd] }).map(({ source }) => source)

  it('is listed once where it is a link', () => {
    const { home, desk } = createDesk()
    writeSkill(home.userRoot, 'shared')
    mkdirSync(dirname(home.projectRoot))
    symlinkSync(home.userRoot, home.projectRoot)
    assert.deepEqual(shelves(desk, home.workspace), ['project-agents', 'user-dsh', 'user-agents'])
  })

  it('is listed once where the project is the home folder', () => {
    const { home, desk } = createDesk()
    const inHome = { ...desk, dshHome: `${home.workspace}/.dsh`, agentsHome: `${home.workspace}/.agents` }
    assert.deepEqual(shelves(inHome, home.workspace), ['user-dsh', 'user-agents'])
  })
})
