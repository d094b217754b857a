const CODE_MARK = '=== plugin.js ==='
const CODE_MARK_LINE = /^[ \t*#`]*={2,} ?`?plugin\.js`? ?={2,}[ \t*`]*\r?$/im
const FENCE_LINE = /^ {0,3}(`{3,}|~{3,})([\w-]*)[ \t]*\r?$/gm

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

/** Splits a reply into its SKILL.md and its plugin.js, if any. Either part, or the whole reply, may be in a code fence. */
export function splitToolReply(reply: string): { skill: string; code?: string } {
  const mark = CODE_MARK_LINE.exec(reply)
  if (!mark) return { skill: reply }
  let skill = reply.slice(0, mark.index)
  let code = reply.slice(mark.index + mark[0].length)
  const [first, second] = code.matchAll(FENCE_LINE)
  if (first && code.slice(0, first.index).trim() === '') code = code.slice(first.index + first[0].length, second?.index)
  else if (first) code = code.slice(0, first.index)

  const fences = [...skill.matchAll(FENCE_LINE)]
  const last = fences.at(-1)
  if (last && fences.length % 2 === 1) {
    // The unclosed fence either opens the code, just before the mark, or wraps the whole reply.
    const opensCode = last[2] !== '' && skill.slice(last.index + last[0].length).trim() === ''
    skill = opensCode ? skill.slice(0, last.index) : `${skill.trimEnd()}\n${fences[0]![1]}`
  }
  return { skill: `${skill.trimEnd()}\n`, code: `${code.trim()}\n` }
}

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
