const CODE_MARK = '=== plugin.js ==='

/** A complete plugin.js. The model sees it as an example, and a test runs it in DSH. */
export const EXAMPLE_TOOL = `return {
  inject: ['tools'],
  apply(ctx) {
    harness.registerTool(ctx, harness.defineTool({
      name: 'count_words',
      description: 'Counts the words in a text.',
      parameters: { text: { type: 'string', required: true, description: 'The text to count' } },
      output: { schema: { type: 'json' }, render: (args, value) => [{ type: 'text', text: JSON.stringify(value) }] },
      async execute({ text }) {
        return { words: text.split(/\\s+/).filter(Boolean).length }
      },
    }))
  },
}
`

/** The part of the drafting prompt that offers a tool. */
export const TOOL_RULES = `Only if the work was a deterministic function of its inputs \
(a calculation, a conversion, a format check) that needs no judgement, \
files, network or commands, add a tool: after the SKILL.md, a line "${CODE_MARK}" and then plain JavaScript in exactly this shape. \
It is a function body with no import, require, fetch, Buffer or timers, and it returns JSON values. \
The SKILL.md then says when to call the tool, and how to do the work by hand where the tool is absent.
${CODE_MARK}
${EXAMPLE_TOOL}`

/** The reasons why DSH could not run the drafted code, worded for the model's retry. Empty if none is found. */
export async function faultsOfDraftedTool(code: string): Promise<string[]> {
  const { inspectCode } = await import('./inspect-code.ts')
  const { syntaxError, returnsPlugin, tools } = inspectCode(code)
  if (syntaxError) return [`plugin.js does not parse as a function body: ${syntaxError}`]
  return [
    ...(returnsPlugin ? [] : ['plugin.js must end by returning the plugin object.']),
    ...(tools.length > 0 ? [] : ['plugin.js must register a tool with harness.defineTool and a literal name.']),
    ...tools
      .filter(({ name }) => !/^[\w-]{1,64}$/.test(name))
      .map(({ name }) => `The tool name "${name}" may hold only letters, digits and underscores.`),
  ]
}
