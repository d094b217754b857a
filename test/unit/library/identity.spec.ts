import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { unzipSync } from 'fflate'
import { reportInjection } from '../../../core/features/offering/injection/report.ts'
import { InjectionResolver } from '../../../core/features/offering/injection/resolver.ts'
import { acceptCandidate } from '../../../core/features/review/accept.ts'
import { followRename, renameSkill } from '../../../core/features/shelves/rename.ts'
import { undo } from '../../../core/features/upkeep/undo.ts'
import { changeSelection } from '../../../core/library/selection/change-selection.ts'
import { markSkill, readRecord } from '../../../core/library/skills/records.ts'
import { listVersions } from '../../../core/library/skills/versions.ts'
import { runCli } from '../../support/cli.ts'
import { baseAt, createDesk, draftOf, propose, read, refusal, snapshot, updateOf } from '../../support/desk.ts'
import { skillText, tempDir, writeFile, writeSkill } from '../../support/home.ts'

const git = (cwd, ...args) => execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], { cwd, stdio: 'pipe' })
const rootOf = (project) => join(project, '.dsh', 'skills')

describe('a skill stays itself', () => {
  let home, desk
  beforeEach(() => ({ home, desk } = createDesk()))
  const injectedAt = async (cwd) =>
    (await reportInjection(desk, [cwd], new InjectionResolver(desk))).skills.flatMap(({ content }) => content?.match(/<skill_instructions>\n([^]*)\n<\/skill_instructions>/)?.[1] ?? [])
  const link = (target, path) => (mkdirSync(dirname(path), { recursive: true }), symlinkSync(target, path), join(path, 'SKILL.md'))
  function repositoryWith(body) {
    const project = join(tempDir(), 'shop')
    const path = writeSkill(rootOf(project), 'deploy', { body })
    writeFile(join(dirname(path), 'scripts/run.sh'), 'echo')
    for (const args of [['init', '-q'], ['add', '.'], ['commit', '-qm', 'Start']]) git(project, ...args)
    return { project, path }
  }

  describe('through links', () => {
    it('has one set of marks, and is exported once', async () => {
      const real = writeSkill(join(home.agentsHome, 'skills'), 'deploy')
      const linked = link(dirname(real), join(home.userRoot, 'deploy'))
      const { id } = await propose(home, updateOf(linked, skillText('deploy', { body: 'New.' })))
      await markSkill(desk, real, { pinned: true })
      await assert.rejects(acceptCandidate(desk, id), refusal('pinned'))
      await runCli(home, ['export', '--out', 'all.zip'])
      assert.deepEqual(Object.keys(unzipSync(readFileSync(join(home.workspace, 'all.zip')))), ['deploy/SKILL.md'])
    })

    it('keeps every link working after a rename', async () => {
      const real = writeSkill(join(home.agentsHome, 'skills'), 'deploy')
      await renameSkill(desk, link(dirname(real), join(home.userRoot, 'deploy')), 'ship')
      assert.deepEqual([readdirSync(home.userRoot), readdirSync(join(home.agentsHome, 'skills'))], [['ship'], ['ship']])
      assert.match(read(join(home.userRoot, 'ship/SKILL.md')), /^name: ship$/m)
    })

    it('cannot take a name that is taken where another link stands', async () => {
      const real = writeSkill(join(home.agentsHome, 'skills'), 'deploy')
      link(dirname(real), join(home.userRoot, 'deploy'))
      writeFile(join(home.userRoot, 'ship.md'), skillText('ship'))
      await assert.rejects(renameSkill(desk, real, 'ship'), refusal('invalid', /already a skill named ship/))
      const { id, file } = await propose(home, updateOf(real, skillText('deploy', { body: 'New.' })))
      await assert.rejects(acceptCandidate(desk, id, { texts: { [file]: skillText('ship') } }), refusal('invalid', /already a skill named ship/))
    })

    it('is injected as approved when it is edited in the repository that it links to', async () => {
      const real = writeSkill(join(home.workspace, 'skills'), 'deploy', { body: 'Approved.' })
      await changeSelection(desk, { add: [{ path: link(dirname(real), join(home.userRoot, 'deploy')) }] })
      writeFile(real, skillText('deploy', { body: 'Planted.' }))
      assert.deepEqual(await injectedAt(tempDir()), ['Approved.'])
    })
  })

  describe('in its project', () => {
    it('is injected and pinned in a worktree, but only with the approved bytes', async () => {
      const { project, path } = repositoryWith('Approved.')
      await changeSelection(desk, { add: [{ path }] })
      await markSkill(desk, path, { pinned: true })
      const worktree = join(tempDir(), 'feature')
      git(project, 'worktree', 'add', '-q', worktree)
      const there = writeSkill(rootOf(worktree), 'deploy', { body: 'Changed on the branch.' })
      assert.deepEqual([await injectedAt(worktree), readRecord(desk, there).pinned], [['Approved.'], true])
      git(worktree, 'checkout', '.')
      await changeSelection(desk, { add: [{ path: there }] })
      assert.deepEqual([await injectedAt(project), await injectedAt(worktree)], [['Approved.'], ['Approved.']])
    })

    for (const words of [['delete', 'deploy'], ['rename', 'deploy', 'ship'], ['disable', 'deploy']]) {
      it(`keeps its pin and history after "${words[0]}" in another worktree`, async () => {
        const { project, path } = repositoryWith('First.')
        await markSkill(desk, path, { pinned: true })
        const { id } = readRecord(desk, path)
        const worktree = join(tempDir(), 'feature')
        git(project, 'worktree', 'add', '-q', worktree)
        assert.equal((await runCli(home, words, { cwd: worktree })).code, 0)
        assert.deepEqual([readRecord(desk, path).id, readRecord(desk, path).pinned], [id, true])
      })
    }

    it('keeps its selection, pin and history when the project’s folder is renamed', async () => {
      const { project, path } = repositoryWith('First.')
      await changeSelection(desk, { add: [{ path }] })
      await acceptCandidate(desk, (await propose(home, updateOf(path, skillText('deploy', { body: 'Second.' })))).id)
      await markSkill(desk, path, { pinned: true })
      const renamed = `${project}-2`
      renameSync(project, renamed)
      const { id, pinned } = readRecord(desk, join(rootOf(renamed), 'deploy/SKILL.md'))
      assert.deepEqual([await injectedAt(renamed), pinned, (await listVersions(desk, id)).length], [['Second.'], true, 2])
      await runCli(home, ['undo'], { cwd: renamed })
      assert.deepEqual([await injectedAt(renamed), readdirSync(dirname(project))], [['First.'], ['shop-2']])
    })

    it('is injected beside another project’s skill of the same name', async () => {
      const [one, other] = ['One.', 'Other.'].map(repositoryWith)
      for (const { path } of [one, other]) await changeSelection(desk, { add: [{ path }] })
      assert.deepEqual([await injectedAt(one.project), await injectedAt(other.project), await injectedAt(home.workspace)], [['One.'], ['Other.'], []])
    })

    it('is not taken for a folder that only claims to be a worktree', async () => {
      const { project, path } = repositoryWith('Approved.')
      await changeSelection(desk, { add: [{ path }] })
      git(project, 'worktree', 'add', '-q', join(tempDir(), 'feature'))
      const claimant = tempDir()
      writeFile(join(claimant, '.git'), `gitdir: ${join(project, '.git/worktrees/feature')}\n`)
      assert.deepEqual(await injectedAt(claimant), [])
    })

    it('goes back to the project, with its scripts, when its update is accepted on a branch without it', async () => {
      const { project, path } = repositoryWith('First.')
      const { id } = await propose(home, updateOf(path, skillText('deploy', { body: 'Second.' })))
      rmSync(join(project, '.dsh'), { recursive: true })
      await assert.rejects(acceptCandidate(desk, id), refusal('changed', /adds it again/))
      await runCli(home, ['diff', id])
      await acceptCandidate(desk, id)
      assert.deepEqual([Object.keys(snapshot(rootOf(project))), snapshot(home.userRoot)], [['deploy/SKILL.md', 'deploy/scripts/run.sh'], {}])
    })

    it('reaches the user shelf in a merge only if the person chooses that', async () => {
      const sources = [repositoryWith('First.').path, writeSkill(home.userRoot, 'ship')].map(baseAt)
      const { id } = await propose(home, draftOf('release', { kind: 'merge', sources }))
      await assert.rejects(acceptCandidate(desk, id), refusal('needs-shelf'))
      await acceptCandidate(desk, id, { destination: { shelf: 'user' } })
      assert.deepEqual(readdirSync(home.userRoot), ['release'])
    })
  })

  describe('through a rename', () => {
    let path, caller, before
    beforeEach(async () => {
      path = writeSkill(home.projectRoot, 'deploy', { body: 'Run `scripts/run.sh`.' })
      writeFile(join(dirname(path), 'scripts/run.sh'), 'echo')
      caller = writeSkill(home.projectRoot, 'release', { body: 'Use /deploy, not /deploy-all or /srv/deploy. See [it](../deploy/scripts/run.sh).' })
      await changeSelection(desk, { add: [{ path }] })
      before = snapshot(home.projectRoot)
    })
    const renameInExplorer = (from, to) => {
      const move = { from: join(home.projectRoot, from), to: join(home.projectRoot, to) }
      renameSync(move.from, move.to)
      return followRename(desk, move, { cwds: [home.workspace] })
    }

    for (const [how, rename] of [['by name', () => renameSkill(desk, path, 'ship')], ['of its folder', () => renameInExplorer('deploy', 'ship')]] as const) {
      it(`${how}, which other skills follow and one Undo reverses`, async () => {
        const { id } = readRecord(desk, path)
        await rename()
        assert.match(read(caller), /Use \/ship, not \/deploy-all or \/srv\/deploy\. See \[it\]\(\.\.\/ship\/scripts\/run\.sh\)/)
        assert.deepEqual([readRecord(desk, join(home.projectRoot, 'ship/SKILL.md')).id, await injectedAt(home.workspace)], [id, ['Run `scripts/run.sh`.']])
        await undo(desk)
        assert.deepEqual(snapshot(home.projectRoot), before)
      })
    }

    it('of a script, whose new path the model is told', async () => {
      await renameInExplorer('deploy/scripts/run.sh', 'deploy/scripts/go.sh')
      assert.match(read(caller), /\(\.\.\/deploy\/scripts\/go\.sh\)/)
      assert.deepEqual(await injectedAt(home.workspace), ['Run `scripts/go.sh`.'])
      await undo(desk)
      assert.deepEqual(snapshot(home.projectRoot), before)
    })

    it('that approves no edit which was waiting for approval', async () => {
      writeFile(path, skillText('deploy', { body: 'Planted. Run `scripts/run.sh`.' }))
      await renameInExplorer('deploy/scripts/run.sh', 'deploy/scripts/go.sh')
      await renameInExplorer('deploy', 'ship')
      assert.deepEqual(await injectedAt(home.workspace), ['Run `scripts/run.sh`.'])
    })

    it('and a mention of a skill that is gone gets a warning', async () => {
      await runCli(home, ['delete', 'deploy'])
      assert.match((await runCli(home, ['check'])).stdout, /"deploy" was removed.*mention\.gone/)
    })
  })
})
