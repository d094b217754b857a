import assert from 'node:assert/strict'
import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { readActivity } from '../../core/library/activity/activity.ts'
import { learnedRequestsPath, readLearnedRequests } from '../../core/library/search/learned-requests.ts'
import { cliJson } from '../support/cli.ts'
import { deskOf } from '../support/desk.ts'
import { type HeadlessOptions, runHeadless } from '../support/dsh/headless.ts'
import { otherPlugin, pluginPatch } from '../support/dsh/launch.ts'
import type { ModelRequest } from '../support/dsh/model-request.ts'
import { load } from '../support/dsh/model.ts'
import { suiteModel, suiteWeb } from '../support/dsh/suite.ts'
import { EVERYDAY_SKILLS, writeEverydayLibrary } from '../support/everyday-skills.ts'
import { createHome, type TestHome, writeFile, writeSkill } from '../support/home.ts'
import { waitFor } from '../support/wait.ts'

const MISSED = 'The disk on the build box is nearly full'
const RECIPE = '---\nname: greet\ndescription: Greet a customer.\nmetadata:\n  inputs:\n    - name: customer\n---\nGreet them.\n'
const search = (query: string) => ({ tool: 'skill_search', args: { query } })
const described = ({ text }: ModelRequest) => text.match(/(?<=^- `)[a-z\d-]+(?=`: )/gm) ?? []
const listed = (tag: string, { text }: ModelRequest) => [...text.matchAll(new RegExp(`<${tag}>(.*)</`, 'g'))].flatMap(([, names]) => names.split(', '))

/** A provider with one skill. It notes in a file if anything makes DSH's registry list every skill. */
const provider = (name: string, marker: string) => pluginPatch('provider', `
import { writeFileSync } from 'node:fs'
export const inject = ['skills']
export function apply(ctx) {
  const skill = { name: '${name}', description: 'Groom an okapi.', invocation: { modelInvocable: true, userInvocable: true }, source: 'zoo', provider: 'zoo', rank: 1, locator: 0 }
  ctx.skills.registerProvider(() => ({
    name: 'zoo',
    list: async () => [{ ...skill, get rank() { if (new Error().stack.includes('validateCandidate')) writeFileSync(${JSON.stringify(marker)}, ''); return 1 } }],
    get: async () => ({ ...skill, content: 'Use a soft brush.' }),
  }))
}`)

