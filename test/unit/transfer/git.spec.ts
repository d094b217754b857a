import assert from 'node:assert/strict'
import { randomBytes } from 'node:crypto'
import { chmodSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { importFrom } from '../../../core/features/transfer/import-skills.ts'
import { parseGitAddress } from '../../../core/features/transfer/sources/git-address.ts'
import { listPending } from '../../../core/library/candidate.ts'
import { CLI_PATH, cliJson, runCli } from '../../support/cli.ts'
import { createDesk, read, refusal, snapshot } from '../../support/desk.ts'
import { gitBackend, serve, TestRepository } from '../../support/git.ts'
import { skillText, tempDir, writeFile, writeSkill } from '../../support/home.ts'
import { startProcess } from '../../support/process.ts'
import { waitFor } from '../../support/wait.ts'

const HUB = 'https://github.com/ana/pack.git'

describe('git addresses', () => {
  for (const [typed, expected] of [
    [' ana/pack ', { url: HUB }], ['ana/pack#v1', { url: HUB, ref: 'v1' }], ['ana/pack/skills/x/@v1', { url: HUB, ref: 'v1', folder: 'skills/x' }],
    ['github.com/ana/pack/', { url: HUB }], ['https://www.github.com/ana/pack?tab=readme-ov-file#readme', { url: HUB }],
    ['https://github.com/ana/pack/blob/main/%E5%91%A8/SKILL.md#L3', { url: HUB, refAndFolder: 'main/周' }],
    ['https://raw.githubusercontent.com/ana/pack/refs/heads/main/x/SKILL.md', { url: HUB, refAndFolder: 'main/x' }],
    ['https://gitlab.com/a/b/c/-/tree/main/x', { url: 'https://gitlab.com/a/b/c', refAndFolder: 'main/x' }],
    ['git@example.com:ana/pack.git#dev', { url: 'git@example.com:ana/pack.git', ref: 'dev' }], ['git+ssh://git@example.com/a', { url: 'ssh://git@example.com/a' }],
    ['https://ana:made-up@example.com/a', { url: 'https://ana:made-up@example.com/a', source: 'https://example.com/a' }],
  ] as const) {
    it(`reads ${typed}`, () => assert.deepEqual(JSON.parse(JSON.stringify(parseGitAddress(typed))), { source: expected.url, ...expected }))
  }

  for (const typed of ['--upload-pack=x', '-u@host:a', 'ext::sh -c x', 'ssh://-oProxyCommand=x/a', 'git@host.com:-x', './a/b', '/a/b', '../b', 'C:\\a', 'ftp://a/b', 'https://a/b\nc']) {
    it(`takes ${JSON.stringify(typed)} for none`, () => assert.equal(parseGitAddress(typed), undefined))
  }

  for (const ref of ['--upload-pack=x', 'main:refs/heads/x', '+main', '', '*']) {
    it(`refuses the ref "${ref}"`, () => assert.throws(() => parseGitAddress('ana/pack', ref), refusal('invalid')))
  }
})

describe('importing from git', () => {
  let home, desk, repository, temporary, server
  const run = (args: string[], env = {}) => runCli(home, ['import', ...args], { env: { TMPDIR: temporary, ...env } })
  const imported = async (...args: string[]) => {
    const { stdout, stderr } = await run([...args, '--json'])
    assert.equal(stderr, '')
    return JSON.parse(stdout)
  }
  const namesIn = async (...args: string[]) => (await imported(...args)).map(({ name }) => name)
  const configure = (text: string) => writeFile(join(home.userHome, '.gitconfig'), `[url "file://${dirname(dirname(repository.dir))}/"]\n  insteadOf = https://github.com/\n${text}`)
  const script = (path: string, body: string) => (chmodSync(writeFile(path, `#!/bin/sh\n${body}\n`), 0o755), path)
  const assertRefused = ({ code, stderr }, message: RegExp) => {
    assert.match(stderr, message)
    assert.deepEqual([code, listPending(desk)], [1, []])
  }

  beforeEach(() => {
    ;({ home, desk } = createDesk())
    temporary = tempDir()
    repository = new TestRepository({ 'skills/a/SKILL.md': skillText('a', { body: '[s](../../shared/s.md)' }), 'skills/b/SKILL.md': skillText('b'), 'shared/s.md': 'S.' })
    configure('')
  })
  afterEach(() => {
    server?.close()
    assert.deepEqual(readdirSync(temporary), [], 'the download is removed')
  })

  it('takes owner/repo, and remembers the source and the commit', async () => {
    script(join(repository.dir, 'skills/b/run.sh'), 'ls')
    const commit = repository.commit('Add a script')
    const [, { id }] = await imported('ana/pack')
    const { source, commit: remembered, file } = (await cliJson(home, ['show', id])).imported
    assert.deepEqual([source, remembered, file], [HUB, commit, 'skills/b/SKILL.md'])
    assert.deepEqual(snapshot(home.userRoot), {})
    await cliJson(home, ['accept', id])
    assert.ok(statSync(join(home.userRoot, 'b/run.sh')).mode & 0o100)
    assert.deepEqual((await imported('https://github.com/ana/pack')).map(({ outcome }) => outcome), ['present', 'present'])
  })

  it('takes a link to a folder on a branch with a slash, with the shared files around it', async () => {
    repository.git('switch', '--quiet', '--create', 'feature/x')
    repository.commit('Edit', { 'shared/s.md': 'On the branch.' })
    repository.git('switch', '--quiet', 'main')
    const [only, ...others] = await imported('https://github.com/ana/pack/tree/feature/x/skills/a')
    await cliJson(home, ['accept', only.id])
    assert.deepEqual([others, read(join(home.userRoot, 'a/upstream/shared/s.md'))], [[], 'On the branch.'])
  })

  it('takes a tag, a whole commit id and a short one', async () => {
    const first = repository.git('rev-parse', 'HEAD')
    repository.git('tag', '--annotate', 'v1', '--message', 'One')
    repository.commit('Add c', { 'skills/c/SKILL.md': skillText('c') })
    for (const args of [['ana/pack#v1'], ['ana/pack', '--ref', first], [`ana/pack@${first.slice(0, 8)}`]]) assert.deepEqual(await namesIn(...args), ['a', 'b'])
  })

  it('takes only the named skills, and says which there are', async () => {
    assertRefused(await run(['ana/pack', 'b', 'nope']), /no skill "nope". It has: a, b/)
    assert.deepEqual(await namesIn('ana/pack', 'b'), ['b'])
  })

  it('lists each skill with its cost and overlap, and files nothing', async () => {
    const logs = { description: 'Rotate and compress old log files when a disk fills up.', body: 'Find large logs, gzip them, and delete archives older than a month.' }
    writeSkill(home.userRoot, 'rotate-logs', logs)
    repository.commit('Add', { 'skills/log-rotation/SKILL.md': skillText('log-rotation', logs) })
    const { stdout } = await run(['ana/pack', '--list'])
    assert.match(stdout, /^log-rotation {2}\(does the same task as your rotate-logs; about \d+ tokens when loaded, \d+ in the catalog\)\n {4}Rotate and compress/m)
    assert.deepEqual(listPending(desk), [])
  })

  it('does not take a skill for its namesake from another repository', async () => {
    await cliJson(home, ['accept', (await imported('ana/pack', 'b'))[0].id])
    const other = new TestRepository({ 'b/SKILL.md': skillText('b', { body: 'Theirs.' }) }, join(tempDir(), 'toolbox'))
    assert.deepEqual(await namesIn(other.url), ['toolbox-b'])
    assert.deepEqual((await imported(other.url)).map(({ outcome, name }) => [outcome, name]), [['present', 'toolbox-b']])
  })

  it('reads a git server and a plain web server, and stores no password', async () => {
    const root = dirname(repository.dir)
    repository.git('update-server-info')
    const smart = gitBackend(root)
    server = await serve((request, response) => {
      const file = join(repository.dir, '.git', request.url.replace(/^\/plain|\?.*/g, ''))
      if (request.url.startsWith('/plain')) return existsSync(file) ? response.end(readFileSync(file)) : response.writeHead(404).end()
      return request.headers.authorization ? smart(request, response) : response.writeHead(401, { 'WWW-Authenticate': 'Basic' }).end()
    })
    assert.deepEqual(await namesIn(`${server.url.replace('//', '//ana:made-up-word@')}/pack.git`, 'a'), ['a'])
    assert.deepEqual(await namesIn(`${server.url}/plain`, 'b'), ['b'])
    assert.ok(!JSON.stringify(snapshot(home.stateDir)).includes('made-up-word'))
  })

  it('asks for no password, even where a program for that is set', async () => {
    server = await serve((_, response) => response.writeHead(401, { 'WWW-Authenticate': 'Basic' }).end())
    const asker = script(join(home.dir, 'ask'), `touch "${home.dir}/asked"`)
    configure(`[core]\n  askPass = ${asker}\n`)
    assertRefused(await run([`${server.url}/private.git`], { GIT_ASKPASS: asker, SSH_ASKPASS: asker }), /private and git has no credentials/)
    assert.ok(!existsSync(join(home.dir, 'asked')))
  })

  it('uses the person’s own ssh command', async () => {
    configure(`[core]\n  sshCommand = ${script(join(home.dir, 'ssh'), 'for last; do :; done; exec sh -c "$last"')}\n`)
    assert.deepEqual(await namesIn(`git@localhost:${repository.dir}`), ['a', 'b'])
  })

  it('runs no hook or filter, and leaves alone the repository of a hook that started it', async () => {
    const hooks = join(home.dir, 'template/hooks')
    for (const name of ['post-checkout', 'reference-transaction']) script(join(hooks, name), `touch "${home.dir}/ran"`)
    configure(`[core]\n  hooksPath = ${hooks}\n[init]\n  templateDir = ${dirname(hooks)}\n[filter "x"]\n  smudge = ${join(hooks, 'post-checkout')}\n`)
    const commit = repository.commit('Filter', { '.gitattributes': '* filter=x' })
    const own = join(home.dir, 'own')
    const { code } = await run(['ana/pack', '--ref', commit.slice(0, 8)], { GIT_DIR: own, GIT_OBJECT_DIRECTORY: own })
    assert.deepEqual([code, existsSync(join(home.dir, 'ran')), existsSync(own)], [0, false, false])
  })

  for (const [what, args, message] of [
    ['a repository that does not exist', () => ['ana/nothing'], /git could not read https:\/\/github.com\/ana\/nothing.git: .*not appear to be a git repository/],
    ['a wrong ref', () => ['ana/pack#nope'], /has no branch, tag or commit "nope"/],
    ['a wrong commit', () => ['ana/pack#abcdef12'], /has no branch, tag or commit "abcdef12"/],
    ['a wrong folder', () => ['https://github.com/ana/pack/tree/main/nope'], /has no folder nope/],
    ['a folder without skills', () => ['ana/pack/shared'], /holds no skill/],
    ['an empty repository', () => [new TestRepository().url], /may be empty/],
    ['a transport that runs a command', () => ['ext::sh -c true'], /not the address of a git repository/],
    ['a ref for a folder', () => [repository.dir, '--ref', 'main'], /Only a git address has a ref/],
    ['a typo in a path, without asking GitHub', () => (writeSkill(join(home.workspace, 'ana'), 'x'), ['ana/pack']), /There is no file or folder/],
  ] as const) {
    it(`refuses ${what}`, async () => assertRefused(await run(args()), message))
  }

  it('says that git is missing', async () => assertRefused(await run(['ana/pack'], { PATH: tempDir() }), /git is not installed/))

  it('gives up on a server that does not answer', async () => {
    server = await serve(() => undefined)
    assertRefused(await run([`${server.url}/a.git`, '--timeout', '1']), /did not answer for 1 seconds/)
  })

  it('stops git at Ctrl+C', async () => {
    let isClosed = false
    server = await serve((request) => request.socket.on('close', () => (isClosed = true)))
    const { child, exit } = startProcess(process.execPath, [CLI_PATH, 'import', `${server.url}/a.git`], { env: { ...home.env, TMPDIR: temporary } })
    await waitFor('a request', () => server.requests.length > 0)
    child.kill('SIGINT')
    assertRefused(await exit, /^Cancelled/)
    await waitFor('the connection to close', () => isClosed)
  })

  it('refuses a download past the limit', async () => {
    repository.commit('Add a film', { 'film.bin': randomBytes(2 ** 21) })
    await assert.rejects(importFrom(desk, repository.url, { maxDownloadBytes: 2 ** 20 }), refusal('limit', /1 MB limit for a repository/))
  })

  it('refuses skills past the limit, and still lists and takes the others', async () => {
    repository.commit('Add data', Object.fromEntries(Array.from({ length: 101 }, (_, index) => [`skills/a/${index}.bin`, Buffer.alloc(2 ** 20)])))
    assertRefused(await run(['ana/pack']), /100 MB limit/)
    assert.deepEqual([await namesIn('ana/pack', '--list'), await namesIn('ana/pack', 'b')], [['a', 'b'], ['b']])
  })
})
