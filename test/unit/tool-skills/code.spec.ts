import assert from 'node:assert/strict'
import { EXAMPLE_TOOL, faultsOfDraftedTool } from '../../../core/features/tool-skills/drafted-tool.ts'
import { splitFiles } from '../../../core/features/learning/reply-files.ts'
import { inspectCode } from '../../../core/features/tool-skills/inspect-code.ts'

describe("inspecting a tool skill's code", () => {
  it('lists its tools and services, and not what comments and strings say', () => {
    const source = `// harness.defineTool({ name: 'decoy' })
      const plugin = (ctx) => { ctx.get('web'); new Map().get('x'); harness.defineTool({ 'name': 'a' + '_b', description: \`Does b.\` }) }
      plugin.inject = ['fs', 'tools']
      return plugin`
    assert.deepEqual(inspectCode(source),
      { tools: [{ name: 'a_b', description: 'Does b.' }], services: ['web', 'fs', 'tools'], hasComputedNames: false, returnsPlugin: true })
  })

  for (const source of ['harness.defineTool(options)', 'harness.defineTool({ name })', 'ctx.get(name)', 'return { inject: [name] }']) {
    it(`says that a name is computed in ${source}`, () => assert.ok(inspectCode(source).hasComputedNames))
  }

  it('gives the place of a syntax error', () => assert.match(inspectCode('return {\n  a: 1 as const }').syntaxError!, /\(2:7\)/))
})

describe('a drafted tool', () => {
  const skill = '---\nname: a\ndescription: b\n---\nRun:\n```sh\nls\n```\n'
  const mark = '=== plugin.js ==='
  const fenced = `\`\`\`\`markdown\n${skill}\`\`\`\`\n`

  for (const [shape, reply, expected] of [
    ['bare', `${skill}\n${mark}\n${EXAMPLE_TOOL}`, skill],
    ['fenced, with a remark after it', `${skill}**${mark}**\n\`\`\`js\n${EXAMPLE_TOOL}\`\`\`\nHope this helps.`, skill],
    ['fenced with its mark', `${skill}\n\`\`\`js\n${mark}\n${EXAMPLE_TOOL}\`\`\``, skill],
    ['in one fence with the skill', `\`\`\`\`markdown\n${skill}${mark}\n${EXAMPLE_TOOL}\`\`\`\``, fenced],
  ]) it(`is taken from a reply: ${shape}`, () => assert.deepEqual(splitFiles(reply), { skill: expected, files: [{ path: 'plugin.js', content: EXAMPLE_TOOL }] }))

  it('is absent from a reply that only mentions plugin.js', () => assert.deepEqual(splitFiles(`${skill}See plugin.js`), { skill: `${skill}See plugin.js`, files: [] }))

  for (const [code, fault] of [
    [EXAMPLE_TOOL, /^$/], [EXAMPLE_TOOL.replace('return {', 'export default {'), /does not parse/],
    [EXAMPLE_TOOL.replace('return {', 'module.exports = {'), /returning the plugin/], ['return { apply() {} }', /register a tool/],
    [EXAMPLE_TOOL.replace('count_words', '字数'), /only letters/],
  ] as const) it(`is judged ${fault}`, async () => assert.match((await faultsOfDraftedTool(code)).join(), fault))
})
