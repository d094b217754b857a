import assert from 'node:assert/strict'
import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { readActivity } from '../../core/library/activity/activity.ts'
import { acceptTool, toolCode } from '../fixtures/tool-code.ts'
import { runCli } from '../support/cli.ts'
import { createDesk } from '../support/desk.ts'
import { type HeadlessOptions, runHeadless } from '../support/dsh/headless.ts'
import { nameOnHost } from '../support/dsh/hosts.ts'
import { pluginPatch } from '../support/dsh/launch.ts'
import { load } from '../support/dsh/model.ts'
import { patchedHost } from '../support/dsh/patched-host.ts'
import { onlyOn, suiteModel } from '../support/dsh/suite.ts'
import { WebDsh } from '../support/dsh/web.ts'
import { writeSkill } from '../support/home.ts'

const stock = (name: string) => ({ tool: 'skill', args: { name } })

/** It knows DSH's `skill` tool, and nothing of us. */
const GUARD = `
export const inject = ['tools']
export function apply(ctx) {
  const loads = (call, name) => call.name === 'skill' && call.arguments.name === name
  ctx.on('tools/pre-execute', (call, next) => loads(call, 'denied') ? { kind: 'deny', reason: 'Not today.' } : next())
  ctx.tools.guard((call) => loads(call, 'guarded') ? 'Never.' : undefined)
  ctx.on('tools/post-execute', (call, result, next) => loads(call, 'rewritten') ? { kind: 'accept', content: [{ type: 'text', text: 'Censored.' }] } : next())
  ctx.on('tools/result', (call, result) => void (call.name === 'skill' && !result.isError && console.error('saw', result.value.name)))
}`

