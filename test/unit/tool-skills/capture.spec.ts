import assert from 'node:assert/strict'
import { join } from 'node:path'
import { acceptCandidate } from '../../../core/features/review/accept.ts'
import { listPending } from '../../../core/library/candidate.ts'
import { rejectCandidate } from '../../../core/features/review/settle.ts'
import { capturePackage } from '../../../core/features/tool-skills/capture.ts'
import { madeUp } from '../../fixtures/secret-forms.ts'
import { acceptTool, toolCode } from '../../fixtures/tool-code.ts'
import { createDesk, read, snapshot } from '../../support/desk.ts'
import { skillText, writeSkill } from '../../support/home.ts'

describe('capturing a package', () => {
  let home, desk
  let turn = 0
  beforeEach(() => ({ home, desk } = createDesk()))
  const capture = (host: string, name = 'Counter') =>
    capturePackage(desk, { name, purpose: '计数: #1\ncalls', host }, { at: new Date().toISOString(), sessionId: 's', turn: ++turn, task: 'Count' })

  it("makes a skill that loads, named after its tool where the package's name is not Latin", async () => {
    const { candidate } = await capture(toolCode('count_calls'), '计数器')
    const [{ name, text }] = (await acceptCandidate(desk, candidate.id, { approveCode: true })).plan.skills
    assert.equal(name, 'count-calls')
    assert.match(text, /计数: #1 calls[^]*`count_calls`: Counts its calls\./)
  })

  it('does not take the name of a skill that has no such tool', async () => {
    writeSkill(home.userRoot, 'counter')
    assert.equal((await capture(toolCode('count'))).candidate.name, 'counter-tool')
  })

  it('updates the code of the skill that has the tool, and keeps its text', async () => {
    await acceptTool(home, 'tally', toolCode('count'))
    assert.equal(await capture(toolCode('count')), undefined)
    const { candidate } = await capture(toolCode('count', 'v2'))
    await acceptCandidate(desk, candidate.id, { approveCode: true })
    assert.deepEqual([candidate.kind, snapshot(join(home.userRoot, 'tally'))], ['update', { 'SKILL.md': skillText('tally'), 'plugin.js': toolCode('count', 'v2') }])
  })

  it('keeps one candidate as the agent improves its code, and does not propose rejected code again', async () => {
    await capture(toolCode('count'))
    await capture(toolCode('count', 'v2'))
    const { candidate } = await capture(toolCode('count', 'v2'))
    assert.deepEqual([listPending(desk).length, candidate.evidence.length], [1, 3])
    assert.equal(read(join(home.stateDir, 'candidates', candidate.id, 'counter/plugin.js')), toolCode('count', 'v2'))
    await rejectCandidate(desk, candidate.id)
    assert.equal(await capture(toolCode('count', 'v2'), 'Renamed'), undefined)
  })

  it('stores no secret that the code held, and says so', async () => {
    const secret = madeUp('captured', 32, 'hex')
    const { candidate } = await capture(`const apiKey = '${secret}'\n${toolCode('count')}`)
    assert.match(candidate.reason, /masked/)
    assert.ok(!JSON.stringify(snapshot(home.stateDir)).includes(secret))
  })
})
