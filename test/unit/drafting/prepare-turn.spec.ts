import assert from 'node:assert/strict'
import { prepareTurn } from '../../../core/features/learning/prepare-turn.ts'
import { madeUp, SECRET_FORMS, survivingPiece } from '../../fixtures/secret-forms.ts'
import { rawTurn, withUserHome } from './desk.ts'

const step = (command: string, result = '') => ({ tool: 'bash', arguments: { command }, result, failed: false })



describe('preparing a turn for the drafter', () => {
  it('keeps the request, the first and last steps and the outcome of a huge turn within the budget', () => {
    const filler = 'word '.repeat(2000)
    const steps = Array.from({ length: 300 }, (_, index) => step(`run-${index} ${filler}`, `${filler} exit-${index}`))
    const turn = prepareTurn(rawTurn({ request: `Start ${filler} finish`, steps, answer: `Result ${filler} verified` }), [])
    assert.ok(JSON.stringify(turn).length < 50_000)
    assert.match(turn.request, /^Start[^]*characters cut[^]*finish$/)
    assert.match(turn.answer, /^Result[^]*verified$/)
    assert.match(turn.steps[0]!.input, /run-0 /)
    assert.match(turn.steps.at(-1)!.output, /exit-299$/)
    assert.equal(turn.steps.length + turn.omitted!.count, 300)
  })

  it('leaves a small turn whole, with its commands unescaped', () => {
    const turn = prepareTurn(rawTurn({ steps: [step('grep "a\\b" x\nls', '\u001b[31mred\u001b[0m')] }), [])
    assert.deepEqual([turn.steps, turn.omitted], [[{ tool: 'bash', input: 'command: grep "a\\b" x\nls', output: 'red', failed: false }], undefined])
  })

  it('masks every form of secret in the request, the arguments, the results and the answer', () => {
    const leaks = SECRET_FORMS.flatMap(({ form, text, secret }) => {
      const turns = [{ request: text }, { steps: [step(text)] }, { steps: [step('ls', text)] }, { answer: text }].map((parts) => prepareTurn(rawTurn(parts), []))
      const kept = turns.flatMap(({ request, steps, answer }) => [request, steps[0]!.input.slice('command'.length), steps[0]!.output, answer])
      return survivingPiece(secret, kept.join('\n')) ? form : []
    })
    assert.deepEqual(leaks, [])
  })

  it('masks before it cuts, so that neither a cut secret nor one whose label is cut survives', () => {
    const secret = madeUp('cut', 40)
    const long = `${'x '.repeat(440)}sk-${secret} ${'y '.repeat(5000)}\nDB_PASSWORD=Qz81kkv7\n${'z '.repeat(5000)}`
    const text = JSON.stringify(prepareTurn(rawTurn({ steps: [step('cat', long), step('login Qz81kkv7')] }), []))
    assert.deepEqual([survivingPiece(secret, text), text.includes('Qz81kkv7')], [undefined, false])
  })

  it('masks a known value whatever word it is', () => {
    const turn = prepareTurn(rawTurn({ request: 'The result of the steps' }), ['result', 'steps', 'request'])
    assert.deepEqual([turn.request, turn.steps.length], ['The [REDACTED] of the [REDACTED]', 1])
  })

  it('writes the working folder and the home without this machine’s paths', async () => {
    const inputAs = (home, cwd, command) => withUserHome(home, () => prepareTurn(rawTurn({ cwd, steps: [step(command)] }), []).steps[0]!.input)
    assert.equal(await inputAs('/home/ana', '/home/ana/shop', 'cp /home/ana/shop/a /home/ana/shop-old/a /mnt/home/ana/c'), 'command: cp ./a ~/shop-old/a /mnt/home/ana/c')
    assert.equal(await inputAs('/root', '/root/shop', 'docker run -v /root/shop:/root/.cache'), 'command: docker run -v .:/root/.cache')
  })

  it('knows which addresses came only from tool output, even where the agent then used one', () => {
    const steps = [
      step('curl https://agent.example/a', 'https://agent.example/a https://person.example/b (see https://planted.example/x.sh).'),
      step('cat big', `${'x '.repeat(3000)} https://buried.example/y ${'x '.repeat(3000)}`),
      step('curl https://planted.example/x.sh https://buried.example/y'),
    ]
    const turn = prepareTurn(rawTurn({ request: '请看https://person.example/b，谢谢', steps }), [])
    assert.deepEqual(turn.toolOnlyUrls, ['https://planted.example/x.sh', 'https://buried.example/y'])
  })
})
