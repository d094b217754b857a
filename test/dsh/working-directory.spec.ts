import assert from 'node:assert/strict'
import { join } from 'node:path'
import { readRecord } from '../../core/library/records.ts'
import { changeSelection } from '../../core/selection/change-selection.ts'
import { readSessionInfo } from '../../core/shelves/sessions.ts'
import { LINE_ROUTE } from '../../dsh-plugin/web/protocol.ts'
import { bash, load, toolSteps } from '../support/dsh/model.ts'
import { suiteWeb } from '../support/dsh/suite.ts'
import { createHome, skillText, writeFile, writeSkill } from '../support/home.ts'
import { outcomeOf, pendingIn } from './drafting/rig.ts'

describe('with the working directory service of DSH 0.2, which a plugin provides here', () => {
  const elsewhere = createHome()
  const service = `export const apply = (ctx) => void ctx.provide('workingDirectory', { ensure: async () => ${JSON.stringify(elsewhere.workspace)} })`
  const { home, desk, model, dsh } = suiteWeb({ patches: [{ insert: [{ id: 'directory', name: writeFile(join(elsewhere.dir, 'service.mjs'), service) }] }] })

  it('takes the project from it, and not from where the session began', async () => {
    const path = writeSkill(elsewhere.projectRoot, 'moved-here')
    await changeSelection(desk, { add: [{ path: writeSkill(elsewhere.projectRoot, 'house-style') }] })
    writeSkill(home.projectRoot, 'left-behind')
    model.queue(skillText('moved-here', { body: 'Better steps.' }))
    const session = await dsh.createSession()
    const [first, second] = await session.prompt('Work', [load('moved-here'), ...toolSteps()])
    assert.match(first!.system, /Steps of house-style/)
    assert.doesNotMatch(first!.text, /left-behind/)
    assert.match(second!.toolResults[0]!, /Steps of moved-here/)

    await outcomeOf(home, session.id)
    assert.deepEqual(pendingIn(home).map(({ proposals, evidence }) => [proposals[0]!.target?.path, evidence[0]!.cwd]), [[path, elsewhere.workspace]])
    assert.equal(readSessionInfo(desk, session.id)?.cwd, elsewhere.workspace)
    assert.equal((await (await fetch(`${dsh.url}${LINE_ROUTE}?session=${session.id}`)).json()).parts[0], 'house-style')
    await session.prompt('Edit it', [bash(`echo More. >> ${path}`)])
    assert.notEqual(readRecord(desk, path).unreviewedSince, undefined)
  })
})
