import assert from 'node:assert/strict'
import { listPending, listSettled } from '../../core/library/candidate.ts'
import { saveOptions } from '../../core/library/options/saved-options.ts'
import { readSelection } from '../../core/library/selection/selection.ts'
import { runCli } from '../support/cli.ts'
import { draftOf, propose, snapshot } from '../support/desk.ts'
import { suiteWeb } from '../support/dsh/suite.ts'
import { skillText } from '../support/home.ts'
import { waitFor } from '../support/wait.ts'

describe('/skill-desk in DSH Web', () => {
  const { home, desk, dsh } = suiteWeb()
  let session
  before(async () => (session = await dsh.createSession()))

  it('lists, shows and diffs as the CLI does, and none of it reaches the model', async () => {
    const { id } = await propose(home, draftOf('unaccepted'))
    for (const args of [['list'], ['show', id], ['diff', id]]) {
      const { kind, text } = await session.command(`/skill-desk ${args.join(' ')}`)
      assert.deepEqual([kind, text.trim()], ['success', (await runCli(home, args)).stdout.trim()])
    }
    const [request] = await session.prompt('Hello')
    assert.doesNotMatch(request.text, /unaccepted/)
  })

  it('rejects with the rest of the line as the reason', async () => {
    const { id } = await propose(home, draftOf('narrow'))
    await session.command(`/skill-desk reject ${id} --reason it's too narrow`)
    assert.equal(listSettled(desk)[0].settled.reason, 'it\'s too narrow')
  })

  it('accepts only with acceptFromChat, and even then approves no code, injects nothing and purges nothing', async () => {
    const { id } = await propose(home, draftOf('plain'))
    const skills = [{ name: 'coded', text: skillText('coded'), resources: [{ path: 'plugin.js', content: 'return {}' }] }]
    const coded = await propose(home, draftOf('coded', { skills }))
    const refused = await session.command(`/skill-desk accept ${id}`)
    assert.deepEqual([refused.kind, /VS Code/.test(refused.text), snapshot(home.userRoot)], ['error', true, {}])

    await saveOptions(desk, 'editor', { acceptFromChat: true })
    await waitFor('the option', async () => (await session.command(`/skill-desk accept ${id}`)).kind === 'success')
    for (const line of [`accept ${coded.id}`, `accept ${coded.id} --approve-code`, 'inject add plain', `purge ${coded.id} --yes`, 'undo']) {
      assert.equal((await session.command(`/skill-desk ${line}`)).kind, 'error', line)
    }
    assert.deepEqual([Object.keys(snapshot(home.userRoot)), readSelection(desk).skills], [['plain/SKILL.md'], []])
    assert.ok(listPending(desk).some((candidate) => candidate.id === coded.id))
  })
})
