import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { readActivity } from '../../core/library/activity/activity.ts'
import { markSkill } from '../../core/library/skills/records.ts'
import type { ModelRequest } from '../support/dsh/model-request.ts'
import { type Answer } from '../support/dsh/model.ts'
import { suiteWeb } from '../support/dsh/suite.ts'
import type { WebSession } from '../support/dsh/web.ts'
import { writeSkill } from '../support/home.ts'
import { waitFor } from '../support/wait.ts'

describe('the picker in DSH Web', () => {
  const { home, desk, model, dsh } = suiteWeb({ config: { enabled: false, pickerTimeoutMs: 3000 } })
  const REQUEST = 'Export the quarterly invoices'
  const names = ['invoice-11', 'invoice-22', 'invoice-33', 'invoice-44']
  const loadedIn = ({ text }: ModelRequest) => [...text.matchAll(/<skill_content name="(.+?)">/g)].map(([, name]) => name)
  const load = (...ids: string[]) => JSON.stringify({ load: ids.map((id) => ({ id, reason: `Reason for ${id}.` })) })

  async function run(answer: Answer, prompt = REQUEST, session?: WebSession) {
    model.reset()
    model.queue(answer)
    session ??= await dsh.createSession()
    const requests = await session.prompt(prompt)
    const lines = readActivity(desk).filter(({ sessionId, outcome }) => sessionId === session.id && outcome.startsWith('pick'))
    return { session, requests, lines, loaded: loadedIn(requests[0]!), calls: model.requestsOf('one-off') }
  }

  before(async () => {
    for (const name of names) {
      const path = writeSkill(home.userRoot, name, { description: 'Export quarterly invoices.', body: 'Cold body about a tomato soup recipe.' })
      await markSkill(desk, path, { loadWhenRelevant: true })
    }
    writeSkill(home.userRoot, 'unmarked', { description: 'Rotate the wombat logs.' })
  })

  it('sees masked metadata only, loads its choice for the first request, and records why', async () => {
    const secret = `sk-${'0a1b2c3d'.repeat(4)}`
    const { loaded, calls, lines, requests } = await run(`Sure.\n\`\`\`json\n${load('s2', 's1')}\n\`\`\``, `${REQUEST} ${secret}`)
    assert.deepEqual([loaded, requests.length, calls.length], [['invoice-22', 'invoice-11'], 1, 1])
    assert.doesNotMatch(calls[0]!.raw, /Cold body|wombat|0a1b2c3d/)
    assert.deepEqual(lines.map(({ outcome, skills, detail, turn }) => [outcome, skills, detail, turn]), [
      ['picked', ['invoice-22'], 'Reason for s2.', 1], ['picked', ['invoice-11'], 'Reason for s1.', 1],
    ])
  })

  it('does not offer what the session has already', async () => {
    const { session } = await run(load('s1'))
    const { calls, loaded } = await run(load(), `${REQUEST} /invoice-22`, session)
    assert.deepEqual(calls[0]!.text.match(/(?<="name": ")[^"]+/g), ['invoice-33', 'invoice-44'])
    assert.deepEqual(loaded, ['invoice-11', 'invoice-22'])
  })

  for (const [title, prompt] of [
    ['no match', 'Say hello to the penguins'], ['a match in a body only', 'Tomato soup'], ['a skill that is not marked', 'Rotate the wombat logs'],
  ]) {
    it(`costs no call for ${title}`, async () => assert.deepEqual((await run(load('s1'), prompt)).calls, []))
  }

  const invalid: [string, Answer, RegExp][] = [
    ['an id that was not offered', load('s1', 's9'), /not offered/],
    ['an empty reason', '{"load": [{"id": "s1", "reason": " "}]}', /no reason/],
    ['four skills', load('s1', 's2', 's3', 's4'), /limit is 3/],
    ['prose', 'I would load the first one.', /not the JSON/],
    ['a cut-off answer', { text: load('s1'), finish: 'length' }, /cut off/],
    ['an error', { status: 500 }, /500/],
    ['a late answer', { text: load('s1'), delayMs: 60_000 }, /timed out/],
  ]
  for (const [title, answer, detail] of invalid) {
    it(`loads nothing for ${title}, and the turn completes`, async () => {
      const { loaded, lines, session } = await run(answer)
      assert.deepEqual([loaded, lines.map(({ outcome }) => outcome)], [[], ['picker-failed']])
      assert.match(lines[0]!.detail!, detail)
      assert.deepEqual((await session.events()).find(({ type }) => type === 'turn/end')?.data, { turn: 1, reason: { kind: 'completed' } })
    })
  }

  for (const [picker, prompt, loaded] of [[true, 'Rotate the wombat logs', ['unmarked']], [false, REQUEST, []]] as const) {
    it(`with picker: ${picker} loads ${loaded.join() || 'nothing'}`, async () => {
      await dsh.restart({ config: { enabled: false, picker } })
      assert.deepEqual((await run(load('s1'), prompt)).loaded, loaded)
    })
  }

  it('with picker: true follows a large library as skills come, change and go', async () => {
    for (let n = 0; n < 250; n++) writeSkill(home.userRoot, `chore-${n}`)
    await dsh.restart({ config: { enabled: false, picker: true } })
    const pickedFor = async (prompt: string) => (await run(load('s1'), prompt)).loaded.join()
    assert.equal(await pickedFor('Rotate the wombat logs'), 'unmarked')
    const path = writeSkill(home.userRoot, 'newcomer', { description: 'Groom the okapi.' })
    assert.equal(await pickedFor('Groom the okapi'), 'newcomer')
    writeSkill(home.userRoot, 'newcomer', { description: 'Feed the axolotl.' })
    await waitFor('the edit', async () => await pickedFor('Feed the axolotl') === 'newcomer')
    rmSync(path)
    assert.equal(await pickedFor('Feed the axolotl'), '')
  })
})
