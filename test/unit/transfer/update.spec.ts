import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import { cpSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { acceptCandidate } from '../../../core/features/review/accept.ts'
import { rejectCandidate } from '../../../core/features/review/settle.ts'
import { checkForUpdates } from '../../../core/features/transfer/check-for-updates.ts'
import { importFrom } from '../../../core/features/transfer/import-skills.ts'
import { candidateFile, findCandidate, listPending } from '../../../core/library/candidate.ts'
import { cliJson, runCli } from '../../support/cli.ts'
import { createDesk, propose, read, refusal, snapshot, updateOf } from '../../support/desk.ts'
import { gitBackend, serve, TestRepository } from '../../support/git.ts'
import { skillText, tempDir, writeFile, writeSkill } from '../../support/home.ts'
import { folderOf } from './sources.ts'

const steps = (first = 'First.', last = 'Last.', name = 'demo', middle = 'Second.') =>
  skillText(name, { description: 'Deploys the shop.', body: [first, middle, 'Third.', 'Fourth.', last].join('\n\n') })
const FILE = 'skills/demo/SKILL.md'

describe('checking for updates', () => {
  let home, desk, repository, own
  const check = (names?: string[]) => checkForUpdates(desk, { cwds: [home.workspace], names })
  const outcomes = async () => (await check()).map(({ outcome, name }) => `${outcome} ${name}`)
  const take = async (source: string, names?: string[]) => {
    for (const { id } of await importFrom(desk, source, { names, cwds: [home.workspace] })) await acceptCandidate(desk, id)
  }
  const acceptUpdate = async () => {
    const filed = (await check()).find(({ outcome }) => outcome === 'filed')
    await acceptCandidate(desk, filed.id)
    return filed
  }
  const edit = (path: string, from: string, to: string) => writeFile(path, read(path).replace(from, to))

  beforeEach(() => {
    ;({ home, desk } = createDesk())
    repository = new TestRepository({ [FILE]: steps(), 'skills/demo/run.sh': 'one\n', 'skills/demo/old.md': 'Old.' })
    own = join(home.userRoot, 'demo/SKILL.md')
  })

  it('files a change with its commits, merged with the person’s edits and with our translations', async () => {
    const middle = 'Run ${CLAUDE_SKILL_DIR}/run.sh.'
    repository.commit('Use the script', { [FILE]: steps('First.', 'Last.', 'demo', middle) })
    await take(repository.url)
    edit(own, 'Last.', 'Mine.')
    repository.commit('Reword the start', { [FILE]: steps('Theirs.', 'Last.', 'demo', middle) })
    repository.commit('Edit the README', { 'README.md': '' })
    repository.commit('Change the script', { 'skills/demo/run.sh': 'two\n', 'skills/demo/old.md': null })
    const before = snapshot(home.userRoot)
    const { stdout, code } = await runCli(home, ['update'])
    assert.match(stdout, /^\w{10} {2}demo\n {4}\w{7} Change the script \(Ana, [\d-]{10}\)\n {4}\w{7} Reword the start .*\n1 candidate is waiting/)
    assert.deepEqual([code, snapshot(home.userRoot)], [0, before])
    const diff = (await runCli(home, ['diff', stdout.slice(0, 10)])).stdout
    assert.match(diff, /^Commit: \w+ Change the script[^]*^-one\n\+two/m)
    assert.doesNotMatch(diff, /Changed on import/)
    await cliJson(home, ['accept', stdout.slice(0, 10)])
    assert.deepEqual(snapshot(dirname(own)), { 'SKILL.md': steps('Theirs.', 'Mine.', 'demo', 'Run ./run.sh.'), 'run.sh': 'two\n' })
    assert.deepEqual(await outcomes(), ['current demo'])
  })

  it('shows a conflict instead of dropping an edit', async () => {
    await take(repository.url)
    edit(own, 'First.', 'Mine.')
    repository.commit('Reword', { [FILE]: steps('Theirs.') })
    await assert.rejects(acceptUpdate(), refusal('conflict'))
    assert.equal(read(own), steps('Mine.'))
  })

  it('follows a change to a shared file', async () => {
    repository.commit('Share', { [FILE]: steps('[s](../../s.md)'), 's.md': 'One.' })
    await take(repository.url)
    repository.commit('Edit the style', { 's.md': 'Two.' })
    assert.deepEqual((await acceptUpdate()).commits.map(({ subject }) => subject), ['Edit the style'])
    assert.equal(read(join(dirname(own), 'upstream/s.md')), 'Two.')
  })

  it('does not offer a rejected update again until upstream changes the skill', async () => {
    await take(repository.url)
    repository.commit('Reword', { [FILE]: steps('Bad.') })
    await rejectCandidate(desk, (await check())[0].id)
    repository.commit('Edit the README', { 'README.md': '' })
    assert.deepEqual([await outcomes(), listPending(desk)], [['rejected demo'], []])
    repository.commit('Reword again', { [FILE]: steps('Good.') })
    assert.deepEqual((await acceptUpdate()).commits.map(({ subject }) => subject), ['Reword again', 'Reword'])
  })

  it('keeps one candidate, which a newer version replaces unless the person has edited it', async () => {
    await take(repository.url)
    repository.commit('One', { [FILE]: steps('One.') })
    assert.deepEqual([await outcomes(), await outcomes()], [['filed demo'], ['waiting demo']])
    repository.commit('Two', { [FILE]: steps('Two.') })
    assert.deepEqual(await outcomes(), ['filed demo'])
    const [candidate, ...others] = listPending(desk)
    const file = edit(candidateFile(desk, candidate, candidate.proposals[0]), 'Last.', 'Mine.')
    repository.commit('Three', { [FILE]: steps('Three.') })
    assert.deepEqual([others, await outcomes(), read(file)], [[], ['skipped demo'], steps('Two.', 'Mine.')])
  })

  it('does not push aside a drafted lesson, nor change a pinned skill', async () => {
    await take(repository.url)
    repository.commit('Reword', { [FILE]: steps('Theirs.') })
    const { id } = await propose(home, updateOf(own, steps('A lesson.')))
    assert.deepEqual([await outcomes(), listPending(desk).map((each) => each.id)], [['skipped demo'], [id]])
    await cliJson(home, ['pin', 'demo'])
    assert.deepEqual(await outcomes(), ['pinned demo'])
  })

  it('offers the update again after an Undo', async () => {
    await take(repository.url)
    repository.commit('Reword', { [FILE]: steps('Theirs.') })
    await acceptUpdate()
    await check()
    await cliJson(home, ['undo'])
    assert.deepEqual([read(own), await outcomes()], [steps(), ['waiting demo']])
  })

  it('follows a skill that upstream moved, and then renamed', async () => {
    await take(repository.url)
    repository.git('mv', 'skills', 'plugins')
    repository.commit('Move')
    assert.deepEqual((await check()).map(({ outcome, movedTo }) => [outcome, movedTo]), [['current', 'plugins/demo/SKILL.md']])
    repository.git('mv', 'plugins/demo', 'plugins/ship')
    repository.commit('Rename', { 'plugins/ship/SKILL.md': steps('First.', 'Last.', 'ship') })
    await acceptUpdate()
    assert.deepEqual([read(join(home.userRoot, 'ship/SKILL.md')), await outcomes()], [steps('First.', 'Last.', 'ship'), ['current ship']])
  })

  it('follows a skill that the person renamed and moved to a project', async () => {
    await take(repository.url)
    await cliJson(home, ['rename', 'demo', 'mine'])
    await cliJson(home, ['move', 'mine', '--project', home.workspace])
    repository.commit('Reword', { [FILE]: steps('Theirs.') })
    await acceptUpdate()
    assert.equal(read(join(home.projectRoot, 'mine/SKILL.md')), steps('Theirs.', 'Last.', 'mine'))
  })

  it('reports a removed skill, and takes no namesake or look-alike for it', async () => {
    repository.commit('Add others', { 'skills/twin/SKILL.md': steps('First.', 'Last.', 'twin'), 'other/demo/SKILL.md': skillText('demo') })
    await take(repository.url, ['skills/demo'])
    repository.commit('Remove', { 'skills/demo': null })
    const { stdout, code } = await runCli(home, ['update'])
    assert.match(stdout, /demo was removed from file:.* Your copy stays/)
    assert.deepEqual([code, listPending(desk)], [0, []])
  })

  it('keeps the name of a skill when upstream adds a namesake', async () => {
    await take(repository.url)
    repository.commit('Add a namesake', { 'other/demo/SKILL.md': skillText('demo') })
    assert.deepEqual(await outcomes(), ['current demo'])
  })

  it('stays on its branch or tag', async () => {
    repository.git('tag', '--annotate', 'v1', '--message', 'One')
    await take(`${repository.url}#v1`)
    repository.commit('Reword', { [FILE]: steps('Theirs.') })
    assert.deepEqual(await outcomes(), ['current demo'])
  })

  it('switches to another ref when it is imported from there, even if the skill is the same', async () => {
    repository.git('tag', 'v1')
    await take(`${repository.url}#v1`)
    edit(own, 'Last.', 'Mine.')
    assert.equal((await importFrom(desk, repository.url))[0].outcome, 'present')
    repository.commit('Reword', { [FILE]: steps('Theirs.') })
    await acceptUpdate()
    assert.equal(read(own), steps('Theirs.', 'Mine.'))
  })

  it('still files an update after upstream rewrote its history', async () => {
    await take(repository.url)
    writeFile(join(repository.dir, FILE), steps('Theirs.'))
    repository.git('commit', '--quiet', '--all', '--amend', '--message', 'Start again')
    assert.match(findCandidate(desk, (await acceptUpdate()).id).reason, /not in the recent history/)
    assert.equal(read(own), steps('Theirs.'))
  })

  it('follows a skill that was copied by hand, once its repository is imported', async () => {
    cpSync(join(repository.dir, 'skills'), home.userRoot, { recursive: true })
    assert.equal((await importFrom(desk, repository.url))[0].outcome, 'present')
    repository.commit('Reword', { [FILE]: steps('Theirs.') })
    assert.deepEqual(await outcomes(), ['filed demo'])
  })

  it('follows a folder, and is not failed by one that has gone', async () => {
    const source = folderOf({ [FILE]: steps() })
    await take(source)
    writeFile(join(source, FILE), steps('Theirs.'))
    await acceptUpdate()
    rmSync(source, { recursive: true })
    assert.deepEqual([read(own), await outcomes()], [steps('Theirs.'), ['skipped demo']])
  })

  it('withdraws a waiting update that upstream took back, but not a switch to another ref', async () => {
    await take(repository.url)
    repository.commit('Break it', { [FILE]: steps('Bad.') })
    const [{ id }] = await check()
    repository.git('branch', 'dev')
    repository.git('revert', '--no-edit', 'HEAD')
    assert.deepEqual([await outcomes(), listPending(desk), findCandidate(desk, id).settled.as], [['withdrawn demo'], [], 'superseded'])
    await importFrom(desk, `${repository.url}#dev`)
    assert.deepEqual([await outcomes(), listPending(desk).length], [['current demo'], 1])
  })

  it('follows the ref that was imported last while the skill was still waiting', async () => {
    repository.git('checkout', '-qb', 'dev')
    await importFrom(desk, `${repository.url}#main`)
    await take(`${repository.url}#dev`)
    repository.commit('Reword', { [FILE]: steps('On dev.') })
    assert.deepEqual(await outcomes(), ['filed demo'])
  })

  it('follows a repository that moved, once it is imported from its new address', async () => {
    await take(repository.url)
    edit(own, 'Last.', 'Mine.')
    const dir = join(tempDir(), 'bo/moved')
    cpSync(repository.dir, dir, { recursive: true })
    rmSync(repository.dir, { recursive: true })
    const moved = new TestRepository({ [FILE]: steps('Theirs.') }, dir)
    await take(moved.url)
    assert.deepEqual([read(own), await outcomes()], [steps('Theirs.', 'Mine.'), ['current demo']])
  })

  it('follows a fork only after an accept, even for a skill that is the same there', async () => {
    await take(repository.url)
    const dir = join(tempDir(), 'fork')
    cpSync(repository.dir, dir, { recursive: true })
    const [{ id }] = await importFrom(desk, `git+file://${dir}`)
    assert.match(findCandidate(desk, id).reason, /it follows this source and no longer .*pack\.git/)
    await rejectCandidate(desk, id)
    repository.commit('Reword', { [FILE]: steps('Theirs.') })
    assert.deepEqual(await outcomes(), ['filed demo'])
    await rejectCandidate(desk, listPending(desk)[0].id)
    await take(`git+file://${dir}`)
    assert.deepEqual((await check()).map(({ outcome, source }) => [outcome, source]), [['current', `file://${dir}`]])
  })

  it('files a waiting update again if the skill went back to an earlier version meanwhile', async () => {
    await take(repository.url)
    repository.commit('Reword', { [FILE]: steps('Theirs.') })
    await acceptUpdate()
    repository.commit('Reword the end', { [FILE]: steps('Theirs.', 'New end.') })
    await check()
    await cliJson(home, ['restore', 'demo', '1'])
    await acceptUpdate()
    assert.deepEqual([read(own), listPending(desk)], [steps('Theirs.', 'New end.'), []])
  })

  it('still follows a skill that was deleted and restored, and offers again the update that a restore took back', async () => {
    await take(repository.url)
    await cliJson(home, ['delete', 'demo'])
    await cliJson(home, ['restore', 'demo', '1'])
    repository.commit('Reword', { [FILE]: steps('Theirs.') })
    await acceptUpdate()
    await cliJson(home, ['restore', 'demo', '1'])
    repository.commit('Reword the end', { [FILE]: steps('Theirs.', 'New end.') })
    await acceptUpdate()
    assert.equal(read(own), steps('Theirs.', 'New end.'))
  })

  it('does not bring back a line of an update that the person removed', async () => {
    await take(repository.url)
    repository.commit('Add a step', { [FILE]: steps('First.\n\nAdded.') })
    await acceptUpdate()
    edit(own, '\n\nAdded.', '')
    repository.commit('Reword the end', { [FILE]: steps('First.\n\nAdded.', 'New end.') })
    await acceptUpdate()
    assert.equal(read(own), steps('First.', 'New end.'))
  })

  describe('with a renamed file', () => {
    const script = (first = 'echo first', last = 'echo last') => [first, 'echo 2', 'echo 3', 'echo 4', 'echo 5', last, ''].join('\n')
    const files = () => ({ ...snapshot(dirname(own)), 'SKILL.md': undefined, 'old.md': undefined })
    const only = (name: string, text: string) => ({ [name]: text, 'SKILL.md': undefined, 'old.md': undefined })
    beforeEach(async () => {
      repository.commit('Write the script', { 'skills/demo/run.sh': script() })
      await take(repository.url)
    })

    it('brings upstream’s fix to the file that the person renamed', async () => {
      await cliJson(home, ['rename', 'demo', 'run.sh', 'bin/go.sh'])
      for (const fix of ['echo fixed', 'echo fixed again']) {
        repository.commit('Fix', { 'skills/demo/run.sh': script(fix) })
        await acceptUpdate()
        assert.deepEqual(files(), only('bin/go.sh', script(fix)))
      }
    })

    it('brings the person’s edit to the file that upstream renamed', async () => {
      edit(join(dirname(own), 'run.sh'), 'last', 'mine')
      repository.commit('Rename', { 'skills/demo/run.sh': null, 'skills/demo/go.sh': script('echo theirs') })
      await acceptUpdate()
      assert.deepEqual(files(), only('go.sh', script('echo theirs', 'echo mine')))
    })

    it('merges a file that both renamed alike', async () => {
      await cliJson(home, ['rename', 'demo', 'run.sh', 'go.sh'])
      repository.commit('Rename', { 'skills/demo/run.sh': null, 'skills/demo/go.sh': script('echo theirs') })
      await acceptUpdate()
      assert.deepEqual(files(), only('go.sh', script('echo theirs')))
    })

    for (const [title, mine] of Object.entries({ 'only starts alike': { 'backup.sh': 'echo first\necho 2\necho 3\ntar c .\n' }, 'could be either of two': { 'copy.sh': script(), 'mine.sh': script('echo first', 'echo mine') } }))
      it(`changes no file of the person’s that ${title}`, async () => {
        rmSync(join(dirname(own), 'run.sh'))
        for (const [name, text] of Object.entries(mine)) writeFile(join(dirname(own), name), text)
        repository.commit('Fix', { 'skills/demo/run.sh': script('echo fixed') })
        await acceptUpdate()
        assert.deepEqual(files(), { ...mine, 'SKILL.md': undefined, 'old.md': undefined })
      })

    for (const renamer of ['the person', 'upstream'])
      it(`shows a conflict in the file that ${renamer} renamed, under its new name`, async () => {
        edit(join(dirname(own), 'run.sh'), 'first', 'mine')
        if (renamer === 'upstream') repository.commit('Rename', { 'skills/demo/run.sh': null, 'skills/demo/go.sh': script('echo theirs') })
        else {
          await cliJson(home, ['rename', 'demo', 'run.sh', 'go.sh'])
          repository.commit('Fix', { 'skills/demo/run.sh': script('echo theirs') })
        }
        const [{ id }] = await check()
        assert.match((await runCli(home, ['accept', id])).stderr, /go\.sh has a conflict marker/)
        const candidate = findCandidate(desk, id)
        const file = join(dirname(candidateFile(desk, candidate, candidate.proposals[0])), 'go.sh')
        assert.match(read(file), /echo mine[^]*echo theirs|echo theirs[^]*echo mine/)
        writeFile(file, script('echo both'))
        await acceptCandidate(desk, id)
        assert.deepEqual(files(), only('go.sh', script('echo both')))
      })

    it('keeps and names an edited file where upstream now has a folder', async () => {
      writeFile(join(dirname(own), 'run.sh'), 'mine\n')
      repository.commit('Split', { 'skills/demo/run.sh': null, 'skills/demo/run.sh/x': 'x\n' })
      const [{ id }] = await check()
      assert.match((await runCli(home, ['diff', id])).stdout, /stay as you have them: run\.sh/)
      await acceptCandidate(desk, id)
      assert.deepEqual(files(), only('run.sh', 'mine\n'))
    })
  })

  describe('in a project', () => {
    const IN_PROJECT = '.dsh/skills/demo/SKILL.md'
    let project
    const acceptAll = async (cwd: string, ...flags: string[]) => cliJson(home, ['accept', ...listPending(desk).map(({ id }) => id), ...flags], { cwd })
    const updateIn = async (cwd: string) => (await cliJson(home, ['update'], { cwd })).map(({ outcome }) => outcome)
    beforeEach(async () => {
      project = new TestRepository({}, join(tempDir(), 'shop'))
      await importFrom(desk, repository.url)
      await acceptAll(project.dir, '--project', project.dir)
      project.commit('Add the skill')
      repository.commit('Reword', { [FILE]: steps('Theirs.') })
    })

    it('imports the skill afresh for another project, without the first one’s edits', async () => {
      project.commit('Add notes', { '.dsh/skills/demo/client.md': 'Private.' })
      await updateIn(project.dir)
      const other = new TestRepository({}, join(tempDir(), 'blog'))
      const [{ id }] = await cliJson(home, ['import', repository.url], { cwd: other.dir })
      await cliJson(home, ['accept', id, '--project', other.dir])
      assert.deepEqual(Object.keys(snapshot(join(other.dir, '.dsh/skills/demo'))), ['SKILL.md', 'old.md', 'run.sh'])
      assert.deepEqual([read(join(project.dir, IN_PROJECT)), listPending(desk).length], [steps(), 1])
    })

    it('updates the worktree that the person is in, and then the other one', async () => {
      const worktree = join(tempDir(), 'worktree')
      project.git('worktree', 'add', '-q', worktree)
      const texts = () => [worktree, project.dir].map((dir) => read(join(dir, IN_PROJECT)))
      await updateIn(project.dir)
      await updateIn(worktree)
      await acceptAll(worktree)
      assert.deepEqual([texts(), await updateIn(worktree), await updateIn(project.dir)], [[steps('Theirs.'), steps()], ['current'], ['filed']])
      await acceptAll(project.dir)
      assert.deepEqual([texts(), await updateIn(worktree), await updateIn(project.dir)], [[steps('Theirs.'), steps('Theirs.')], ['current'], ['current']])
    })

    it('offers an update again on a branch that lacks it, and keeps that branch’s edits', async () => {
      project.git('checkout', '-qb', 'try')
      await updateIn(project.dir)
      await acceptAll(project.dir)
      project.commit('Update the skill')
      project.git('checkout', '-q', 'main')
      edit(join(project.dir, IN_PROJECT), 'Last.', 'Mine.')
      assert.deepEqual(await updateIn(project.dir), ['filed'])
      await acceptAll(project.dir)
      assert.deepEqual([read(join(project.dir, IN_PROJECT)), await updateIn(project.dir)], [steps('Theirs.', 'Mine.'), ['current']])
    })

    for (const change of ['edited the line', 'renamed the file'])
      it(`does not offer an update again after the person ${change} that it added`, async () => {
        const added = change === 'edited the line' ? { [FILE]: steps('First.\n\nWait 30 seconds.') } : { [FILE]: steps(), 'skills/demo/new.sh': 'echo new\n' }
        repository.commit('Add', added)
        await updateIn(project.dir)
        await acceptAll(project.dir)
        if (change === 'edited the line') edit(join(project.dir, IN_PROJECT), '30', '90')
        else await cliJson(home, ['rename', 'demo', 'new.sh', 'go.sh'], { cwd: project.dir })
        assert.deepEqual(await updateIn(project.dir), ['current'])
      })

    it('does not offer an update again whose change the person edited out before accepting', async () => {
      await updateIn(project.dir)
      const [candidate] = listPending(desk)
      writeFile(candidateFile(desk, candidate, candidate.proposals[0]), steps())
      await acceptAll(project.dir)
      assert.deepEqual(await updateIn(project.dir), ['current'])
    })
  })

  it('names the submodules that it does not read', async () => {
    const addSubmodule = (to: TestRepository) => {
      to.git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},skills/theirs`)
      to.git('commit', '-qm', 'Add a submodule')
      return to.url
    }
    const url = addSubmodule(repository)
    const outputs = [await runCli(home, ['import', url, '--list']), await runCli(home, ['import', url]), await runCli(home, ['import', addSubmodule(new TestRepository())])]
    for (const { stdout, stderr } of outputs) assert.match(stdout + stderr, /Submodules are not read: skills\/theirs\./)
  })

  it('goes on past a source that fails, and checks only the named skills', async () => {
    const lost = new TestRepository({ 'a/SKILL.md': skillText('a'), 'b/SKILL.md': skillText('b') })
    for (const { url } of [lost, repository]) await take(url)
    rmSync(lost.dir, { recursive: true })
    repository.commit('Reword', { [FILE]: steps('Theirs.') })
    const { stdout, code } = await runCli(home, ['update'])
    assert.match(stdout, /demo\n.*\nCould not update a and 1 more: git could not read/)
    assert.deepEqual([code, (await runCli(home, ['update', 'demo'])).code], [1, 0])
    writeSkill(home.userRoot, 'by-hand')
    await assert.rejects(check(['by-hand']), refusal('not-found', /has no upstream/))
  })

  it('goes to the network only when asked, and downloads nothing twice', async () => {
    const server = await serve(gitBackend(dirname(repository.dir)))
    const requestsOf = async (...commands: string[][]) => {
      server.requests.length = 0
      for (const args of commands) await cliJson(home, args)
      return server.requests.length
    }
    try {
      await take(`${server.url}/pack.git`)
      assert.equal(await requestsOf(['list'], ['check'], ['search', 'shop']), 0)
      const asking = await requestsOf(['update'])
      repository.commit('Edit the README', { 'README.md': '' })
      assert.ok((await requestsOf(['update'])) > asking)
      assert.equal(await requestsOf(['update']), asking)
    } finally {
      server.close()
    }
  })

  describe('of skills that "npx skills" installed', () => {
    const FILES: [string, string][] = [['SKILL.md', steps()], ['old.md', 'Old.'], ['run.sh', 'one\n']]
    const sha256 = (parts: string[]) => createHash('sha256').update(parts.join('')).digest('hex')
    const install = (root: string, lockFile: string, entry: object) => {
      cpSync(join(repository.dir, 'skills/demo'), join(root, 'demo'), { recursive: true })
      const source = repository.url.replace('git+', '')
      writeFile(lockFile, JSON.stringify({ version: 3, skills: { demo: { source, sourceType: 'git', skillPath: FILE, ...entry }, gone: { source } } }))
      return join(root, 'demo/SKILL.md')
    }
    const forUser = (entry: object) => install(join(home.agentsHome, 'skills'), join(home.agentsHome, '.skill-lock.json'), entry)
    const forProject = (entry: object) => install(join(home.workspace, '.agents/skills'), join(home.workspace, 'skills-lock.json'), entry)

    for (const [what, installed] of [
      ['git’s id of the folder', () => forUser({ skillFolderHash: repository.git('rev-parse', 'HEAD:skills/demo') })],
      ['its hash of the files', () => forProject({ computedHash: sha256(FILES.map(([path, text]) => `${path}\0${text.length}\0${text}`)) })],
      ['its older hash of the files', () => forProject({ computedHash: sha256([FILES[1], FILES[2], FILES[0]].flat()) })],
    ] as const) {
      it(`merges the person’s edits, given ${what}`, async () => {
        const path = edit(installed(), 'Last.', 'Mine.')
        writeFile(join(path, '../notes.md'), 'My notes.')
        assert.deepEqual(await outcomes(), ['current demo'])
        repository.commit('Reword', { [FILE]: steps('Theirs.'), 'skills/demo/old.md': null })
        assert.deepEqual((await acceptUpdate()).commits.map(({ subject }) => subject), ['Reword'])
        assert.deepEqual(snapshot(dirname(path)), { 'SKILL.md': steps('Theirs.', 'Mine.'), 'notes.md': 'My notes.', 'run.sh': 'one\n' })
        assert.deepEqual([await outcomes(), snapshot(home.userRoot)], [['current demo'], {}])
      })
    }

    it('follows one that upstream moved, and remembers a rejection', async () => {
      forUser({ skillFolderHash: repository.git('rev-parse', 'HEAD:skills/demo') })
      repository.git('mv', 'skills', 'plugins')
      repository.commit('Move', { 'plugins/demo/SKILL.md': steps('Theirs.') })
      await rejectCandidate(desk, (await check())[0].id)
      assert.deepEqual(await outcomes(), ['rejected demo'])
    })

    it('says so if it cannot tell which version was installed, and keeps the person’s own files', async () => {
      const path = edit(forProject({ computedHash: 'f'.repeat(64) }), 'Last.', 'Mine.')
      writeFile(join(path, '../notes.md'), 'My notes.')
      repository.commit('Reword', { [FILE]: steps('Theirs.') })
      const [{ id }] = await check()
      assert.match(findCandidate(desk, id).reason, /edits of yours are not merged/)
      assert.deepEqual(findCandidate(desk, id).proposals[0].removed, [])
    })

    it('reports a lock file that it cannot read, and a source that is no repository', async () => {
      forUser({ source: '--upload-pack=x' })
      writeFile(join(home.workspace, 'skills-lock.json'), '<<<<<<< HEAD')
      assert.deepEqual(await outcomes(), ['skipped demo', 'failed skills-lock.json'])
    })
  })
})