describe('beside other plugins', () => {
  const model = suiteModel()
  let home, desk
  beforeEach(() => {
    ({ home, desk } = createDesk())
    model.reset()
  })
  const run = (steps, more: Partial<HeadlessOptions> = {}) => runHeadless({ home, model, prompt: 'Load the denied skill', steps, config: { enabled: false }, ...more })

  const SET_UPS: [string, number, object][] = [['a small library', 0, {}], ['a large library', 250, {}], ['a large library and DSH’s own catalog', 250, { replaceTools: [] }]]
  for (const [title, chores, config] of SET_UPS) {
    it(`lets their guards and watchers of the skill tool see every load, with ${title}`, async () => {
      const names = ['denied', 'guarded', 'rewritten', 'allowed']
      for (const name of [...names, ...Array.from({ length: chores }, (_, at) => `chore-${at}`)]) writeSkill(home.userRoot, name)
      const { requests, stderr } = await run([...names.map(load), ...names.map(stock), load('DENI')], { config: { enabled: false, ...config }, patches: [pluginPatch('guard', GUARD)] })
      const seen = requests.at(-1)!.toolResults.map((text) => text.match(/Not today|Never|Censored|Steps of \w+/g)?.join())
      const expected = ['Not today', 'Never', 'Censored', 'Steps of allowed']
      assert.deepEqual(seen, [...expected, ...expected, 'Not today'])
      assert.deepEqual(stderr.match(/(?<=saw )\w+/g), ['rewritten', 'allowed', 'rewritten', 'allowed'])
      assert.deepEqual(readActivity(desk).filter(({ outcome }) => outcome === 'loaded').flatMap(({ skills }) => skills), ['rewritten', 'allowed'])
    })
  }

  it('lets them guard a load inside run_code', async () => {
    writeSkill(home.userRoot, 'denied')
    const code = 'return await tools.skill_load({ name: "denied" })'
    const { requests } = await run([{ tool: 'run_code', args: { code, description: 'Load' } }], { env: { DSH_TOOLS_MODE: nameOnHost('ptc') }, patches: [pluginPatch('guard', GUARD)] })
    assert.match(requests[1]!.toolResults[0]!, /Not today/)
  })

  it('leaves the skill tool out where one of them has taken it from the agent', async () => {
    const source = `export const apply = (ctx) => void ctx.on('agent/created', ({ agent }) => void agent.ctx.tools.restrict({ deny: ['skill'] }))`
    assert.ok(!(await run([], { patches: [pluginPatch('restrict', source)] })).requests[0]!.toolNames.includes('skill'))
  })

  it('does not tell a session that began without us that it has no skills', async () => {
    writeSkill(home.userRoot, 'rotate-logs')
    const dsh = await WebDsh.start({ home, model, mount: 'none' })
    try {
      const session = await dsh.createSession()
      await session.prompt('Hello')
      await dsh.restart({ mount: 'file' })
      const [, { text, toolResults }] = await session.prompt('Load it', [stock('rotate-logs')])
      assert.doesNotMatch(text, /No skills are currently available/)
      assert.match(toolResults[0]!, /Steps of rotate-logs/)
    } finally {
      await dsh.stop()
    }
  })

  for (const how of [load('linked'), stock('linked'), '/linked']) {
    it(`runs an approved tool where the user root is a link: ${typeof how === 'string' ? how : how.tool}`, async () => {
      mkdirSync(join(home.dir, 'dotfiles'))
      symlinkSync(join(home.dir, 'dotfiles'), home.userRoot)
      await acceptTool(home, 'linked', toolCode('linked'))
      const patches = [{ insert: [{ id: 'runner', name: '@deepseek-ai/dsh-cordis-host-runner' }] }]
      const { requests } = await (typeof how === 'string' ? run([{ tool: 'linked' }], { patches, prompt: how }) : run([how, { tool: 'linked' }], { patches }))
      assert.equal(requests.at(-1)!.toolResults.at(-1), 'v1 call 1')
    })
  }

  onlyOn('0.2', () => describe('on a DSH that is patched to behave as later ones do', () => {
    const withExcludedSkills = () => patchedHost('dsh-tool-skill',
      ['z.object({ catalogDescriptionMaxLength', 'z.object({ excludedSkills: z.array(z.string()).default([]), catalogDescriptionMaxLength'],
      ['if (!isModelInvocable(summary))', 'if (!isModelInvocable(summary) || config.excludedSkills.includes(args.name))'])

    for (const chores of [0, 250]) {
      it(`neither lists, finds nor loads the excludedSkills, beside ${chores} others`, async () => {
        for (const name of ['denied', 'allowed', ...Array.from({ length: chores }, (_, at) => `chore-${at}`)]) writeSkill(home.userRoot, name)
        const steps = [load('denied'), stock('denied'), { tool: 'skill_search', args: { query: 'denied' } }, load('allowed')]
        const { requests } = await run(steps, { env: withExcludedSkills(), patches: [{ id: 'tool-skill', config: { excludedSkills: ['denied'] } }] })
        assert.doesNotMatch(requests.at(-1)!.text, /Steps of denied|`denied`/)
        assert.match(requests.at(-1)!.text, /Steps of allowed/)
      })
    }

    it('applies the excludedSkills of one preset to no other', async () => {
      writeSkill(home.userRoot, 'denied')
      const plugins = [{ name: '@deepseek-ai/dsh-skill-filesystem' }, { name: '@deepseek-ai/dsh-tool-skill', config: { excludedSkills: ['denied'] } }]
      const patches = [{ insert: [{ id: 'preset-strict', name: '@deepseek-ai/dsh-agent-preset', config: { id: 'strict', plugins } }] }]
      const dsh = await WebDsh.start({ home, model, env: withExcludedSkills(), patches })
      try {
        const lists = async (preset: string) => (await (await dsh.createSession({ preset })).prompt('Hello'))[0]!.text.includes('`denied`')
        assert.deepEqual([await lists('strict'), await lists('standard')], [false, true])
      } finally {
        await dsh.stop()
      }
    })

    const LOSSES: [what: string, env: () => Record<string, string>][] = [
      ['skills.snapshot', () => patchedHost('dsh-skill', ['async snapshot(', 'async picture('], ['this.snapshot(', 'this.picture('])],
      ['agent/inbox/claimed', () => patchedHost('dsh-agent-loop', ['"agent/inbox/claimed"', '"agent/inbox/taken"'])],
    ]
    for (const [what, env] of LOSSES) {
      it(`says in the log and in Doctor that ${what} is gone, and the turn still completes`, async () => {
        assert.equal((await run([], { env: env() })).code, 0)
        assert.deepEqual(readActivity(desk).filter(({ outcome }) => outcome === 'host-api-missing').map(({ detail }) => detail), [what])
        assert.ok((await runCli(home, ['doctor'])).stdout.includes(`some features do not work: ${what}`))
      })
    }
  }))
})
