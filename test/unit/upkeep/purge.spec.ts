import assert from 'node:assert/strict'
import { existsSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { logActivity } from '../../../core/library/activity/log-activity.ts'
import { saveTurn } from '../../../core/features/learning/saved-turns.ts'
import { undo } from '../../../core/features/upkeep/undo.ts'
import { readRecord } from '../../../core/library/skills/records.ts'
import { readSkillCode } from '../../../core/library/skills/skill-code.ts'
import { acceptCandidate } from '../../../core/features/review/accept.ts'
import { listPending } from '../../../core/library/candidate.ts'
import { rejectCandidate } from '../../../core/features/review/settle.ts'
import { changeSelection } from '../../../core/library/selection/change-selection.ts'
import { deleteSkill } from '../../../core/features/shelves/edit.ts'
import { moveSkill } from '../../../core/features/shelves/move.ts'
import { saveSessionInfo } from '../../../core/library/skills/session-info.ts'
import { approveCode, rejectCode } from '../../../core/features/tool-skills/approval.ts'
import { purgeCandidate, purgeSkill } from '../../../core/features/upkeep/purge.ts'
import { runCli } from '../../support/cli.ts'
import { baseAt, createDesk, draftOf, propose, read, snapshot, updateOf } from '../../support/desk.ts'
import { skillText, writeFile, writeSkill } from '../../support/home.ts'
import { renameSkill } from '../../../core/features/shelves/rename.ts'

const SLIP = 'slipped-through'

describe('Purge', () => {
  let home, desk
  beforeEach(() => ({ home, desk } = createDesk()))
  const holders = () => Object.entries(snapshot(home.stateDir)).filter(([, text]) => text.includes(SLIP)).map(([path]) => path)
  const evidenceOf = (turn, task) => [{ at: new Date().toISOString(), sessionId: 's', turn, turnId: String(turn).repeat(10), task }]
  const leak = (name, turn, more?) => {
    const evidence = evidenceOf(turn, SLIP)
    writeFile(join(home.stateDir, 'turns', `${evidence[0].turnId}.json`), SLIP)
    logActivity(desk, { outcome: 'drafted', sessionId: 's', turn, task: SLIP })
    return propose(home, draftOf(name, { reason: SLIP, evidence, skills: [{ name, text: skillText(name, { body: SLIP }) }], ...more }))
  }
  const accept = async (candidate, options?) => (await acceptCandidate(desk, candidate.id, options)).plan.skills[0].path

  it('erases a deleted skill from history, rejections, saved turns and the log, and leaves the rest undoable', async () => {
    await accept(await propose(home, draftOf('other')))
    await rejectCandidate(desk, (await leak('deploy', 1)).id)
    const path = await accept(await leak('deploy', 2))
    await propose(home, updateOf(path, skillText('deploy', { body: `${SLIP} again` })))
    const [{ path: renamed }] = (await renameSkill(desk, path, 'ship')).skills
    await deleteSkill(desk, renamed)
    assert.notDeepEqual(holders(), [])
    assert.deepEqual(await purgeSkill(desk, renamed), { candidates: 3, versions: 2, unreached: [] })
    assert.deepEqual(holders(), [])
    assert.equal((await undo(desk)).subject, 'other')
  })

  it('erases a key that one turn gave and the next used, after an accept was undone, and names what else holds it', async () => {
    const key = '7f3a9c2e5b8d4f1a6c0e9b2d'
    logActivity(desk, { outcome: 'too-few-calls', sessionId: 's', turn: 1, task: `Use ${SLIP}` })
    saveSessionInfo(desk, 's', { title: SLIP, lastActiveAt: new Date().toISOString() })
    const path = writeSkill(home.userRoot, 'deploy')
    const { id } = await propose(home, updateOf(path, skillText('deploy', { body: `${SLIP} ${key}` }), { evidence: evidenceOf(2, 'Deploy') }))
    await acceptCandidate(desk, id)
    await undo(desk)
    const other = await propose(home, draftOf('other', { skills: [{ name: 'other', text: skillText('other', { body: key }) }] }))
    const { unreached } = await purgeCandidate(desk, id)
    assert.deepEqual([holders(), read(path)], [[], skillText('deploy')])
    assert.deepEqual(unreached, [`The candidate other (${other.id}) holds a value from it. Purge that too.`])
  })

  it('erases a candidate with its earlier drafts', async () => {
    const first = await leak('deploy', 1)
    const revised = await leak('deploy', 2, { origin: 'revised', revises: first.id })
    await rejectCandidate(desk, revised.id)
    const kept = await propose(home, draftOf('other'))
    await purgeCandidate(desk, revised.id)
    assert.deepEqual([holders(), listPending(desk).map(({ id }) => id)], [[], [kept.id]])
  })

  it('erases a candidate’s request from all that quotes it, and later changes can still be undone', async () => {
    const first = await leak('deploy', 1, { skills: [{ name: 'deploy', text: skillText('deploy') }] })
    const kept = await accept(first, { destination: { shelf: 'session', sessionId: 's' } })
    const { id } = readRecord(desk, kept)
    await renameSkill(desk, await accept(await propose(home, updateOf(kept, read(kept), { kind: 'promote', evidence: first.evidence }))), 'ship')
    const [{ at, turnId }] = (await propose(home, draftOf('later', { evidence: evidenceOf(2, 'Go on') }))).evidence
    saveTurn(desk, { id: turnId, at, sessionId: 's', turn: 2, earlier: [SLIP], request: 'Go on', steps: [], answer: '', loaded: [], toolOnlyUrls: [] })
    saveSessionInfo(desk, 's', { title: SLIP, lastActiveAt: at })
    await purgeCandidate(desk, first.id)
    assert.deepEqual(holders(), [])
    await undo(desk)
    await undo(desk)
    assert.deepEqual([existsSync(kept), readRecord(desk, kept).id, holders()], [true, id, []])
  })

  it('erases the text that was approved for injection before the secret was taken out', async () => {
    const path = writeSkill(home.projectRoot, 'deploy', { body: SLIP })
    await changeSelection(desk, { add: [{ path }] })
    await purgeSkill(desk, writeSkill(home.projectRoot, 'deploy'))
    assert.deepEqual(holders(), [])
  })

  it('erases earlier and rejected code, and keeps the approval of the code that is there', async () => {
    const path = writeSkill(home.userRoot, 'sum')
    const write = (code) => readSkillCode(dirname(writeFile(join(dirname(path), 'plugin.js'), code))).hashes
    for (const code of [SLIP, 'clean']) await approveCode(desk, path, write(code))
    write(`${SLIP} again`)
    await rejectCode(desk, path)
    await purgeSkill(desk, path)
    assert.deepEqual([holders(), readRecord(desk, path).approvedCode.host], [[], write('clean').host])
  })

  it('erases a deleted skill whose place another has taken', async () => {
    await deleteSkill(desk, await accept(await leak('deploy', 1)))
    const [{ path }] = (await moveSkill(desk, writeSkill(home.projectRoot, 'deploy'), { shelf: 'user' })).skills
    await purgeSkill(desk, path)
    assert.deepEqual(holders(), [])
  })

  it('erases the skills that a merge retired, and an accept elsewhere that was undone', async () => {
    const first = await leak('deploy', 1)
    await accept(first, { destination: { shelf: 'project', cwd: home.workspace } })
    await undo(desk)
    const sources = [await accept(first), writeSkill(home.userRoot, 'other')].map(baseAt)
    await purgeSkill(desk, await accept(await propose(home, draftOf('both', { kind: 'merge', sources }))))
    assert.deepEqual(holders(), [])
  })

  it('leaves undoable the move of a skill that once had its path', async () => {
    const path = writeSkill(home.userRoot, 'deploy')
    const { id } = readRecord(desk, path)
    await renameSkill(desk, path, 'ship')
    await deleteSkill(desk, await accept(await leak('deploy', 1)))
    await purgeSkill(desk, path)
    await undo(desk)
    assert.deepEqual([read(path), readRecord(desk, path).id], [skillText('deploy'), id])
  })

  it('erases what a killed process left half written', async () => {
    const { id } = await leak('deploy', 1)
    for (const path of ['blobs/.skill-desk-tmp-99999999', '.skill-desk-tmp-99999999', 'candidates/0123456789/deploy/SKILL.md']) {
      writeFile(join(home.stateDir, path), SLIP)
    }
    await purgeCandidate(desk, id)
    assert.deepEqual(holders(), [])
  })

  it('spares the candidates of another skill of the same name', async () => {
    const path = await accept(await leak('deploy', 1))
    const other = await propose(home, updateOf(writeSkill(home.projectRoot, 'deploy'), skillText('deploy', { body: 'Mine.' })))
    await purgeSkill(desk, path)
    assert.deepEqual(listPending(desk).map(({ id }) => id), [other.id])
  })

  describe('from the command line', () => {
    const purge = (word) => runCli(home, ['purge', word, '--yes'])
    for (const [what, word] of [
      ['its old name', () => 'deploy'],
      ['the folder that it had', () => join(home.userRoot, 'ship')],
      ['a path through a link to the home', () => {
        symlinkSync(home.dshHome, join(home.dir, 'link'))
        return join(home.dir, 'link', 'skills', 'ship', 'SKILL.md')
      }],
    ] as const) {
      it(`finds a renamed and deleted skill by ${what}`, async () => {
        await deleteSkill(desk, (await renameSkill(desk, await accept(await leak('deploy', 1)), 'ship')).skills[0].path)
        assert.deepEqual([(await purge(word())).code, holders()], [0, []])
      })
    }

    it('names the copy that still holds the text', async () => {
      const path = await accept(await leak('deploy', 1))
      const copy = await accept(await propose(home, updateOf(path, read(path))), { destination: { shelf: 'project', cwd: home.workspace } })
      assert.ok((await purge(path)).stdout.includes(`is not purged: ${copy}`))
    })

    it('refuses a mistyped path, and a name that two skills have had', async () => {
      const path = await accept(await leak('deploy', 1))
      await deleteSkill(desk, path)
      const namesake = writeSkill(home.projectRoot, 'deploy')
      const [mistyped, ambiguous] = [await purge('./deplyo/SKILL.md'), await purge('deploy')]
      assert.deepEqual([mistyped.code, ambiguous.code, ambiguous.stderr.includes(path), ambiguous.stderr.includes(namesake)], [1, 1, true, true])
    })
  })
})
