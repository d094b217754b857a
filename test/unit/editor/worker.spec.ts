import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { resolveOptions } from '../../../core/library/options/options.ts'
import { Worker, type WorkerSetting } from '../../../extension/worker/worker.ts'
import { createDesk, draftOf, propose, refusal } from '../../support/desk.ts'
import { writeFile, writeSkill } from '../../support/home.ts'
import { projectPath } from '../../support/project.ts'

describe('the extension’s worker', () => {
  let worker: Worker
  function start(more: Partial<WorkerSetting> = {}) {
    const { home, desk } = createDesk()
    const scope = { desk, cwds: [home.workspace], options: resolveOptions().values, version: 0 }
    worker = new Worker({ entry: projectPath('dist/worker.cjs'), translations: undefined, scope: () => scope, log: () => undefined, ...more })
    return { home, scope }
  }
  const find = async (query: string, withCandidates = false) =>
    (await worker.run('search', { query, maxResults: 5, withCandidates })).map(({ key }) => key)
  afterEach(() => worker.dispose())

  it('searches skills and, where asked, candidates, and follows a new version', async () => {
    const { home, scope } = start()
    const path = writeSkill(home.userRoot, 'zoo', { body: 'Feed the okapi.' })
    const { id } = await propose(home, draftOf('tapir'))
    assert.deepEqual([await find('okapi'), await find('tapir'), await find('tapir', true)], [[path], [], [id]])
    const added = writeSkill(home.projectRoot, 'pond', { body: 'Feed the axolotl.' })
    scope.version++
    assert.deepEqual(await find('axolotl', true), [added])
  })

  it('passes a refusal on as one, in the editor’s language', async () => {
    const { home } = start({ translations: { 'There is no file or folder {0}.': '没有 {0}。' } })
    await assert.rejects(worker.run('listImport', join(home.dir, 'nothing')), refusal('not-found', /^没有 /))
  })

  it('reports progress, and leaves no archive when an export is cancelled', async () => {
    const { home } = start()
    const paths = Array.from({ length: 3000 }, (_, number) => writeSkill(home.userRoot, `skill-${number}`))
    const archive = join(home.dir, 'skills.zip')
    const cancel = new AbortController()
    await assert.rejects(worker.run('export', { archive, paths }, { signal: cancel.signal, onProgress: () => cancel.abort() }), { name: 'AbortError' })
    assert.ok(!existsSync(archive))
  })

  it('fails the job when its process dies, and starts another for the next', async () => {
    const entry = join(createDesk().home.dir, 'worker.cjs')
    start({ entry })
    writeFile(entry, 'process.exit(1)')
    await assert.rejects(find('okapi'), /ended unexpectedly/)
    writeFile(entry, `require(${JSON.stringify(projectPath('dist/worker.cjs'))})`)
    assert.deepEqual(await find('okapi'), [])
  })

  it('ends what is running quietly when it is disposed of', async () => {
    start()
    const running = find('okapi')
    worker.dispose()
    await assert.rejects(running, { name: 'AbortError' })
  })
})
