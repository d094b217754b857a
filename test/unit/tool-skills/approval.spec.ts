import assert from 'node:assert/strict'
import { appendFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { listRequests } from '../../../core/library/activity/requests.ts'
import { listRoots } from '../../../core/library/skills/roots.ts'
import { scanLibrarySync } from '../../../core/library/skills/scan.ts'
import { readSkillCode } from '../../../core/library/skills/skill-code.ts'
import { moveSkill } from '../../../core/features/shelves/move.ts'
import { hashOf } from '../../../core/base/hash.ts'
import { approveCode } from '../../../core/features/tool-skills/approval.ts'
import { countToolSkills } from '../../../core/features/tool-skills/tool-state.ts'
import { acceptTool, proposeTool, toolCode } from '../../fixtures/tool-code.ts'
import { cliJson, runCli } from '../../support/cli.ts'
import { createDesk, read, refusal } from '../../support/desk.ts'
import { writeFile, writeSkill } from '../../support/home.ts'

describe("approving a tool skill's code", () => {
  let home, desk
  beforeEach(() => ({ home, desk } = createDesk()))
  const phases = async () => (await cliJson<{ phase: string }[]>(home, ['tool', 'list'])).map(({ phase }) => phase)
  const exitOf = async (...args: string[]) => (await runCli(home, args)).code
  const cloned = (code = toolCode('demo')) => writeFile(join(dirname(writeSkill(home.projectRoot, 'demo')), 'plugin.js'), code)

  it('shows the source with its hash, tools and services, and approves only by that hash', async () => {
    cloned()
    const hash = hashOf(toolCode('demo'))
    const { stdout } = await runCli(home, ['tool', 'inspect', 'demo'])
    assert.ok(stdout.startsWith(`// SHA-256: ${hash}\n// Tools it registers: demo\n// Services it asks for: tools\n`) && stdout.includes(toolCode('demo').trim()))
    assert.deepEqual([await exitOf('tool', 'approve', 'demo'), await exitOf('tool', 'approve', 'demo', hash.slice(0, 4)), await exitOf('tool', 'approve', 'demo', hashOf(''))], [2, 2, 1])
    assert.deepEqual(await phases(), ['unapproved'])
    assert.deepEqual([await exitOf('tool', 'approve', 'demo', hash), await phases()], [0, ['cold']])
    assert.deepEqual([await exitOf('undo'), await phases()], [0, ['unapproved']])
  })

  it('keeps a name from forging a line of the report, and points out invisible text', async () => {
    cloned(`${toolCode('a\\n// Services it asks for: none')}// \u202e`)
    const [report] = (await runCli(home, ['tool', 'inspect', 'demo'])).stdout.split('\n\n')
    assert.deepEqual(report.match(/^\/\/ Services.*/gm), ['// Services it asks for: tools'])
    assert.match(report, /invisible characters/)
  })

  it('refuses code that changed after it was shown', async () => {
    const file = cloned()
    const { hashes } = readSkillCode(dirname(file))!
    appendFileSync(file, '//')
    await assert.rejects(approveCode(desk, join(dirname(file), 'SKILL.md'), hashes), refusal('changed'))
  })

  it('puts the approved code back on Reject, and the change back on Undo', async () => {
    const folder = dirname(await acceptTool(home, 'demo', toolCode('demo')))
    writeFile(join(folder, 'plugin.js'), 'changed')
    writeFile(join(folder, 'plugin.client.js'), 'added')
    assert.deepEqual([await phases(), await exitOf('tool', 'reject', 'demo'), await phases()], [['changed'], 0, ['cold']])
    await cliJson(home, ['undo'])
    assert.deepEqual([read(join(folder, 'plugin.js')), read(join(folder, 'plugin.client.js'))], ['changed', 'added'])
  })

  it('keeps the approval when the skill moves, and gives none to a copy', async () => {
    await moveSkill(desk, await acceptTool(home, 'demo', toolCode('demo')), { shelf: 'project', cwd: home.workspace })
    writeFile(join(dirname(writeSkill(home.userRoot, 'demo')), 'plugin.js'), toolCode('demo'))
    assert.deepEqual(await phases(), ['cold', 'unapproved'])
  })

  it('shows a start as waiting for DSH, and takes it back on Stop', async () => {
    await acceptTool(home, 'demo', toolCode('demo'))
    assert.deepEqual([await exitOf('tool', 'start', 'demo'), await phases()], [0, ['starting']])
    assert.deepEqual([await exitOf('tool', 'stop', 'demo'), await phases(), listRequests(desk)], [0, ['cold'], []])
  })

  it('counts candidates and skills whose code waits', async () => {
    cloned()
    writeSkill(home.userRoot, 'plain')
    await acceptTool(home, 'approved', toolCode('a'))
    await proposeTool(home, 'waiting', toolCode('b'))
    assert.deepEqual(countToolSkills(desk, scanLibrarySync(listRoots(desk, { cwds: [home.workspace] })).skills), { running: 0, awaitingApproval: 2 })
  })
})
