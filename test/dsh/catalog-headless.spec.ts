import assert from 'node:assert/strict'
import { symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { readActivity } from '../../core/library/activity/activity.ts'
import { previewCatalog } from '../../core/features/offering/catalog/preview.ts'
import { locateDesk } from '../../core/store/desk.ts'
import { estimateTokens } from '../../core/text/tokens.ts'
import { describeWithCorpus, writeCorpusSkills } from '../support/corpus.ts'
import { type HeadlessOptions, runHeadless } from '../support/dsh/headless.ts'
import { isOld, nameOnHost } from '../support/dsh/hosts.ts'
import { otherPlugin, pluginPatch } from '../support/dsh/launch.ts'
import { load, subagent } from '../support/dsh/model.ts'
import { onlyOn, suiteModel } from '../support/dsh/suite.ts'
import { createHome, type TestHome, writeFile, writeSkill } from '../support/home.ts'

const search = (args: object) => ({ tool: 'skill_search', args })
const FILTER = `export const apply = (ctx) => void ctx.on('agent/created', ({ agent }) => {
  if (agent.session.header.origin === 'subagent') agent.ctx.tools.restrict({ allow: ['bash'] })
})`
const userOnly = (root: string, name: string) =>
  writeFile(join(root, name, 'SKILL.md'), `---\nname: ${name}\ndescription: For a person.\ndisable-model-invocation: true\n---\nPrivate steps.\n`)

describe('search and load in headless DSH', () => {
  const model = suiteModel()
  let home: TestHome
  beforeEach(() => {
    home = createHome()
    model.reset()
  })

  async function turn({ steps = [], prompt = 'Do the task', config, ...rest }: Partial<HeadlessOptions> = {}) {
    const { requests, code } = await runHeadless({ home, model, prompt, steps: [...steps, 'Done.'], config: { enabled: false, ...config }, ...rest })
    assert.equal(code, 0)
    const faults = readActivity(locateDesk({}, home.env)).filter(({ outcome }) => outcome === 'fault' || outcome === 'bad-option')
    const skillTools = requests[0].toolNames.filter((name) => name.includes('skill')).sort()
    return { first: requests[0], last: requests.at(-1)!, results: requests.at(-1)!.toolResults, skillTools, faults: faults.map(({ detail }) => detail) }
  }

  const childRequests = () => model.requestsOf('agent').filter(({ sessionId }, _, [parent]) => sessionId !== parent.sessionId)

  it('replaces the stock catalog, lists a small catalog once, and finds and loads a skill', async () => {
    const path = writeSkill(home.userRoot, 'deploy-service', { description: 'Roll out <a> service.', body: 'Watch the canary {{.Names}}.' })
    writeSkill(home.projectRoot, 'weekly-report', { description: '根据提交记录生成周报。' })
    const { first, last, results, skillTools, faults } = await turn({
      steps: [search({ query: 'canary' }), search({ query: '写周报' }), load('deploy-service'), { tool: 'skill', args: { name: 'deploy-service' } }],
    })
    assert.deepEqual([skillTools, faults], [['skill', 'skill_load', 'skill_search'], []])
    assert.ok(first.text.includes('- `deploy-service`: Roll out &lt;a&gt; service.\n- `weekly-report`: 根据提交记录生成周报。'))
    assert.equal(last.text.split('<available_skills>').length, 2)
    assert.match(results[0], /`deploy-service`/)
    assert.match(results[1], /`weekly-report`/)
    assert.ok(results[2].includes('<skill_instructions>\nWatch the canary {{.Names}}.\n</skill_instructions>'))
    assert.ok(results[2].includes(`Base directory for this skill: ${dirname(path)}\n`))
    assert.match(results[3], /Watch the canary/)
  })

  it('sends no catalog where there are no skills', async () => {
    const { first, results } = await turn({ steps: [search({})] })
    assert.doesNotMatch(first.text, /A skill holds|no skills/)
    assert.equal(results[0], 'There are no skills.')
  })

  it('loads by any case or a unique part, and says what is wrong otherwise', async () => {
    for (const name of ['deploy-service', 'deploy-site', 'release-notes']) writeSkill(home.userRoot, name, { body: `${name} `.repeat(9) })
    userOnly(home.userRoot, 'release')
    const { results } = await turn({
      config: { maxBodyChars: 20 },
      steps: [load('Deploy-Service'), load('notes'), load('deploy'), load('release'), load('service-deploy'), load(7), load('../x'), search({ q: 'x' })],
    })
    const expected = [
      /name="deploy-service"[^]*truncated: you have the first 20 of 134 characters[^]*SKILL\.md/, /name="release-notes"/,
      /part of 2 names[^]*deploy-service[^]*deploy-site/, /only the user can invoke it/, /no skill "service-deploy". The nearest are: deploy-service/,
      /name must be a string/, /no skill "\.\.\/x"/, /the arguments are query, limit and offset/,
    ]
    expected.forEach((pattern, step) => assert.match(results[step], pattern))
  })

  it('rereads a skill as it loads it, its policy too', async () => {
    writeSkill(home.userRoot, 'edited', { body: 'Old steps.' })
    writeSkill(home.userRoot, 'withdrawn')
    const after = (change: () => unknown, step: object) => () => (change(), step)
    const { results } = await turn({
      steps: [
        after(() => writeSkill(home.userRoot, 'edited', { body: 'New steps.' }), load('edited')),
        after(() => userOnly(home.userRoot, 'withdrawn'), load('withdrawn')),
        after(() => writeSkill(home.userRoot, 'brand-new', { body: 'Tame the okapi.' }), search({ query: 'okapi' })),
      ],
    })
    assert.match(results[0], /New steps/)
    assert.match(results[1], /only the user/)
    assert.match(results[2], /brand-new/)
  })

  it("searches and loads other providers' skills, with their kind of resource base", async () => {
    const { results } = await turn({ patches: [otherPlugin()], steps: [search({ query: 'axolotl' }), load('remote-guide'), load('packed-guide')] })
    assert.match(results[0], /remote-guide/)
    assert.match(results[1], /Base URL for this skill: https:\/\/skills\.example\/guide\//)
    assert.match(results[2], /Resources for this skill: Inside the plugin archive\./)
  })

  it('gives only the best matches past the budget, and lists the rest in pages', async () => {
    for (let n = 10; n < 40; n++) writeSkill(home.userRoot, `chore-${n}`)
    writeSkill(home.userRoot, 'rotate-logs', { description: 'Compress old log files.' })
    const { first, results } = await turn({
      prompt: 'Compress the logs', config: { catalogTokens: 100 }, steps: [search({ query: null }), search({ query: '', offset: 25 })],
    })
    assert.match(first.text, /too many to list[^]*`rotate-logs`/)
    assert.doesNotMatch(first.text, /chore-/)
    assert.match(results[0], /25 of 31 skills[^]*chore-34[^]*offset 25/)
    assert.deepEqual(results[1].match(/(?<=- `)[\w-]+/g), ['chore-35', 'chore-36', 'chore-37', 'chore-38', 'chore-39', 'rotate-logs'])
  })

  it('gives a subagent the tools and the matches for its own task', async () => {
    writeSkill(home.userRoot, 'rotate-logs', { description: 'Compress old log files.' })
    writeSkill(home.userRoot, 'send-messages', { description: 'Send a message with a result to the parent agent, which shares the workspace but not the transcript.' })
    model.script('Compress the logs', [load('rotate-logs'), 'Compressed.'])
    await turn({ config: { catalogTokens: 0 }, steps: [subagent('Compress the logs')] })
    const [parent] = model.requestsOf('agent')
    const [childFirst, childSecond] = childRequests()
    assert.doesNotMatch(parent.text, /rotate-logs/)
    assert.match(childFirst.text, /`rotate-logs`/)
    assert.doesNotMatch(childFirst.text, /`send-messages`/)
    assert.match(childSecond.toolResults[0], /Steps of rotate-logs/)
  })

  it('is callable inside run_code', async () => {
    writeSkill(home.userRoot, 'rotate-logs')
    const code = 'const { skills } = await tools.skill_search({ query: "logs" }); return (await tools.skill_load({ name: skills[0].name })).content'
    const { first, results } = await turn({ env: { DSH_TOOLS_MODE: nameOnHost('ptc') }, steps: [{ tool: 'run_code', args: { code, description: 'Load' } }] })
    assert.deepEqual(first.toolNames, ['run_code'])
    assert.match(results[0], /Steps of rotate-logs/)
  })

  onlyOn('0.2', () => it("knows what stock DSH's catalog and tool cost", async () => {
    writeSkill(home.userRoot, 'rotate-logs')
    const { first } = await turn({ mount: 'none' })
    const { name, description, parameters } = first.body.tools!.find((each) => each.function.name === 'skill')!.function
    const tool = JSON.stringify({ name, description, parameters })
    const sent = estimateTokens(first.messages.find(({ text }) => text.includes('<available_skills>'))!.text + tool)
    const { stockTokens } = await previewCatalog(locateDesk({}, home.env))
    assert.ok(Math.abs(stockTokens - sent) <= 3, `${stockTokens} previewed and ${sent} sent, ${estimateTokens(tool)} for the tool`)
  }))

  it('gives a subagent that is denied skills neither tool', async () => {
    writeSkill(home.userRoot, 'rotate-logs')
    await turn({
      // In DSH 0.2 only other plugins give a subagent a filter.
      ...(isOld()
        ? { patches: [{ id: 'tool-subagent', config: { provider: 'spawn', toolFilter: { allow: ['bash'] } } }] }
        : { patches: [pluginPatch('filter', FILTER)] }),
      steps: [subagent('Compress the logs')],
    })
    const [child] = childRequests()
    assert.deepEqual(child.toolNames, ['bash'])
    assert.doesNotMatch(child.text, /rotate-logs/)
  })

  it('leaves /name working, for a user-only skill too', async () => {
    userOnly(home.userRoot, 'release')
    assert.match((await turn({ prompt: '/release now' })).first.text, /Private steps/)
  })

  it('still offers the user root when a looping link hides it from DSH', async () => {
    writeSkill(home.userRoot, 'rotate-logs')
    symlinkSync('loop', join(home.userRoot, 'loop'))
    assert.match((await turn({ steps: [load('rotate-logs')] })).results[0], /Steps of rotate-logs/)
  })

  const sources: [config: object, listed: string[], tie: string][] = [
    [{}, ['in-dirs', 'in-dsh', 'tie'], 'From DSH.'],
    [{ catalogSource: 'registry' }, ['in-dsh', 'tie'], 'From DSH.'],
    [{ catalogSource: 'filesystem' }, ['dsh-private', 'in-dirs', 'tie'], 'From dirs.'],
    [{ includeUserOnly: true }, ['dirs-private', 'in-dirs', 'in-dsh', 'tie'], 'From DSH.'],
  ]
  for (const [config, listed, tie] of sources) {
    it(`merges dirs with DSH's registry under ${JSON.stringify(config)}`, async () => {
      const dirs = [join(home.dir, 'first'), join(home.dir, 'second')]
      writeSkill(home.userRoot, 'in-dsh')
      writeSkill(home.userRoot, 'tie', { body: 'From DSH.' })
      userOnly(home.userRoot, 'dsh-private')
      writeSkill(dirs[0], 'tie', { body: 'From dirs.' })
      writeSkill(dirs[1], 'tie', { body: 'From the later folder.' })
      writeSkill(dirs[1], 'in-dirs')
      writeSkill(dirs[1], 'dsh-private')
      userOnly(dirs[1], 'dirs-private')
      const { results } = await turn({ config: { dirs, ...config }, steps: [search({}), load('tie')] })
      assert.deepEqual(results[0].match(/(?<=- `)[\w-]+/g), listed)
      assert.ok(results[1].includes(tie))
    })
  }

  const toolSets: [behaviour: string, config: object, clash: boolean, tools: string[], fault?: RegExp][] = [
    ["keeps DSH's catalog when nothing is replaced", { replaceTools: [] }, false, ['skill', 'skill_load', 'skill_search']],
    ['takes other names', { searchToolName: 'find_skill', loadToolName: 'skill' }, false, ['find_skill', 'skill']],
    ['leaves other presets alone', { presets: ['cordis'] }, false, ['skill']],
    ['reports one name for both tools', { loadToolName: 'skill_search' }, false, ['skill'], /loadToolName/],
    ['reports run_code as a name', { searchToolName: 'run_code' }, false, ['skill'], /searchToolName/],
    ["reports and rolls back a clash with another plugin's tool", {}, true, ['skill', 'skill_load'], /Another tool is named "skill_load"/],
  ]
  for (const [behaviour, config, clash, tools, fault] of toolSets) {
    it(behaviour, async () => {
      writeSkill(home.userRoot, 'rotate-logs')
      const { first, skillTools, faults } = await turn({ config: { ...config }, patches: clash ? [otherPlugin({ tool: 'skill_load' })] : [] })
      assert.deepEqual(skillTools, tools)
      assert.equal(first.text.split('- `rotate-logs`').length, 2, 'exactly one catalog')
      assert.match(faults.join(), fault ?? /^$/)
    })
  }

  describeWithCorpus('with 1,000 real skills', () => {
    it("adds at least 50 times less to the first request than stock DSH, and lists the prompt's skill", async () => {
      const prompt = 'Write a cold outreach email sequence for our B2B product, with follow-ups'
      const bare = (await turn({ prompt, mount: 'none' })).first.bytes
      writeCorpusSkills(home.userRoot, 1000)
      writeSkill(home.projectRoot, 'outreach-follow-ups', { description: 'Write our cold outreach emails and follow-ups for the B2B product.' })
      const stock = (await turn({ prompt, mount: 'none' })).first.bytes
      const { first, results } = await turn({ prompt, steps: [load('outreach-follow-ups')] })
      assert.ok((stock - bare) / (first.bytes - bare) >= 50, `stock adds ${stock - bare} bytes and we add ${first.bytes - bare}`)
      assert.match(first.text, /`outreach-follow-ups`/)
      assert.match(results[0], /Steps of outreach-follow-ups/)
    })
  })
})
