import assert from 'node:assert/strict'
import { mkdirSync, rmSync, symlinkSync, truncateSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { customRoot, listRoots } from '../../../core/library/skills/roots.ts'
import { loadedSkills, rescanLibrary, scanLibrary } from '../../../core/library/skills/scan.ts'
import { createDesk } from '../../support/desk.ts'
import { createHome, skillText, writeFile, writeSkill } from '../../support/home.ts'

describe('scanning the library', () => {
  let home, desk
  beforeEach(() => ({ home, desk } = createDesk()))
  const scan = (cwds = [home.workspace]) => scanLibrary(listRoots(desk, { cwds }))
  const names = async () => loadedSkills(await scan()).map(({ name }) => name)

  it('finds what DSH finds: folders, flat files and links, one level deep', async () => {
    writeSkill(home.userRoot, 'folder')
    writeFile(join(home.userRoot, 'any.md'), skillText('flat'))
    symlinkSync(dirname(writeSkill(home.userHome, 'linked')), join(home.userRoot, 'linked'), 'junction')
    symlinkSync('nowhere', join(home.userRoot, 'dangling'))
    writeSkill(join(home.userRoot, 'team'), 'nested')
    writeFile(join(home.userRoot, '.system', 'SKILL.md'), skillText('system'))
    writeFile(join(home.userRoot, 'README.md'), '# My skills')
    assert.deepEqual((await scan()).skills.map(({ name }) => name), ['flat', 'folder', 'linked'])
  })

  it('reads a root that is listed twice once, so that no skill hides itself', async () => {
    writeSkill(home.userRoot, 'once')
    const library = await scanLibrary([...listRoots(desk), customRoot(home.userRoot)])
    assert.deepEqual(loadedSkills(library).map(({ name, root }) => [name, root.source]), [['once', 'user-dsh']])
  })

  it('rescans only what a watcher has reported, and all of a root that was itself reported', async () => {
    const [edited, removed] = ['edited', 'removed', 'unreported'].map((name) => writeSkill(home.userRoot, name))
    const first = await scan()
    for (const name of ['edited', 'unreported']) writeSkill(home.userRoot, name, { description: 'New.' })
    rmSync(dirname(removed), { recursive: true })
    const second = await rescanLibrary(first, [edited, dirname(removed), writeSkill(home.projectRoot, 'edited')])
    assert.deepEqual(second.skills.map(({ name, description }) => [name, description === 'New.']), [['edited', false], ['edited', true], ['unreported', false]])
    assert.deepEqual([...second.hiddenBy.keys()], [edited])
    assert.equal((await rescanLibrary(second, [home.dshHome])).skills.at(-1).description, 'New.')
  })

  it('names the winner over each hidden skill, a backup in a dot folder included', async () => {
    writeSkill(home.userRoot, 'demo')
    writeFile(join(home.userRoot, '.demo-backup', 'SKILL.md'), skillText('demo'))
    writeSkill(home.userRoot, 'review')
    writeSkill(home.projectRoot, 'review')
    assert.deepEqual([...(await scan()).hiddenBy].map(([path, winner]) => [path, winner.path].map((each) => relative(home.dir, dirname(each)))),
      [['dsh/skills/demo', 'dsh/skills/.demo-backup'], ['dsh/skills/review', 'workspace/.dsh/skills/review']])
  })

  it('does not let one project hide another’s skill', async () => {
    const other = createHome()
    for (const root of [home.projectRoot, other.projectRoot]) writeSkill(root, 'review')
    assert.equal(loadedSkills(await scan([home.workspace, other.workspace])).length, 2)
  })

  it('keeps a broken or oversized skill in the list, with the reason', async () => {
    writeFile(join(home.userRoot, 'tidy', 'SKILL.md'), '---\nname: tidy\ndescription: Tidy logs: rotate\n---\n')
    truncateSync(writeSkill(home.userRoot, 'huge'), 3e9)
    const { skills } = await scan()
    assert.deepEqual(skills.map(({ name, fields }) => [name, fields]), [['huge', undefined], ['tidy', undefined]])
    assert.match(skills[0].error.message, /2 MB/)
  })

  it('reports a looping link and still lists the rest', async () => {
    mkdirSync(home.userRoot)
    symlinkSync('loop', join(home.userRoot, 'loop'))
    writeSkill(home.userRoot, 'sound')
    assert.deepEqual([(await scan()).faults.map(({ code }) => code), await names()], [['link-loop'], ['sound']])
  })

  it('sees an edit of the same length made at once', async () => {
    for (const name of ['aaa', 'bbb', 'ccc']) {
      writeFile(join(home.userRoot, 'one.md'), skillText(name))
      assert.deepEqual(await names(), [name])
    }
  })
})
