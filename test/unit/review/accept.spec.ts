import assert from 'node:assert/strict'
import { chmodSync, existsSync, lstatSync, mkdirSync, rmSync, statSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { listVersions } from '../../../core/library/skills/versions.ts'
import { undo } from '../../../core/features/upkeep/undo.ts'
import { markSkill, readRecord } from '../../../core/library/skills/records.ts'
import { sessionRoot } from '../../../core/library/skills/roots.ts'
import { acceptCandidate } from '../../../core/features/review/accept.ts'
import { listPending, requirePending } from '../../../core/library/candidate.ts'
import { planAccept, sessionDestination } from '../../../core/features/review/plan.ts'
import { rebaseCandidate } from '../../../core/features/review/rebase.ts'
import { markShown } from '../../../core/features/review/shown.ts'
import { moveSkill } from '../../../core/features/shelves/move.ts'
import { readBlob } from '../../../core/store/blobs.ts'
import { createDesk, draftOf, propose, read, refusal, snapshot, updateOf } from '../../support/desk.ts'
import { skillText, writeFile, writeSkill } from '../../support/home.ts'

const STEPS = 'One.\n\nTwo.\n\nThree.\n\nFour.'
const withSteps = (body) => skillText('deploy', { body })

describe('accepting a candidate', () => {
  let home, desk
  beforeEach(() => ({ home, desk } = createDesk('技能 desk ')))
  const show = (id, options) => markShown(desk, planAccept(desk, requirePending(desk, id), options))

  describe('that is new', () => {
    it('writes its exact bytes to the user root, and nothing before', async () => {
      const { id } = await propose(home, draftOf('deploy'))
      assert.deepEqual(snapshot(home.userRoot), {})
      await acceptCandidate(desk, id)
      assert.deepEqual(snapshot(home.userRoot), { 'deploy/SKILL.md': skillText('deploy') })
      assert.deepEqual(listPending(desk), [])
      await assert.rejects(acceptCandidate(desk, id), refusal('settled', /already accepted/))
    })

    it('takes the text on screen, under the name typed there, and keeps it through Undo', async () => {
      const { id, file } = await propose(home, draftOf('deploy'))
      show(id)
      await acceptCandidate(desk, id, { texts: { [file]: skillText('ship') } })
      assert.deepEqual(snapshot(home.userRoot), { 'ship/SKILL.md': skillText('ship') })
      await undo(desk)
      assert.equal(existsSync(join(home.userRoot, 'ship')), false)
      await acceptCandidate(desk, id)
      assert.deepEqual(Object.keys(snapshot(home.userRoot)), ['ship/SKILL.md'])
    })

    it('goes to the root of the repository for a project, and to its own session’s shelf', async () => {
      const inner = join(home.workspace, 'packages', 'web')
      mkdirSync(inner, { recursive: true })
      await acceptCandidate(desk, (await propose(home, draftOf('one'))).id, { destination: { shelf: 'project', cwd: inner } })
      const kept = await propose(home, draftOf('two'))
      await acceptCandidate(desk, kept.id, { destination: sessionDestination(kept) })
      assert.deepEqual(Object.keys(snapshot(home.projectRoot)), ['one/SKILL.md'])
      assert.deepEqual(Object.keys(snapshot(sessionRoot(desk, 'session-1').path)), ['two/SKILL.md'])
    })

    it('keeps a session id such as ../x inside the state folder', async () => {
      const { id } = await propose(home, draftOf('deploy'))
      const { plan } = await acceptCandidate(desk, id, { destination: { shelf: 'session', sessionId: '../../x' } })
      assert.equal(dirname(dirname(plan.skills[0].root.path)), join(home.stateDir, 'sessions'))
    })

    it('gives a name that Windows reserves a folder that it allows', async () => {
      await acceptCandidate(desk, (await propose(home, draftOf('con'))).id)
      assert.deepEqual(snapshot(home.userRoot), { 'con-skill/SKILL.md': skillText('con') })
    })

    for (const [what, content, reason] of [
      ['an unquoted colon', '---\nname: deploy\ndescription: Use when: x\n---\n', /would not load/],
      ['a name that leaves the root', '---\nname: ../x\ndescription: d\n---\n', /would not load/],
      ['bytes that are not UTF-8', Buffer.concat([Buffer.from(skillText('deploy')), Buffer.from([0xe9, 0x0a])]), /UTF-8/],
    ]) {
      it(`is refused with ${what}`, async () => {
        const { id, file } = await propose(home, draftOf('deploy'))
        writeFile(file, content)
        await assert.rejects(acceptCandidate(desk, id), refusal('invalid', reason))
        assert.deepEqual(snapshot(home.userRoot), {})
      })
    }

    for (const [what, change] of [
      ['its text', (file) => writeFile(file, withSteps('Something else.'))],
      ['a file beside it', (file) => writeFile(join(dirname(file), 'run.sh'), 'echo')],
    ]) {
      it(`is refused if ${what} changed after it was shown, until it is shown again`, async () => {
        const { id, file } = await propose(home, draftOf('deploy'))
        show(id)
        change(file)
        await assert.rejects(acceptCandidate(desk, id), refusal('changed', /after it was shown/))
        show(id)
        await acceptCandidate(desk, id)
      })
    }

    it('shows a taken name as a diff, and keeps the old skill in history', async () => {
      const path = writeFile(join(home.userRoot, 'other-folder', 'SKILL.md'), withSteps('By hand.'))
      const { id } = await propose(home, draftOf('deploy'))
      await assert.rejects(acceptCandidate(desk, id, { onlyIfSeen: true }), refusal('name-taken'))
      assert.equal(planAccept(desk, requirePending(desk, id)).skills[0].today.text, withSteps('By hand.'))
      show(id)
      await acceptCandidate(desk, id, { onlyIfSeen: true })
      const versions = await listVersions(desk, readRecord(desk, path).id)
      assert.deepEqual(versions.map(({ hash, origin }) => [origin, readBlob(desk, hash).toString()]),
        [['found', withSteps('By hand.')], ['accept', skillText('deploy')]])
    })

    for (const folder of ['deploy', 'elsewhere']) {
      it(`is refused if its name was taken, in ${folder}/, after it was shown`, async () => {
        const { id } = await propose(home, draftOf('deploy'))
        show(id)
        const path = writeFile(join(home.userRoot, folder, 'SKILL.md'), withSteps('By hand.'))
        await assert.rejects(acceptCandidate(desk, id), refusal('name-taken'))
        assert.equal(read(path), withSteps('By hand.'))
      })
    }

    it('leaves alone another skill that has its folder, and a link that is no skill', async () => {
      writeFile(join(home.projectRoot, 'one', 'SKILL.md'), skillText('unrelated'))
      const profile = writeFile(join(home.userHome, '.profile'), 'export A=1\n')
      mkdirSync(join(home.projectRoot, 'two'))
      symlinkSync(profile, join(home.projectRoot, 'two', 'SKILL.md'))
      for (const name of ['one', 'two']) {
        await acceptCandidate(desk, (await propose(home, draftOf(name))).id, { destination: { shelf: 'project', cwd: home.workspace } })
        assert.equal(read(join(home.projectRoot, `${name}-2`, 'SKILL.md')), skillText(name))
      }
      assert.equal(read(profile), 'export A=1\n')
    })

    it('refuses code unless exactly that code is approved', async () => {
      const skills = [{ name: 'sum', text: skillText('sum'), resources: [{ path: 'plugin.js', content: 'return {}' }] }]
      const { id } = await propose(home, draftOf('sum', { skills }))
      const { code, path } = planAccept(desk, requirePending(desk, id)).skills[0]
      await assert.rejects(acceptCandidate(desk, id), refusal('needs-approval'))
      await assert.rejects(acceptCandidate(desk, id, { approveCode: [{ host: '0'.repeat(64) }] }), refusal('needs-approval'))
      await acceptCandidate(desk, id, { approveCode: [code] })
      assert.equal(readBlob(desk, readRecord(desk, path).approvedCode.host).toString(), 'return {}')
      await undo(desk)
      assert.equal(readRecord(desk, path).approvedCode, undefined)
    })
  })

  describe('that is an update', () => {
    it('writes through a link, keeping line ends, byte order mark, mode and the files beside it', async () => {
      const asWindows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`
      const real = writeFile(join(home.userHome, 'dotfiles', 'deploy.md'), asWindows(withSteps(STEPS)))
      chmodSync(real, 0o640)
      const script = writeFile(join(home.userRoot, 'deploy', 'run.sh'), 'echo')
      const path = join(home.userRoot, 'deploy', 'SKILL.md')
      symlinkSync(real, path)
      await acceptCandidate(desk, (await propose(home, updateOf(path, withSteps(`${STEPS}\n\nFive.`)))).id)
      assert.equal(read(real), asWindows(withSteps(`${STEPS}\n\nFive.`)))
      assert.deepEqual([lstatSync(path).isSymbolicLink(), statSync(real).mode & 0o777, read(script)], [true, 0o640, 'echo'])
      await undo(desk)
      assert.equal(read(path), asWindows(withSteps(STEPS)))
    })

    it('copies a skill that is not the user’s to edit to the user shelf, with its files', async () => {
      const path = writeSkill(join(home.agentsHome, 'skills'), 'deploy')
      writeFile(join(dirname(path), 'scripts', 'run.sh'), 'echo')
      chmodSync(path, 0o444)
      await acceptCandidate(desk, (await propose(home, updateOf(path, withSteps(STEPS)))).id)
      const copy = join(home.userRoot, 'deploy', 'SKILL.md')
      assert.deepEqual(snapshot(home.userRoot), { 'deploy/SKILL.md': withSteps(STEPS), 'deploy/scripts/run.sh': 'echo' })
      assert.equal(read(path), skillText('deploy'))
      assert.equal(readRecord(desk, copy).lineage, readRecord(desk, path).lineage)
    })

    it('merges with an edit made since the draft, and lets the editor show that first', async () => {
      const path = writeSkill(home.userRoot, 'deploy', { body: STEPS })
      const { id, file } = await propose(home, updateOf(path, withSteps(STEPS.replace('Four', 'Drafted'))))
      writeFile(path, withSteps(STEPS.replace('One', 'Mine')))
      const merged = withSteps(STEPS.replace('One', 'Mine').replace('Four', 'Drafted'))
      await assert.rejects(acceptCandidate(desk, id, { onlyIfSeen: true }), refusal('changed', /merged/))
      assert.deepEqual([await rebaseCandidate(desk, id), await rebaseCandidate(desk, id), read(file)], [true, false, merged])
      await acceptCandidate(desk, id, { onlyIfSeen: true })
      assert.equal(read(path), merged)
    })

    it('refuses a conflict, and its markers, until the person has resolved it', async () => {
      const path = writeSkill(home.userRoot, 'deploy', { body: STEPS })
      const { id, file } = await propose(home, updateOf(path, withSteps(STEPS.replace('Two', 'Drafted'))))
      writeFile(path, withSteps(STEPS.replace('Two', 'Mine')))
      await assert.rejects(acceptCandidate(desk, id), refusal('conflict'))
      await rebaseCandidate(desk, id)
      assert.match(read(file), /<<<<<<< the skill today\nMine\.\n=======\nDrafted\.\n>>>>>>> the candidate/)
      await assert.rejects(acceptCandidate(desk, id), refusal('conflict'))
      assert.equal(read(path), withSteps(STEPS.replace('Two', 'Mine')))
      await acceptCandidate(desk, id, { texts: { [file]: withSteps('Both.') } })
      assert.equal(read(path), withSteps('Both.'))
    })

    it('follows a skill that has moved', async () => {
      const path = writeSkill(home.userRoot, 'deploy')
      const { id } = await propose(home, updateOf(path, withSteps(STEPS)))
      await moveSkill(desk, path, { shelf: 'project', cwd: home.workspace })
      await acceptCandidate(desk, id)
      assert.deepEqual([snapshot(home.userRoot), snapshot(home.projectRoot)], [{}, { 'deploy/SKILL.md': withSteps(STEPS) }])
    })

    it('does not bring back a deleted skill until that was shown', async () => {
      const path = writeSkill(home.userRoot, 'deploy')
      const { id } = await propose(home, updateOf(path, withSteps(STEPS)))
      show(id)
      rmSync(dirname(path), { recursive: true })
      await assert.rejects(acceptCandidate(desk, id), refusal('changed', /deleted/))
      show(id)
      await acceptCandidate(desk, id)
      assert.equal(read(path), withSteps(STEPS))
    })

    it('is refused once its skill is pinned', async () => {
      const path = writeSkill(home.userRoot, 'deploy')
      const { id } = await propose(home, updateOf(path, withSteps(STEPS)))
      await markSkill(desk, path, { pinned: true })
      await assert.rejects(acceptCandidate(desk, id), refusal('pinned'))
    })
  })
})
