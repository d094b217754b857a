import assert from 'node:assert/strict'
import { readdirSync } from 'node:fs'
import { cliJson } from '../../support/cli.ts'
import { suiteWeb } from '../../support/dsh/suite.ts'
import { skillText, writeSkill } from '../../support/home.ts'
import { waitFor } from '../../support/wait.ts'
import { pendingIn } from './rig.ts'

const STEPS = '1. Open the changelog.\n2. Group merged pull requests by label.\n3. Write release notes per group.\n4. Publish with gh release create.'

describe('evolutions that the use of skills calls for, in DSH', () => {
  const { home, model, dsh } = suiteWeb()

  before(() => {
    writeSkill(home.userRoot, 'release-notes', { description: 'Write release notes from merged pull requests.', body: STEPS })
    writeSkill(home.userRoot, 'write-release-notes', { description: 'Write the release notes from the merged pull requests.', body: STEPS })
    writeSkill(home.userRoot, 'office', { description: 'Office chores.', body: 'Invoices: bill. Photos: resize.' })
  })

  async function use(name: string, prompt: string) {
    await (await dsh.createSession()).prompt(prompt, [{ tool: 'skill_load', args: { name } }, 'Done.'])
  }

  async function accept(kind: string) {
    const { id } = await waitFor(`a ${kind} candidate`, () => pendingIn(home).find((candidate) => candidate.kind === kind))
    await cliJson(home, ['accept', id])
    return readdirSync(home.userRoot)
  }

  it('merges two skills for one task that are both in use', async () => {
    model.queue(skillText('release-notes', { description: 'Write release notes.', body: STEPS }))
    for (const name of ['release-notes', 'write-release-notes', 'release-notes']) await use(name, `Notes with ${name}`)
    assert.deepEqual((await accept('merge')).filter((name) => name.includes('release')), ['release-notes'])
  })

  it('splits a skill that is loaded for unrelated tasks', async () => {
    model.queue(`${skillText('bill-clients')}\n${skillText('resize-photos')}`)
    for (const prompt of ['send invoice', 'draft invoice', 'late invoice', 'resize photos', 'crop photos', 'rotate photos']) await use('office', prompt)
    assert.deepEqual((await accept('split')).filter((name) => !name.includes('release')), ['bill-clients', 'resize-photos'])
  })
})
