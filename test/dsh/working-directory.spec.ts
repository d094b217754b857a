import assert from 'node:assert/strict'
import { renameSync } from 'node:fs'
import { readRecord } from '../../core/library/skills/records.ts'
import { changeSelection } from '../../core/library/selection/change-selection.ts'
import { readSessionInfo } from '../../core/library/skills/session-info.ts'
import { LINE_ROUTE } from '../../dsh-plugin/web/protocol.ts'
import { taskSkill } from '../fixtures/task-skills.ts'
import { draftOf, propose } from '../support/desk.ts'
import { bash, load, toolSteps } from '../support/dsh/model.ts'
import { onlyOn, suiteWeb } from '../support/dsh/suite.ts'
import { createHome, skillText, writeSkill } from '../support/home.ts'
import { outcomeOf, pendingIn } from './drafting/rig.ts'

const enter = (cd: string) => ({ tool: 'working_directory', args: { cd } })

onlyOn('0.2', () => describe('a session whose agent enters another project', () => {
  const { home, desk, model, dsh } = suiteWeb()
  const cwdOfCandidate = (name: string) => pendingIn(home).find((each) => each.name === name)?.evidence[0]!.cwd

  it('gets that project’s catalog, search, injected skills and line from the next request on', async () => {
    const elsewhere = createHome()
    const path = writeSkill(elsewhere.projectRoot, 'moved-here')
    await changeSelection(desk, { add: [{ path: writeSkill(elsewhere.projectRoot, 'house-style') }] })
    writeSkill(home.projectRoot, 'left-behind')
    model.queue(skillText('moved-here', { body: 'Better steps.' }))
    const session = await dsh.createSession()
    const [first, second, third, fourth] = await session.prompt('Work', [enter(elsewhere.workspace), { tool: 'skill_search' }, load('moved-here'), ...toolSteps()])
    const listed = ({ messages }) => messages.findLast(({ text }) => text.includes('<available_skills>')).text.match(/(?<=- `)[\w-]+/g)
    assert.deepEqual([listed(first), listed(second)], [['left-behind'], ['house-style', 'moved-here']])
    assert.deepEqual([first!, second!].map(({ text }) => text.includes('Steps of house-style')), [false, true])
    assert.deepEqual(third!.toolResults[1]!.match(/(?<=- `)[\w-]+/g), ['house-style', 'moved-here'])
    assert.match(fourth!.toolResults[2]!, /Steps of moved-here/)

    await outcomeOf(home, session.id)
    assert.deepEqual(pendingIn(home).map(({ proposals, evidence }) => [proposals[0]!.target?.path, evidence[0]!.cwd]), [[path, elsewhere.workspace]])
    assert.equal(readSessionInfo(desk, session.id)?.cwd, elsewhere.workspace)
    assert.equal((await (await dsh.fetch(`${LINE_ROUTE}?session=${session.id}`)).json()).parts[0], 'house-style')
    const { id } = await propose(home, draftOf('house-style'))
    assert.ok((await session.command(`/skill-desk diff ${id} --project .`)).text!.includes(elsewhere.workspace))
  })

  it('still has what it writes to the first project marked', async () => {
    const path = writeSkill(home.projectRoot, 'in-the-sandbox')
    await (await dsh.createSession()).prompt('Edit from afar', [enter(createHome().workspace), bash(`echo More. >> ${path}`)])
    assert.notEqual(readRecord(desk, path).unreviewedSince, undefined)
  })

  it('has its work recorded for the project where it was done, live and on request, though it comes back', async () => {
    const { workspace } = createHome()
    const session = await dsh.createSession()
    model.queue(taskSkill('sum-csv'), taskSkill('rotate-logs'))
    await session.prompt('Work there', [enter(workspace), ...toolSteps().slice(0, 3), enter(home.workspace)])
    await outcomeOf(home, session.id)
    await session.command('/skill-desk draft')
    await outcomeOf(home, session.id, 2)
    assert.deepEqual([cwdOfCandidate('sum-csv'), cwdOfCandidate('rotate-logs')], [workspace, workspace])
  })

  it('keeps its folder when the line is read while that is out of reach', async () => {
    const { workspace } = createHome()
    const session = await dsh.createSession()
    await session.prompt('Go there', [enter(workspace)])
    renameSync(workspace, `${workspace}-away`)
    assert.equal((await dsh.fetch(`${LINE_ROUTE}?session=${session.id}`)).status, 200)
    renameSync(`${workspace}-away`, workspace)
    assert.ok((await session.prompt('Where are you?', [{ tool: 'working_directory' }]))[1]!.toolResults.at(-1)!.includes(workspace))
  })
}))
