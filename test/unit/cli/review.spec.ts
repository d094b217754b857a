import assert from 'node:assert/strict'
import { join } from 'node:path'
import { cliJson, runCli } from '../../support/cli.ts'
import { createDesk, draftOf, propose, read, snapshot, updateOf } from '../../support/desk.ts'
import { skillText, writeFile, writeSkill } from '../../support/home.ts'

describe('the CLI', () => {
  let home
  beforeEach(() => ({ home } = createDesk('技能 desk ')))
  const cli = async (...args) => {
    const { code, stdout, stderr } = await runCli(home, args)
    assert.equal(code, 0, stderr)
    return stdout
  }

  it('lists, shows, diffs, accepts and undoes', async () => {
    assert.deepEqual(await cliJson(home, ['list']), [])
    const { id } = await propose(home, draftOf('deploy'))
    assert.deepEqual((await cliJson(home, ['list'])).map((row) => [row.id, row.kind, row.name, row.task]), [[id, 'new', 'deploy', 'Do deploy']])
    assert.ok((await cli('show', id.slice(0, 5))).includes(skillText('deploy')))
    assert.match(await cli('diff', id), /^--- \/dev\/null\n\+\+\+ .*deploy.SKILL\.md.*\n@@ [^]*^\+name: deploy$/m)
    assert.match(await cli('accept', id), /Accepted deploy/)
    assert.deepEqual(snapshot(home.userRoot), { 'deploy/SKILL.md': skillText('deploy') })
    await cli('undo')
    assert.deepEqual([snapshot(home.userRoot), (await cliJson(home, ['list'])).length], [{}, 1])
  })

  it('prints a Chinese path as it is, and says what is so of an accepted candidate', async () => {
    const { id } = await propose(home, draftOf('deploy'))
    assert.ok((await cli('diff', id)).includes(`+++ ${join(home.userRoot, 'deploy', 'SKILL.md')}\n`))
    await cli('accept', id)
    assert.doesNotMatch(await cli('show', id), /name is taken/)
    assert.match((await runCli(home, ['diff', id])).stderr, /already accepted/)
  })

  it('says why a file is no place for a skill, and why a session’s skill is not injected', async () => {
    const { id } = await propose(home, draftOf('deploy'))
    writeFile(join(home.workspace, 'notes.txt'), '')
    for (const flag of ['--dest', '--project']) assert.match((await runCli(home, ['accept', id, flag, 'notes.txt'])).stderr, /(no|not a) folder/)
    await cli('accept', id, '--session')
    assert.match((await runCli(home, ['inject', 'add', 'deploy'])).stderr, /private to one session/)
  })

  it('rejects with a reason, lists the rejected, restores and purges', async () => {
    const { id } = await propose(home, draftOf('deploy'))
    await cli('reject', id, '--reason', 'Too narrow')
    assert.match(await cli('list', '--rejected'), /deploy.*Too narrow/)
    await cli('restore', id)
    assert.equal((await runCli(home, ['purge', id])).code, 1)
    assert.match(await cli('list'), /deploy/)
    await cli('purge', id, '--yes')
    assert.equal((await runCli(home, ['show', id])).code, 1)
  })

  it('says which copy DSH will use when the original stays', async () => {
    const path = writeSkill(home.userRoot, 'deploy')
    const acceptCopy = async (...flags) => cli('accept', (await propose(home, updateOf(path, skillText('deploy', { body: 'New.' })))).id, ...flags)
    assert.ok((await acceptCopy('--dest', 'out')).includes(`DSH will use ${path}`))
    assert.ok((await acceptCopy('--project', '.')).includes(`DSH will use ${join(home.projectRoot, 'deploy', 'SKILL.md')}`))
    assert.deepEqual([read(path), read(join(home.workspace, 'out', 'deploy', 'SKILL.md'))], [skillText('deploy'), skillText('deploy', { body: 'New.' })])
  })

  it('shows the result of a merge, and refuses a conflict', async () => {
    const body = (first, last) => ({ body: `${first}\n\nMiddle.\n\n${last}` })
    const path = writeSkill(home.userRoot, 'deploy', body('A', 'Z'))
    const clean = await propose(home, updateOf(path, skillText('deploy', body('A', 'Drafted'))))
    writeSkill(home.userRoot, 'deploy', body('Mine', 'Z'))
    assert.match(await cli('accept', clean.id), /^\+Drafted$[^]*merged/m)
    const clashing = await propose(home, updateOf(path, skillText('deploy', body('Theirs', 'Drafted'))))
    writeSkill(home.userRoot, 'deploy', body('Mine again', 'Drafted'))
    const { code, stderr } = await runCli(home, ['accept', clashing.id])
    assert.deepEqual([code, /conflict/.test(stderr), read(path)], [1, true, skillText('deploy', body('Mine again', 'Drafted'))])
  })

  it('lists a skill’s versions, diffs two and restores one', async () => {
    const path = writeSkill(home.userRoot, 'deploy', { body: 'Old.' })
    await cli('accept', (await propose(home, updateOf(path, skillText('deploy', { body: 'New.' })))).id)
    assert.deepEqual((await cliJson(home, ['history', 'deploy'])).map(({ origin }) => origin), ['found', 'accept'])
    assert.match(await cli('history', 'deploy', '1', '2'), /^-Old\.\n\+New\.$/m)
    await cli('restore', 'deploy', '1')
    assert.match(read(path), /Old/)
    assert.deepEqual((await cliJson(home, ['history'])).map(({ action }) => action), ['restore-version', 'accept'])
  })

  it('prints a candidate’s control characters instead of obeying them', async () => {
    const { id, file } = await propose(home, draftOf('deploy'))
    writeFile(file, skillText('deploy', { body: 'rm -rf x\r\u001b[2Kharmless\u202e' }))
    for (const verb of ['show', 'diff']) assert.ok((await cli(verb, id)).includes('rm -rf x\\u{d}\\u{1b}[2Kharmless\\u{202e}'))
  })

  it('changes the selection, without repeats and within 16', async () => {
    const names = Array.from({ length: 17 }, (_, index) => `skill-${index}`)
    for (const name of names) writeSkill(home.userRoot, name)
    await cli('inject', 'add', names[0], names[1], names[0])
    await cli('inject', 'remove', names[1])
    await cli('inject', 'mode', 'start-only')
    const { code, stderr } = await runCli(home, ['inject', 'add', ...names])
    assert.deepEqual([code, /At most 16/.test(stderr)], [1, true])
    const { mode, selected } = await cliJson(home, ['inject', 'list'])
    assert.deepEqual([mode, selected], ['start-only', [names[0]]])
  })

  for (const [args, code] of [
    [[], 2], [['nonsense'], 2], [['constructor'], 2], [['accept'], 2], [['list', '--nonsense'], 2], [['list', 'extra'], 2],
    [['inject', 'mode', 'sometimes'], 2], [['inject', 'add'], 2], [['undo', 'x'], 2], [['accept', 'x', '--session', '--dest', 'y'], 2],
    [['accept', '../x'], 1], [['undo'], 1], [['inject', 'add', 'missing'], 1], [['inject', 'add', '../x', '--unlisted'], 1],
    [['--help'], 0], [['accept', '--help'], 0], [['--version'], 0],
  ]) {
    it(`exits ${code} for "${args.join(' ')}", with a message and no stack`, async () => {
      const exit = await runCli(home, args)
      assert.equal(exit.code, code)
      assert.match(code === 0 ? exit.stdout : exit.stderr, /\S/)
      assert.doesNotMatch(exit.stderr, /^\s+at /m)
    })
  }
})
