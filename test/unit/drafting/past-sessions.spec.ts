import assert from 'node:assert/strict'
import { mkdirSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { logActivity } from '../../../core/library/activity/log-activity.ts'
import { listRequests, removeRequest } from '../../../core/library/activity/requests.ts'
import { cliJson, runCli } from '../../support/cli.ts'
import { createDesk } from '../../support/desk.ts'
import { writeFile } from '../../support/home.ts'
import { writeSessionLog } from '../../support/session-logs.ts'

const seed = (prompt: string, id?: string) => ({ prompt, id, commands: ['ls scripts', 'scripts/seed.sh', 'APP_ENV=dev scripts/seed.sh --reset'] })
const work = (prompt: string) => ({ prompt, commands: [1, 2, 3].map((step) => `${prompt.split(' ').at(-1)}-tool step${step}`) })
const summary = ({ lessons }) => lessons.map(({ kind, sessions, request }) => `${kind} ${sessions} ${request}`)

describe('skill-desk learn', () => {
  it('groups a task that came again in other words, and finds corrections, but not chat or single tasks', async () => {
    const { home, desk } = createDesk()
    for (const [day, prompt] of ['Reseed my database', 'I need fresh demo data', 'reset the fixtures pls'].entries())
      utimesSync(writeSessionLog(home, [seed(prompt), { prompt: 'Thanks!' }]).path, 0, (day + 1) * 86_400)
    writeSessionLog(home, [work('Add the package'), { prompt: 'No, we use pnpm here' }])
    writeSessionLog(home, [work('Ship the branch'), { prompt: 'Wir liefern nur freitags aus' }])
    writeSessionLog(home, [{ prompt: 'What is a monad?' }, { prompt: 'No, in Haskell' }])
    writeSessionLog(home, [work('Fix the typo')])
    const found = await cliJson(home, ['learn'])
    assert.deepEqual(summary(found), ['task 3 reset the fixtures pls', 'correction 1 No, we use pnpm here', 'follow-up 1 Wir liefern nur freitags aus'])
    assert.match((await runCli(home, ['learn'])).stdout, /Model calls: 3, with about [\d,]+ tokens[^]*Nothing was sent/)
    assert.deepEqual(listRequests(desk), [])
  })

  it('finds a correction that comes after a question about the work', async () => {
    const { home } = createDesk()
    writeSessionLog(home, [work('Add the package'), { prompt: 'Why npm?' }, { prompt: 'We use pnpm here' }])
    assert.deepEqual(summary(await cliJson(home, ['learn'])), ['correction 1 We use pnpm here'])
  })

  for (const [outcome, expected] of [['drafted', []], ['draft-failed', ['correction 1 Wrong, versions must be exact']]] as const)
    it(`offers ${expected.length} corrections from the middle of an episode whose outcome was ${outcome}`, async () => {
      const { home, desk } = createDesk()
      writeSessionLog(home, [work('Add lodash'), { prompt: 'Wrong, versions must be exact' }, { prompt: 'What next?' }])
      const [{ sessionId, turn }] = (await cliJson(home, ['learn'])).lessons
      for (const at of [turn, turn + 1]) logActivity(desk, { sessionId, turn: at, outcome: 'waits-for-quiet' })
      logActivity(desk, { sessionId, turn: turn + 1, outcome })
      assert.deepEqual(summary(await cliJson(home, ['learn'])), expected)
    })

  it('does not count a fork, a subagent or another project as the task coming again', async () => {
    const { home } = createDesk()
    mkdirSync(join(home.dir, 'other/.git'), { recursive: true })
    for (const where of [{}, {}]) writeSessionLog(home, [seed('Reseed my database', 'same-message')], where)
    for (const where of [{ origin: 'subagent' }, { cwd: join(home.dir, 'other') }]) writeSessionLog(home, [seed('Reseed my database')], where)
    assert.deepEqual(summary(await cliJson(home, ['learn'])), [])
  })

  it('asks for the best ten, then for the rest, and offers a cancelled one again', async () => {
    const { home, desk } = createDesk()
    const topics = 'apples bridges candles dolphins engines forests guitars harbours islands jackets kettles lanterns'.split(' ')
    for (const topic of topics) writeSessionLog(home, [work('Do the chore'), { prompt: `Never ${topic}` }, { prompt: 'ok' }])
    const first = await cliJson(home, ['learn', '--yes'])
    assert.deepEqual([first.calls, first.more, first.waitingForDsh, listRequests(desk).length], [10, 2, true, 10])
    assert.equal((await cliJson(home, ['learn', '--yes'])).calls, 2)
    assert.equal((await cliJson(home, ['learn'])).calls, 0)
    removeRequest(desk, listRequests(desk)[0].id)
    assert.equal((await cliJson(home, ['learn'])).calls, 1)
  })

  it('names a damaged log and reads the others, even one whose end a crash cut off', async () => {
    const { home } = createDesk()
    const [garbled, holed, torn] = [1, 2, 3, 4].map(() => writeSessionLog(home, [seed('Reseed my database'), { prompt: 'ok' }]))
    writeFile(garbled.path, 'not a log')
    writeFile(holed.path, Buffer.from(holed.bytes).fill(0, 60, 400))
    writeFile(torn.path, torn.bytes.subarray(0, -9))
    const found = await cliJson(home, ['learn'])
    assert.deepEqual(found.damaged.map(({ path }) => path).sort(), [garbled.path, holed.path].sort())
    assert.deepEqual(summary(found), ['task 2 Reseed my database'])
  })

  it('masks a secret that an earlier turn revealed, and keeps to --days', async () => {
    const { home } = createDesk()
    const { path } = writeSessionLog(home, [{ ...work('Read the settings'), output: 'DB_PASSWORD=plumtreehouse' }, { prompt: 'No, plumtreehouse is the old one' }])
    assert.deepEqual(summary(await cliJson(home, ['learn', '--days', '7'])), ['correction 1 No, [REDACTED] is the old one'])
    utimesSync(path, new Date(0), new Date(Date.now() - 8 * 86_400_000))
    assert.equal((await cliJson(home, ['learn', '--days', '7'])).sessions, 0)
    assert.equal((await runCli(home, ['learn', '--days', 'soon'])).code, 2)
  })
})
