import type { ToolExecution } from '@deepseek-ai/dsh-tools'
import { isRecord } from '../../core/base/is-record.ts'
import { announcesItsLoads } from '../catalog/load.ts'
import type { Agent, Context } from '../dsh-versions/dsh-types.ts'
import { pathInRoot, presetOf, skillLookup } from '../dsh-versions/index.ts'
import { noteIfRecipe, noteRecipe } from '../recipes/privacy.ts'
import { currentTurn, followPrompt, type Prompt } from '../runtime/current-turn.ts'
import type { PluginPart, Runtime } from '../runtime/runtime.ts'
import { watchAgentWrites } from './agent-writes.ts'
import { endUses } from './outcomes.ts'
import { noteLoad } from './record.ts'

/** Records every skill load and its outcome, including DSH's own loads, and watches for skills that the agent writes. */
export const usage: PluginPart = {
  name: 'usage',
  needs: ['agents'],
  mount(ctx, runtime) {
    const announced = new WeakMap<Prompt, Promise<void>>()
    runtime.onSkillLoad(ctx, (load) => noteIfRecipe(ctx, runtime, load))
    runtime.onSkillLoad(ctx, (load) => noteLoad(runtime, load))
    runtime.onTurnEnd(ctx, (session, turn) => endUses(runtime, session, turn))
    watchAgentWrites(ctx, runtime)

    ctx.on(
      'agent/inbox/claimed',
      ({ agent, message, turn }) =>
        void runtime.guardAsync('reading a prompt', async () => {
          if ((await followPrompt(ctx, agent, message, turn))?.runsRecipe) noteRecipe(ctx, agent)
        }),
    )
    // Announce `/name` skills early. DSH loads them later in the step, too late for their tools to be in the request.
    ctx.on('system-prompt/assemble', async (_assembly, { agent }, next) => {
      await runtime.guardAsync('following /name', async () => {
        const prompt = agent && (await currentTurn(agent)?.prompt)
        if (!agent || !prompt) return
        if (!announced.has(prompt)) announced.set(prompt, announceNamed(ctx, runtime, agent, prompt))
        await announced.get(prompt)
      })
      return next()
    })
    ctx.on('tools/post-execute', async (call, { isError }, next) => {
      if (call.name === 'skill' && !isError)
        await runtime.guardAsync('following the skill tool', () => announceCall(ctx, runtime, call))
      return next()
    })
  },
}

async function announceNamed(ctx: Context, runtime: Runtime, agent: Agent, { named }: Prompt): Promise<void> {
  // The `minimal` preset treats `/name` as plain text.
  if (presetOf(ctx, agent) === 'minimal') return
  for (const skill of named) await runtime.announceSkillLoad({ agent, name: skill.name, path: pathInRoot(skill), how: 'invoked' })
}

async function announceCall(ctx: Context, runtime: Runtime, { agent, arguments: given, signal }: ToolExecution): Promise<void> {
  if (!agent || announcesItsLoads(ctx.get('tools')?.get('skill', agent)) || !isRecord(given) || typeof given.name !== 'string')
    return
  const skill = await ctx.get('skills')?.get(given.name, skillLookup(ctx, agent, signal))
  if (skill)
    await runtime.announceSkillLoad({ agent, name: skill.name, path: pathInRoot(skill), metadata: skill.metadata, how: 'loaded' })
}