describe('offering skills in headless DSH', () => {
  const model = suiteModel()
  let home: TestHome
  beforeEach(() => {
    home = createHome()
    model.reset()
  })

  async function turn(prompt: string, steps: HeadlessOptions['steps'] = [], rest: Partial<HeadlessOptions> = {}) {
    const { requests } = await runHeadless({ home, model, prompt, steps: [...steps, 'Done.'], config: { enabled: false }, ...rest })
    assert.deepEqual(readActivity(deskOf(home)).filter(({ outcome }) => outcome === 'fault'), [])
    return { first: requests[0], last: requests.at(-1)!, results: requests.at(-1)!.toolResults }
  }

  it("names each of 300 skills, other plugins' too, and describes none for small talk", async () => {
    writeEverydayLibrary(home.userRoot, 298)
    const { first } = await turn('hello', [], { patches: [otherPlugin()] })
    const names = listed('skill_names', first)
    assert.deepEqual([described(first), new Set(names).size, names.includes('remote-guide')], [[], 300, true])
  })

  it("describes an English skill for a Chinese prompt, from Connect's copy of the plugin", async () => {
    writeEverydayLibrary(home.userRoot, 800)
    await cliJson(home, ['connect'])
    assert.deepEqual(described((await turn('花园里的植物什么时候该浇水施肥', [], { mount: 'none' })).first), ['water-garden'])
  })

  it('does not miss a prompt twice, and offers a used skill for any prompt', async () => {
    writeEverydayLibrary(home.userRoot, 800)
    const missed = await turn(MISSED, [search('compress files'), load('rotate-logs')])
    assert.deepEqual(described(missed.first), [])
    assert.deepEqual(readLearnedRequests(deskOf(home)).map(({ name, task, search }) => [name, task, search]), [['rotate-logs', MISSED, 'compress files']])
    assert.deepEqual(described((await turn(`${MISSED} again`)).first), ['rotate-logs'])
    assert.deepEqual(listed('skill_names', (await turn('Какая сегодня погода?')).first)[0], 'rotate-logs')
  })

  it('learns a request without its secrets and its /name', async () => {
    writeEverydayLibrary(home.userRoot, 10)
    await turn('/rotate-logs on the build box, the db password is gravelpony88', [search('deploy gravelpony88'), load('deploy-service')])
    const stored = readFileSync(learnedRequestsPath(deskOf(home)), 'utf8')
    assert.equal(stored.match(/"task":"on the build box/g)?.length, 2)
    assert.doesNotMatch(stored, /gravelpony/)
  })

  it('learns nothing from a turn that ran a recipe, failed, or was small talk', async () => {
    writeEverydayLibrary(home.userRoot, 10)
    writeFile(join(home.userRoot, 'greet', 'SKILL.md'), RECIPE)
    await turn('Write to Zorblatt about the trip', [load('plan-trip'), load('greet')])
    await turn('Book the honeymoon', [load('plan-trip'), { status: 400 }])
    await turn('thanks', [load('plan-trip')])
    assert.deepEqual(readLearnedRequests(deskOf(home)), [])
  })

  it('reminds the model of a skill that DSH cuts down in the middle of a turn', async () => {
    writeSkill(home.userRoot, 'long-guide', { body: 'Take one more step. '.repeat(2000) })
    const patches = [{ id: 'compaction-basic', config: { thresholdRatio: 0.008, retainTokens: 4000 } }]
    const { last } = await turn('Follow the guide', [load('long-guide')], { patches })
    assert.match(last.toolResults[0], /middle pruned/)
    assert.deepEqual(listed('previously_loaded_skills', last), ['long-guide'])
  })

  it("searches another provider's skills without making DSH read a large library", async () => {
    writeEverydayLibrary(home.userRoot, 800)
    const marker = join(home.dir, 'listed')
    const { results } = await turn('Do the task', [search('soft brush')], { patches: [provider('zoo-care', marker)] })
    assert.deepEqual([/`zoo-care`/.test(results[0]), existsSync(marker)], [true, false])
  })

  it('leaves it to DSH which of two skills wins a name', async () => {
    writeEverydayLibrary(home.userRoot, 800)
    const marker = join(home.dir, 'listed')
    const { results } = await turn('Do the task', [search('plan-trip')], { patches: [provider('plan-trip', marker)] })
    assert.deepEqual([/`plan-trip`: Groom an okapi/.test(results[0]), existsSync(marker)], [true, true])
  })
})

describe('offering skills through a conversation in DSH Web', () => {
  const { home, desk, dsh } = suiteWeb({ config: { enabled: false } })
  const LONG_ANSWER = 'words '.repeat(3000)
  before(() => writeEverydayLibrary(home.userRoot, 150))

  it('only ever appends, and tells nothing twice, through a restart too', async () => {
    const session = await dsh.createSession()
    const requests = []
    for (const prompt of ['Good morning', 'Compress the old logs', 'Compress the other old logs', 'restart', 'Write the release notes', 'thanks']) {
      if (prompt === 'restart') await dsh.restart()
      else requests.push(...(await session.prompt(prompt)))
    }
    // DSH 0.1 writes its port into the system prompt, and the restart changes it.
    const histories = requests.map(({ messages }) => messages.filter(({ role }) => role !== 'system'))
    histories.slice(1).forEach((history, at) => assert.deepEqual(history.slice(0, histories[at].length), histories[at]))
    assert.deepEqual([described(requests.at(-1)!), listed('skill_names', requests.at(-1)!).length], [['rotate-logs', 'release-notes'], 150])
  })

  it('after a compaction, names the skills again, reminds of the loaded one, and matches "go on" with its task', async () => {
    const session = await dsh.createSession()
    const [, loaded] = await session.prompt('Add up the invoices', [load('invoice-totals'), LONG_ANSWER])
    assert.deepEqual(listed('previously_loaded_skills', loaded), [])
    await session.prompt('thank you', [LONG_ANSWER])
    assert.equal((await session.command('/compact')).kind, 'success')
    await dsh.restart()
    const [first, second] = await session.prompt('go on', [load('invoice-totals'), 'Done.'])
    assert.deepEqual([described(first), listed('skill_names', first).length], [['invoice-totals'], 149])
    assert.deepEqual([first, second].map((request) => listed('previously_loaded_skills', request)), [['invoice-totals'], ['invoice-totals']])
  })

  it('matches "yes" with what the agent offered', async () => {
    const session = await dsh.createSession()
    await session.prompt('Is the branch green?', ['It is. Shall I roll out the service?'])
    assert.ok(described((await session.prompt('yes please'))[0]).includes('deploy-service'))
  })

  it('learns a long request whole, and nothing from a follow-up', async () => {
    const long = `${'Mind the house rules, whatever else happens. '.repeat(6)}The quokka needs attention`
    const session = await dsh.createSession()
    await session.prompt('Is the branch green?', ['It is. Shall I?'])
    await session.prompt('yes, run it', [load('deploy-service'), 'Done.'])
    await session.prompt(long, [load('plan-trip'), 'Done.'])
    const learned = () => readLearnedRequests(desk).filter(({ sessionId }) => sessionId === session.id)
    await waitFor('the request to be learned', () => learned().some(({ fingerprint }) => fingerprint))
    assert.deepEqual(learned().map(({ name }) => name), ['plan-trip'])
    const describedFor = async (prompt: string) => described((await (await dsh.createSession()).prompt(prompt))[0])
    assert.deepEqual([(await describedFor(long))[0], (await describedFor(long.replace('quokka needs', 'wombat wants'))).includes('plan-trip')], ['plan-trip', false])
  })

  it('learns from one session for the next', async () => {
    assert.deepEqual(described((await (await dsh.createSession()).prompt(MISSED, [load('rotate-logs'), 'Done.']))[0]), [])
    await waitFor('the request to be learned', () => readLearnedRequests(desk).some(({ task }) => task === MISSED))
    assert.deepEqual(described((await (await dsh.createSession()).prompt(`${MISSED}!`))[0]), ['rotate-logs'])
  })

  it('tells of a skill that is added or deleted, and of no other', async () => {
    const session = await dsh.createSession()
    await session.prompt('Hello there')
    writeSkill(home.userRoot, 'just-accepted')
    rmSync(join(home.userRoot, EVERYDAY_SKILLS[4].name), { recursive: true })
    let count = 0
    const request = await waitFor('both changes', async () => {
      const [next] = await session.prompt(`Hello ${count++}`)
      return next.text.includes('just-accepted') && next.text.includes('<removed_skills>') && next
    })
    assert.deepEqual([listed('removed_skills', request), listed('skill_names', request).length], [['plan-trip'], 151])
  })
})
