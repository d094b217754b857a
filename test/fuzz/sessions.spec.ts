import assert from 'node:assert/strict'
import { join } from 'node:path'
import fc from 'fast-check'
import { readSavedTurn, saveTurn } from '../../core/features/learning/saved-turns.ts'
import { resolveOptions } from '../../core/library/options/options.ts'
import { recipePrompt } from '../../core/text/recipes/prompt.ts'
import { SessionReader } from '../../dsh-plugin/drafting/session-reader.ts'
import { SessionSecrets } from '../../dsh-plugin/runtime/session-secrets.ts'
import { createDesk } from '../support/desk.ts'
import { writeFile } from '../support/home.ts'
import { fuzz } from './fuzz.ts'
import { readTurns, type Turn } from '../../core/library/sessions/turn.ts'

const text = fc.array(fc.oneof(fc.string({ unit: 'binary', maxLength: 4 }), fc.constantFrom(...' \n"\'\\/=:\0周', '\x1b[31m', 'ok ', 'https://a.example/', '<skill_content name="', '/x ')))
  .map((parts) => parts.join(''))
const content = fc.array(fc.oneof(text.map((value) => ({ type: 'text', text: value })), fc.constant({ type: 'image' })), { maxLength: 2 })
const callId = fc.constantFrom('a', 'b', '__proto__')
const name = fc.constantFrom('bash', 'skill', 'skill_load', 'run_code')
const flag = fc.boolean()
/** Any field may be absent, as in a version of DSH that we have not seen. */
const some = (fields: Record<string, fc.Arbitrary<unknown>>) => fc.oneof({ weight: 4, arbitrary: fc.record(fields) }, fc.record(fields, { requiredKeys: [] }))
const event = (type: string, fields: Record<string, fc.Arbitrary<unknown>>) => fc.record({ type: fc.constant(type), data: some(fields) })
const events = fc.array(fc.oneof(
  event('turn/start', { turn: fc.nat(9) }),
  event('turn/end', { reason: some({ kind: fc.constantFrom('completed', 'forked') }) }),
  event('user/message', { content, source: some({ kind: fc.constantFrom('user', 'goal', 'schedule', 'subagent-settled', 'webhook', 'skill-invocation', 'skill-desk-picker'), name: text, summary: text }) }),
  event('assistant/message', { message: some({ content }) }),
  event('request/header', { header: some({ config: some({ provider: text, model: text }) }) }),
  event('tool/call', { callId, name, arguments: fc.oneof(text, fc.json()) }),
  event('tool/result', { message: some({ source: some({ callId }), content: fc.array(some({ content, isError: flag }), { maxLength: 1 }) }) }),
  event('tool/result', { message: some({ role: fc.constant('tool'), toolCallId: callId, content, isError: flag }) }),
  ...['tool/code-dispatch', 'tool/ptc-dispatch'].map((type) => event(type, { name, arguments: fc.jsonValue(), content, isError: flag })),
  fc.record({ type: text, data: fc.jsonValue() }),
), { maxLength: 30, size: 'max' })

describe('a session', () => {
  const { home, desk } = createDesk()
  const setting = { desk, options: resolveOptions({}).values }
  /** Gives a function that takes the turns of one session in order. Those from its log are not saved. */
  function sessionReading() {
    const reader = new SessionReader(setting, 'session')
    const secrets = new SessionSecrets(async () => [])
    return async (turn: Turn, isFromLog = false) => {
      secrets.add(turn)
      const work = reader.take(isFromLog ? (await reader.catchUp([turn], async () => []))[0] : await reader.follow(turn, false))
      return isFromLog ? undefined : reader.read(work, { route: undefined, secrets: await secrets.all(), withSteps: true })
    }
  }
  before(() => writeFile(join(home.userRoot, 'bill/SKILL.md'), '---\nname: bill\ndescription: Bills.\nmetadata:\n  inputs:\n    - name: client\n---\nBill.\n'))

  fuzz('of any events, in either version’s shape, gives turns that can be saved and read again', {
    inputs: events,
    runs: 150,
    async holds(log) {
      const read = sessionReading()
      const { turns } = await readTurns({ header: {}, events: log })
      for (const turn of turns) {
        saveTurn(desk, { ...(await read(turn))!, id: '00000000' })
        assert.equal(readSavedTurn(desk, '00000000')?.steps.length, turn.steps.length)
      }
      return turns.length > 0
    },
  })

  const turnOf = (parts: Partial<Turn>): Turn => ({ number: 1, origin: 'person', context: [], children: [], request: '', steps: [], answer: '', invoked: [], picked: [], ending: 'completed', ...parts })
  const step = (given: unknown, result = '', tool = 'bash') => ({ tool, arguments: given, result, failed: false, inCode: false })
  const GIVEN: ((value: string) => Partial<Turn>)[] = [
    (value) => ({ request: recipePrompt('bill', [{ name: 'client', type: 'string', required: true }], new Map([['client', value]])) }),
    (value) => ({ request: `/bill for ${value}` }),
    (value) => ({ request: `please bill ${value}.`, steps: [step({ name: 'bill' }, '', 'skill_load')] }),
    (value) => ({ request: `请给客户${value}开票`, picked: ['bill'] }),
    (value) => ({ request: `password: ${value}` }),
    (value) => ({ context: [`password: ${value}`] }),
    (value) => ({ steps: [step({ password: value })] }),
    (value) => ({ steps: [step('env', `\x1b[1mDB_PASSWORD\x1b[0m=${value}\n`)] }),
  ]
  const REPEATED: ((said: string) => Partial<Turn>)[] = [
    (request) => ({ request }), (answer) => ({ answer }), (said) => ({ steps: [step({ [said]: [said] })] }), (said) => ({ steps: [step('ls', said)] }),
  ]
  fuzz('never gives away in a later turn a secret or a recipe’s input of an earlier one', {
    inputs: fc.tuple(fc.stringMatching(/^[A-Za-z0-9]{6,20}$/), fc.nat(GIVEN.length - 1), fc.nat(REPEATED.length - 1), text, text, flag),
    runs: 500,
    async holds([tail, given, repeated, before, after, isResumed]) {
      const value = `Qz7k${tail}`
      const read = sessionReading()
      const earlier = await read(turnOf(GIVEN[given]!(value)), isResumed)
      const later = await read(turnOf(REPEATED[repeated]!(`${before} ${value} ${after}`)))
      assert.ok(!JSON.stringify([earlier, later]).includes(value))
    },
  })
})
