import assert from 'node:assert/strict'
import { readdirSync, renameSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { listRecords, markSkill, readRecord } from '../../../core/library/skills/records.ts'
import { findProject } from '../../../core/library/skills/roots.ts'
import { watchRoots } from '../../../core/library/skills/watch-roots.ts'
import { locateDesk } from '../../../core/store/desk.ts'
import { hashOf } from '../../../core/base/hash.ts'
import { cliJson } from '../../support/cli.ts'
import { createDesk, draftOf, propose } from '../../support/desk.ts'
import { writeFile, writeSkill } from '../../support/home.ts'

const asVsCode = (path) => path.replace(/^[A-Z]:/, (drive) => drive.toLowerCase())

describe('a Windows drive letter', () => {
  const path = String.raw`D:\项目 one\.dsh\skills\deploy\SKILL.md`

  it('names one record in either case', async () => {
    const { desk } = createDesk()
    await markSkill(desk, asVsCode(path), { pinned: true })
    await markSkill(desk, path, { loadWhenRelevant: true })
    assert.deepEqual([...listRecords(desk)].map((record) => [record.path, record.pinned, record.loadWhenRelevant]), [[path, true, true]])
  })

  it('still finds the record that the editor of release 0.1.0 kept under its own spelling', async () => {
    const { home, desk } = createDesk()
    const id = hashOf(asVsCode(path)).slice(0, 16)
    writeFile(join(home.stateDir, 'records', `${id}.json`), JSON.stringify({ format: 1, path: asVsCode(path), id, lineage: id, pinned: true }))
    await markSkill(desk, path, { loadWhenRelevant: true })
    assert.deepEqual([...listRecords(desk)], [{ path, id, lineage: id, pinned: true, loadWhenRelevant: true }])
    assert.equal(readRecord(desk, path).id, id)
  })
})

;(process.platform === 'win32' ? describe : describe.skip)('on Windows', () => {
  it('finds the same home, project and skill however the drive is spelled', async () => {
    const { home, desk } = createDesk()
    assert.equal(locateDesk({ dshHome: asVsCode(home.dshHome) }).stateDir, desk.stateDir)
    assert.equal(findProject(asVsCode(home.workspace)), home.workspace)
    const { id } = await propose(home, draftOf('con'))
    const { path } = await cliJson(home, ['accept', id, '--project', asVsCode(home.workspace).replaceAll('\\', '/')])
    assert.equal(path, join(home.projectRoot, 'con-skill', 'SKILL.md'))
    assert.equal((await cliJson(home, ['history', asVsCode(path)])).length, 1)
  })

  it('leaves a watched skill’s folder free to be renamed and removed', async () => {
    const { home } = createDesk()
    const folder = dirname(writeSkill(home.userRoot, 'deploy'))
    const watcher = watchRoots([home.userRoot], { onChange: () => {}, onError: assert.ifError })
    await watcher.ready
    try {
      renameSync(folder, `${folder}-2`)
      await cliJson(home, ['accept', (await propose(home, draftOf('added'))).id])
      await cliJson(home, ['undo'])
      assert.deepEqual(readdirSync(home.userRoot), ['deploy-2'])
    } finally {
      await watcher.close()
    }
  })
})
