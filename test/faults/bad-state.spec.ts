import assert from 'node:assert/strict'
import { execFileSync, spawnSync } from 'node:child_process'
import { chmodSync, copyFileSync, cpSync, mkdirSync, readdirSync, rmSync, statSync, truncateSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { undo } from '../../core/features/upkeep/undo.ts'
import { listRecords } from '../../core/library/skills/records.ts'
import { acceptCandidate } from '../../core/features/review/accept.ts'
import { listPending } from '../../core/library/candidate.ts'
import { changeSelection } from '../../core/library/selection/change-selection.ts'
import { readSelection } from '../../core/library/selection/selection.ts'
import { CLI_PATH, runCli } from '../support/cli.ts'
import { createDesk, draftOf, propose, read, refusal, snapshot } from '../support/desk.ts'
import { writeFile, writeSkill } from '../support/home.ts'

describe('state in a bad condition', () => {
  let home, desk, id
  beforeEach(async () => {
    ({ home, desk } = createDesk())
    await changeSelection(desk, { add: [{ path: writeSkill(home.userRoot, 'chosen') }] })
    await acceptCandidate(desk, (await propose(home, draftOf('first'))).id)
    id = (await propose(home, draftOf('second'))).id
  })
  const setAside = () => Object.values(snapshot(join(home.stateDir, 'damaged')))

  for (const [what, damage] of [
    ['truncated', (text) => text.slice(0, text.length / 2)],
    ['emptied', () => ''],
    ['given a key by hand', (text) => text.replace('{', '{ "note": "mine",')],
  ]) {
    for (const file of ['selection.json', 'format.json', 'journal/00000001.json', 'pending']) {
      it(`sets aside and reports ${file} when ${what}`, async () => {
        const path = join(home.stateDir, file === 'pending' ? `pending/${id}.json` : file)
        const damaged = damage(read(path))
        writeFile(path, damaged)
        for (const args of [['inject', 'mode', 'start-only'], ['history']]) assert.equal((await runCli(home, args)).code, 0)
        assert.match((await runCli(home, ['list'])).stdout, /damaged state file was set aside/)
        assert.deepEqual(setAside(), [damaged])
        assert.deepEqual(Object.keys(snapshot(join(home.stateDir, 'candidates', id))), ['second/SKILL.md'])
      })
    }
  }

  it('sets aside a record that was edited by hand rather than have Undo rewrite it', async () => {
    const path = join(home.stateDir, 'records', readdirSync(join(home.stateDir, 'records'))[0])
    const edited = read(path).replace('{', '{ "note": "mine",')
    writeFile(path, edited)
    await undo(desk)
    assert.deepEqual(setAside(), [edited])
  })

  it('sets aside a journal entry whose path was made relative, and undoes nothing by it', async () => {
    const path = join(home.stateDir, 'journal', '00000001.json')
    writeFile(path, read(path).replace('$DSH_HOME/skill-desk/pending/', ''))
    assert.match((await runCli(home, ['undo'])).stderr, /Nothing was undone/)
    assert.deepEqual([setAside().length, snapshot(home.workspace)], [1, {}])
  })

  it('does not empty a record whose earlier state was taken out of the journal by hand', async () => {
    const path = join(home.stateDir, 'journal', '00000001.json')
    const entry = JSON.parse(read(path))
    entry.files.find(({ shared }) => shared).before = null
    writeFile(path, JSON.stringify(entry))
    await undo(desk)
    assert.deepEqual([[...listRecords(desk)].length, setAside()], [1, []])
  })

  it('says in the very command that finds it why a candidate or the selection is gone', async () => {
    for (const [file, args, code] of [[`pending/${id}.json`, ['accept', id], 1], ['selection.json', ['inject', 'list', '--json'], 0]]) {
      writeFile(join(home.stateDir, file), '{')
      const exit = await runCli(home, args)
      assert.deepEqual([exit.code, exit.stderr.match(/set aside: .*damaged.\d+-(.*)/)?.[1]], [code, file.replace('/', '-')])
    }
  })

  it('does not undo the change before the latest because the latest is damaged', async () => {
    await acceptCandidate(desk, id)
    writeFile(join(home.stateDir, 'journal', '00000002.json'), '{')
    await assert.rejects(undo(desk), refusal('damaged'))
    assert.deepEqual(Object.keys(snapshot(home.userRoot)), ['chosen/SKILL.md', 'first/SKILL.md', 'second/SKILL.md'])
  })

  it('reads a state file that was saved with a byte order mark and CRLF', () => {
    const path = join(home.stateDir, 'selection.json')
    writeFile(path, `\uFEFF${read(path).replaceAll('\n', '\r\n')}`)
    assert.deepEqual([readSelection(desk).skills.length, setAside()], [1, []])
  })

  it('refuses state of a newer format and leaves it untouched', async () => {
    writeFile(join(home.stateDir, 'format.json'), '{ "format": 2 }')
    const before = snapshot(home.dshHome)
    for (const args of [['list'], ['accept', id], ['undo'], ['inject', 'remove', 'chosen']]) {
      const { code, stderr } = await runCli(home, args)
      assert.deepEqual([code, /newer Skill Desk/.test(stderr)], [1, true])
    }
    await assert.rejects(propose(home, draftOf('third')), refusal('newer-format'))
    assert.deepEqual(snapshot(home.dshHome), before)
  })

  it('starts afresh in a home that was deleted while running', async () => {
    rmSync(home.dshHome, { recursive: true })
    await assert.rejects(acceptCandidate(desk, id), refusal('not-found'))
    await acceptCandidate(desk, (await propose(home, draftOf('third'))).id)
    assert.deepEqual(Object.keys(snapshot(home.userRoot)), ['third/SKILL.md'])
  })

  it('keeps the state folder private to the user', () => {
    assert.equal(statSync(home.stateDir).mode & 0o077, 0)
  })

  it('refuses a candidate past 2 MB without reading it', async () => {
    truncateSync(join(home.stateDir, 'candidates', id, 'second', 'SKILL.md'), 3e9)
    const { code, stderr } = await runCli(home, ['accept', id], { env: { NODE_OPTIONS: '--max-old-space-size=64' } })
    assert.deepEqual([code, /2 MB limit/.test(stderr)], [1, true])
  })

  it('refuses to accept into a read-only root, and keeps the candidate', () => {
    // Nothing is read-only to the superuser, so the CLI then runs as nobody, from copies that nobody may read.
    const nobody = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined
    const [node, cli] = [join(home.dir, 'node'), join(home.dir, 'dist/cli.cjs')]
    copyFileSync(process.execPath, node)
    // conda-forge's Node is linked against the libraries beside it.
    const libraries = process.report.getReport().sharedObjects.filter((path) => path.startsWith(dirname(dirname(process.execPath))) && path.includes('.so'))
    for (const path of libraries) copyFileSync(path, join(home.dir, basename(path)))
    cpSync(dirname(CLI_PATH), dirname(cli), { recursive: true })
    mkdirSync(home.projectRoot, { recursive: true })
    if (nobody) execFileSync('chown', ['-R', '65534:65534', home.dir])
    chmodSync(home.projectRoot, 0o555)
    const { status, stderr } = spawnSync(node, [cli, 'accept', id, '--project', '.'], { cwd: home.workspace, env: { ...home.env, LD_LIBRARY_PATH: home.dir }, encoding: 'utf8', ...nobody })
    assert.match(stderr, /Nothing was changed: EACCES/)
    assert.deepEqual([status, snapshot(home.projectRoot), listPending(desk).length], [1, {}, 1])
  })
})
