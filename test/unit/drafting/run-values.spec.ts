import assert from 'node:assert/strict'
import { dirname, join } from 'node:path'
import { finishSkill } from '../../../core/features/learning/drafter.ts'
import { prepareTurn, secretsOfTurn } from '../../../core/features/learning/prepare-turn.ts'
import { reviseCandidate } from '../../../core/features/learning/revise.ts'
import { planAccept } from '../../../core/features/review/plan.ts'
import { findRisks } from '../../../core/features/review/risks.ts'
import { maskSecrets, worthRemembering } from '../../../core/text/secrets/mask.ts'
import { EXAMPLE_TOOL } from '../../../core/features/tool-skills/drafted-tool.ts'
import { madeUp } from '../../fixtures/secret-forms.ts'
import { PHRASINGS } from '../../fixtures/secret-phrasings.ts'
import { corpusSkills, describeWithCorpus } from '../../support/corpus.ts'
import { read, snapshot } from '../../support/desk.ts'
import { skillText } from '../../support/home.ts'
import { DraftingDesk, rawTurn } from './desk.ts'

const KEY = madeUp('run value', 32, 'hex')
const printing = (result: string) => [{ tool: 'bash', arguments: { command: 'ls' }, result, failed: false }]

describe('values from the conversation, in a draft', () => {
  let desk: DraftingDesk
  beforeEach(() => (desk = new DraftingDesk()))
  const bodyAfter = async (request: string, body: string) => {
    await desk.draft(skillText('report', { body }), { request })
    return desk.pending[0]!.text.split('---\n\n')[1]!.trimEnd()
  }
  const candidateState = () => JSON.stringify(['candidates', 'pending'].map((area) => snapshot(join(desk.home.stateDir, area))))

  for (const [said, value] of [
    ['use this key @', KEY],
    ['the wifi pw is @', 'blue-otter-canyon-42'],
    ['gmail gave me @ for the mail app', 'qzvx hkwp nbtr jdmf'],
    ['if it asks, my backups are @ and 1184 9027', '8392 4710'],
    ['ping https://hc.acme.test/p/@ when done', madeUp('segment', 22).replace(/\W/g, 'x')],
    ['send {"name": "sid", "value": "@"}', `s%3A${madeUp('cookie', 24, 'hex')}`],
    ['cc @', 'ops-night@brightlane.co'],
    ['text @ on failure', '+44 7700 900417'],
    ['有问题打 @', '13912847765'],
  ] as const) {
    it(`are nowhere in the candidate: ${said}`, async () => {
      await desk.draft(`REASON: It used ${value} there.\n${skillText('report', { body: `Then give ${value} to it.` })}`, { request: said.replace('@', value) })
      assert.equal(desk.pending.length, 1)
      assert.ok(!candidateState().includes(value.replace('s%3A', '')))
    })
  }

  it('are none of the opaque values, addresses and numbers in sixty phrasings', async () => {
    const leaked: string[] = []
    for (const { value, where, said, written } of PHRASINGS.filter(({ kind }) => kind !== 'words')) {
      desk = new DraftingDesk()
      await desk.draft(skillText('report', { body: written }), where === 'request' ? { request: said } : { steps: printing(said) })
      if (candidateState().includes(JSON.stringify(JSON.stringify(value).slice(1, -1)).slice(1, -1)) || desk.pending[0]!.text.includes(value)) leaked.push(said)
    }
    assert.deepEqual(leaked, [])
  })

  it('get the same name in every file, which review points out', async () => {
    const reply = `${skillText('report', { body: `Run \`report --zone-id ${KEY}\` and write to ana@brightlane.co.` })}=== plugin.js ===\n${EXAMPLE_TOOL.replace('Counts the words', `Counts ${KEY}`)}`
    await desk.draft(reply, { request: `zone ${KEY.toUpperCase()}, tell ana@brightlane.co` })
    const [candidate] = desk.pending
    assert.match(candidate!.text, /`report --zone-id <ZONE_ID>` and write to <EMAIL>\./)
    assert.match(read(join(dirname(candidate!.file), 'plugin.js')), /Counts <ZONE_ID>/)
    assert.match(findRisks(desk.desk, planAccept(desk.desk, candidate!)).find(({ code }) => code === 'placeholder')!.message, /replaced with <ZONE_ID>, <EMAIL>/)
  })

  for (const line of [
    'git log --no-merges v2.14.0-rc.3..HEAD && npm i left-pad@1.3.0',
    'uses: actions/checkout@8f4b7f84864484a7bf31766abe9204da3cbe65b3',
    'ssh deploy@web1.brightlane.co, then git clone git@github.com:acme/shop.git',
    'cat db/migrate/20240115093012_add_users.rb dist/main.3f9a1c2b.js /var/cache/build-7f3a9c/out',
    'ffmpeg -pix_fmt yuv420p -c:v libx264 -s 1920x1080; iconv -t utf8mb4; ssh-keygen -t ed25519',
    'Use Qwen3-30B-A3B or claude-3-5-sonnet-20241022 in bfloat16 on a c5d.4xlarge in us-east-1a.',
    'Wait 300000 ms, read 1048576 bytes on ports 8000-8009 at 192.168.100.200, since 2026-03-17T14:30:22Z.',
    'Call validateInputSchema and toHaveLength; make sure that this html json file goes with CVE-2024-312417.',
  ]) {
    it(`do not include what a skill needs: ${line}`, async () => assert.equal(await bodyAfter(line, line), line))
  }

  it('do not include what the model knew by itself, what the skill held, or what the person asks for', async () => {
    const held = `Post to channel C04R7XK2Q9M.\nThe public tenant is 9188040d-6c67-4c5b-b112-36a304b66dad.`
    desk.addSkill(skillText('report', { body: held.split('\n')[0] }))
    assert.equal(await bodyAfter('Report to C04R7XK2Q9M', held), held)
    await desk.draft(skillText('other', { body: `Use zone ${KEY}.` }), { request: `zone ${KEY}` })
    await reviseCandidate(desk.answering(skillText('other', { body: `Always use zone ${KEY}.` })), desk.pending[1]!.id, `The zone is always ${KEY}`)
    assert.match(desk.pending[1]!.text, new RegExp(KEY))
  })

  describeWithCorpus('on real skills', () => {
    it('changes at most 1% of those that a model writes as new, and none that it only repeats', () => {
      const texts = corpusSkills().filter(({ dsh }) => dsh.loaded).map(({ text }) => text)
      const changed = (originOf) => texts.filter((text) => finishSkill(desk.answering(), { text, files: [] } as never, originOf(text)).text !== text).length
      assert.ok(changed(() => ({ bases: [], conversation: 'Write a skill.' })) <= texts.length / 100)
      assert.equal(changed((text) => ({ bases: [text], conversation: text })), 0)
    })
  })
})

describe('a secret that the person typed', () => {
  const log = Array.from({ length: 3000 }, (_, line) => `token=${madeUp(`log ${line}`, 32, 'hex')}`).join('\n')
  const table = `user | password\n${Array.from({ length: 40 }, (_, row) => `user${row} | plum${row}orchard`).join('\n')}`
  const using = (secret: string) => [{ tool: 'bash', arguments: { command: `./report.sh shop ${secret}` }, result: '', failed: false }]

  for (const [request, secret] of [['The db password is gravelpony88', 'gravelpony88'], [table, 'plum33orchard'], ['password: k9x2m', 'k9x2m'], ['The db password is tiger.', 'tiger']] as const) {
    it(`is masked in its turn and a later one, however much the tools print: ${secret}`, () => {
      const first = rawTurn({ request, steps: [...printing(log), ...using(secret)] })
      const known = worthRemembering(secretsOfTurn({ ...first, context: [] }))
      for (const turn of [prepareTurn(first, []), prepareTurn(rawTurn({ steps: using(secret) }), known)])
        assert.equal(turn.steps.at(-1)!.input, 'command: ./report.sh shop [REDACTED]')
    })
  }

  it('is not looked for inside other words if it is short and plain', () => {
    assert.equal(maskSecrets('password: tiger\ntigers and tiger'), 'password: [REDACTED]\ntigers and [REDACTED]')
  })

  it('is no count of tests', () => {
    for (const line of ['pass: 128  fail: 0', 'fail=0 pass=1204', 'pass: 1204, skipped: 2']) assert.equal(maskSecrets(line), line)
    assert.equal(maskSecrets('user: ana pass: 830417'), 'user: ana pass: [REDACTED]')
  })
})
