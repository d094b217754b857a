import { describeVerbs, isVerb, runVerb, UsageError, VERBS } from '../cli/table.ts'
import { messageOf } from '../core/base/refusal.ts'
import { looksLikeSessionId } from '../core/features/learning/index.ts'
import type { Agent, Context } from './dsh-versions/dsh-types.ts'
import { folderOf } from './dsh-versions/index.ts'
import type { PluginPart, Runtime } from './runtime/runtime.ts'

const PROGRAM = '/skill-desk'
const OFFERED = Object.keys(VERBS).filter((name) => VERBS[name]!.inChat)

interface Answer {
  kind: 'success' | 'error'
  text: string
}

export const slashCommand: PluginPart = {
  name: 'the slash command',
  needs: ['commands'],
  mount(ctx, runtime) {
    ctx.effect(() =>
      ctx.commands.register({
        name: 'skill-desk',
        description: 'Review the skills drafted from your sessions',
        input: { hint: OFFERED.join(' | ') },
        handler: ({ agent, rawInput }) => answer(ctx, runtime, agent, splitWords(rawInput)),
      }),
    )
  },
}

async function answer(ctx: Context, runtime: Runtime, agent: Agent, [name = 'list', ...words]: string[]): Promise<Answer> {
  if (!isVerb(name)) return { kind: name === 'help' ? 'success' : 'error', text: describeVerbs(PROGRAM, OFFERED) }
  const mayAccept =
    runtime.options.acceptFromChat && runtime.isOn('chat-accept') && !words.some((word) => word.startsWith('--approve-code'))
  if (!OFFERED.includes(name) || (name === 'accept' && !mayAccept)) {
    const text = `The agent can reach this chat too, so only you can do that: use the Skill Desk view in VS Code, or run "skill-desk ${name}" in a terminal.`
    return { kind: 'error', text }
  }
  try {
    const caller = { desk: runtime.desk, cwd: folderOf(ctx, agent.session) ?? process.cwd(), sessionId: agent.id }
    const { printed, failed } = await runVerb(name, name === 'draft' ? withHintAsText(words) : words, caller)
    return { kind: failed ? 'error' : 'success', text: printed }
  } catch (error) {
    return { kind: 'error', text: messageOf(error) + (error instanceof UsageError ? `\n${describeVerbs(PROGRAM, [name])}` : '') }
  }
}

/** Splits at white space outside quotes. In a chat people do not quote, so `--reason` takes the rest of the line. */
function splitWords(input: string): string[] {
  const words = [...input.matchAll(/"([^"]*)"|'([^']*)'(?!\S)|“([^”]*)”|\S+/g)].map(
    ([word, ...quoted]) => quoted.find((text) => text !== undefined) ?? word,
  )
  const rest = words.indexOf('--reason') + 1
  return rest > 0 && rest < words.length ? [...words.slice(0, rest), words.slice(rest).join(' ')] : words
}

/** A hint may speak of a command's options. Only `--json` before the hint's first word is ours. */
function withHintAsText(words: string[]): string[] {
  const start = words.findIndex((word, index) => word !== '--json' && !(index <= 1 && looksLikeSessionId(word)))
  return start < 0 ? words : [...words.slice(0, start), '--', ...words.slice(start)]
}
