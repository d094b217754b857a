import assert from 'node:assert/strict'
import { mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { readSelection } from '../../../core/library/selection/selection.ts'
import { changeSelection } from '../../../core/library/selection/change-selection.ts'
import { watchRoots } from '../../../core/library/skills/watch-roots.ts'
import { watchState } from '../../../core/store/watch.ts'
import { createDesk, read } from '../../support/desk.ts'
import { writeFile, writeSkill } from '../../support/home.ts'
import { waitFor } from '../../support/wait.ts'

describe('watching', () => {
  let watcher
  afterEach(() => watcher.close())

  it('follows state that does not exist yet, through the deletion of the home', async () => {
    const { home, desk } = createDesk()
    let seen
    watcher = watchState(desk, ['selection.json'], { onChange: () => (seen = readSelection(desk).skills.at(-1)?.name), onError: assert.ifError })
    await watcher.ready
    for (const name of ['first', 'second']) {
      await changeSelection(desk, { add: [{ name }] })
      await waitFor(name, () => seen === name, 10_000)
      rmSync(home.dshHome, { recursive: true })
      await waitFor('the deletion', () => seen === undefined, 10_000)
    }
  })

  it('reports a state file that comes and goes at once, and nothing of other areas', async () => {
    const { home, desk } = createDesk()
    mkdirSync(join(home.stateDir, 'requests'), { recursive: true })
    const seen = new Set()
    watcher = watchState(desk, ['requests', 'pending'], { onChange: (areas) => areas.forEach((area) => seen.add(area)), onError: assert.ifError })
    await watcher.ready
    writeFile(join(home.stateDir, 'options.json'), '{}')
    rmSync(writeFile(join(home.stateDir, 'requests', '0123456789.json'), '{}'))
    await waitFor('the report', () => seen.size > 0, 10_000)
    assert.deepEqual([...seen], ['requests'])
  })

  it('follows a root through its deletion, and says nothing of what lies beside or far below it', async () => {
    const { home } = createDesk()
    const [seen, everSeen] = [new Set(), []]
    watcher = watchRoots([home.userRoot, home.projectRoot], { onChange: (paths) => paths.forEach((path) => seen.add(path) && everSeen.push(path)), onError: assert.ifError })
    await watcher.ready
    const unwanted = [writeSkill(home.workspace, 'beside'), writeSkill(join(home.projectRoot, 'a', 'b'), 'below')]
    for (const name of ['first', 'second']) {
      const path = writeSkill(home.projectRoot, name)
      await waitFor(name, () => seen.has(path) || seen.has(home.projectRoot), 10_000)
      await waitFor('an edit', () => writeSkill(home.projectRoot, name) && seen.has(path), 10_000)
      seen.clear()
      rmSync(join(home.workspace, '.dsh'), { recursive: true })
      await waitFor('the deletion', () => seen.has(home.projectRoot), 10_000)
      seen.clear()
    }
    assert.deepEqual(unwanted.filter((path) => everSeen.includes(path)), [])
  })

  it('sees a linked file’s target saved by rename, and a looping link come and go', async () => {
    const { home } = createDesk()
    const [target, link, loop] = [writeSkill(home.userHome, 'linked'), join(home.userRoot, 'linked', 'SKILL.md'), join(home.userRoot, 'loop')]
    mkdirSync(join(home.userRoot, 'linked'), { recursive: true })
    symlinkSync(target, link)
    const seen = new Set()
    watcher = watchRoots([home.userRoot], { onChange: (paths) => paths.forEach((path) => seen.add(path)), onError: assert.ifError })
    await watcher.ready
    const save = () => renameSync(writeFile(`${target}.new`, 'text'), target)
    for (const [path, act] of [[link, save], [link, save], [loop, () => symlinkSync('loop', loop)], [loop, () => rmSync(loop)]]) {
      act()
      await waitFor(path, () => seen.delete(path), 10_000)
    }
  })

  it('does not lose the last of several quick changes', async () => {
    const { home } = createDesk()
    const path = join(home.projectRoot, 'deploy', 'SKILL.md')
    let seen = ''
    watcher = watchRoots([home.projectRoot], { onChange: () => (seen = read(path)), onError: () => {} })
    await watcher.ready
    for (let round = 0; round < 8; round++) {
      for (const step of ['a', 'b']) {
        writeSkill(home.projectRoot, 'deploy', { body: `${round}${step}` })
        await sleep(round * 6)
      }
      await waitFor(`round ${round}`, () => seen.includes(`${round}b`), 10_000)
    }
  })
})
