import type { AssembleContext, PromptAssembly } from '@deepseek-ai/dsh-system-prompt'
import type { Agent, Context } from '../dsh-versions/dsh-types.ts'

const SECTION = 'skill-desk:injection'
const VARIABLE = 'skill_desk_injection'

/** DSH reads `{{x}}` in a section as a variable, but never looks inside a variable's value. */
export function withSection(assembly: PromptAssembly, text: string): PromptAssembly {
  return {
    ...assembly,
    sections: [...assembly.sections, { name: SECTION, text: `{{${VARIABLE}}}` }],
    variables: { ...assembly.variables, [VARIABLE]: text },
  }
}

/**
 * Returns a test of whether an agent's prompt accepts a plugin's section. It does not if the preset's persona is the whole
 * prompt, as in `minimal`. DSH drops the section only after the last listener, so the test assembles a dummy prompt.
 */
export function sectionTester(ctx: Context): (agent: Agent) => Promise<boolean> {
  const trials = new WeakSet<AssembleContext>()
  let known = new WeakMap<Agent, boolean>()
  const forget = (): void => void (known = new WeakMap())
  ctx.on('system-prompt/change', forget)
  ctx.on('agent-preset/selected', forget)
  ctx.on('system-prompt/assemble', async (_assembly, context, next) =>
    trials.has(context) ? withSection(await next(), '') : next(),
  )

  return async (agent) => {
    if (known.has(agent)) return known.get(agent) === true
    const context = { scope: agent }
    trials.add(context)
    const takesSections = (await ctx.systemPrompt.assemble(context)).sections.some(({ name }) => name === SECTION)
    known.set(agent, takesSections)
    return takesSections
  }
}
