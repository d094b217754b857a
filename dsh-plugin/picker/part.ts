import type { UserMessage } from '@deepseek-ai/dsh-llm'
import { loadContent } from '../../core/features/offering/index.ts'
import { readSelectionAt } from '../../core/library/selection/selection.ts'
import { readSkillFile } from '../../core/library/skills/skill.ts'
import type { Agent, Context } from '../dsh-versions/dsh-types.ts'
import { folderOf, sessionMessage } from '../dsh-versions/index.ts'
import { isPrivate, mayStore } from '../recipes/privacy.ts'
import { type CurrentTurn, currentTurn } from '../runtime/current-turn.ts'
import type { PluginPart, Runtime } from '../runtime/runtime.ts'
import { isSubagent, shelfIdsOf } from '../runtime/subagents.ts'
import { choose } from './choose.ts'
import { keepEnds } from './question.ts'
import { Shortlist } from './shortlist.ts'

const INTRODUCTION =
  'This skill was loaded because it seems to fit the request. Follow it where it applies, and do not load it again.'

/** Before a turn, a one-shot model call chooses up to three skills to load for it. */
export const picker: PluginPart = {
  name: 'picker',
  needs: ['systemPrompt'],
  mount(ctx, runtime) {
    const turnPicker = new TurnPicker(ctx, runtime)
    const unsent = new WeakMap<CurrentTurn, UserMessage[]>()

    // Pick during assembly, not at pre-step, so that a picked skill's tool is in the turn's first request.
    ctx.on('system-prompt/assemble', async (_assembly, { agent, signal }, next) => {
      const turn = agent && currentTurn(agent)
      if (agent && turn && !unsent.has(turn)) {
        unsent.set(turn, [])
        unsent.set(turn, (await runtime.guardAsync('picking skills', () => turnPicker.pick(agent, turn, signal))) ?? [])
      }
      return next()
    })
    ctx.on('agent/pre-step', async ({ agent }, next) => {
      const decision = await next()
      const turn = currentTurn(agent)
      if (!turn || decision.kind !== 'enter' || decision.messages.length === 0) return decision
      return { ...decision, messages: [...decision.messages, ...(unsent.get(turn)?.splice(0) ?? [])] }
    })
  },
}

class TurnPicker {
  private readonly ctx: Context
  private readonly runtime: Runtime
  private readonly shortlist: Shortlist
  /** For each agent, the id of the message that last carried each picked skill. */
  private readonly sent = new WeakMap<Agent, Map<string, string>>()

  constructor(ctx: Context, runtime: Runtime) {
    this.ctx = ctx
    this.runtime = runtime
    this.shortlist = new Shortlist(runtime)
  }

  async pick(agent: Agent, turn: CurrentTurn, signal: AbortSignal | undefined): Promise<UserMessage[]> {
    const { ctx, runtime } = this
    if (runtime.options.picker === false || !runtime.isOn('picker') || isSubagent(agent.session.header)) return []
    const prompt = await turn.prompt
    if (!prompt || prompt.runsRecipe) return []
    const cwd = folderOf(ctx, agent.session)
    const skip = new Set([
      ...this.stillLoaded(agent),
      ...[
        ...readSelectionAt(runtime.desk, cwd ? [cwd] : []).skills.filter(({ isElsewhere }) => !isElsewhere),
        ...prompt.named,
      ].map(({ name }) => name),
    ])
    const search = {
      request: keepEnds(prompt.text),
      cwd,
      sessionIds: shelfIdsOf(ctx, agent),
      skip,
      withOtherSessions: !(await isPrivate(ctx, runtime, agent)),
    }
    const offered = await this.shortlist.find(search)
    if (offered.size === 0) return []

    const messages: UserMessage[] = []
    for (const { skill, reason } of await choose(ctx, runtime, { agent, turn: turn.number, cwd, prompt, offered, signal })) {
      const { name, path } = skill
      const content = runtime.guard('loading a picked skill', () => loadContent(name, path, readSkillFile(path)).content)
      if (content === undefined) continue
      const storedReason = mayStore(ctx, runtime, agent).then((may) => (may ? reason : undefined))
      await runtime.announceSkillLoad({ agent, name, path, how: 'picked', reason: storedReason })
      const message = sessionMessage(agent.session, 'picker', `${INTRODUCTION}\n\n${content}`, { summary: `${name}: ${reason}` })
      this.sent.set(agent, (this.sent.get(agent) ?? new Map<string, string>()).set(name, message.id))
      messages.push(message)
    }
    return messages
  }

  /** The skills picked in earlier turns that compaction has not dropped from the history. */
  private stillLoaded(agent: Agent): string[] {
    const sent = this.sent.get(agent)
    if (!sent) return []
    const present = new Set<string>(agent.session.deriveMessages().map(({ id }) => id))
    return [...sent].filter(([, id]) => present.has(id)).map(([name]) => name)
  }
}
