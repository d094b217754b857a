import { parseArgs } from 'node:util'
import { messageOf } from '../../core/refusal.ts'
import { type Invocation, type Load, type Output, UsageError } from './command.ts'
import type { Verb } from './table.ts'

export type Caller = Pick<Invocation, 'desk' | 'cwd' | 'sessionId'>

export interface Reply extends Output {
  /** What to print: the text, or the data where `--json` was given. */
  printed: string
}

/** Parses `words` by the verb's usage line and runs it. */
export async function runVerb(verb: Verb, load: Load, words: string[], caller: Caller): Promise<Reply> {
  const invocation = { ...caller, ...parseWords(verb, words) }
  if (!verb.stateless) await (await import('../../core/journal/transaction.ts')).openDesk(caller.desk)
  const output = await (await load())(invocation)
  return {
    ...output,
    printed: invocation.switches.has('json') ? JSON.stringify(output.data, null, 2) : showControls(output.text),
  }
}

/** Skill text must not steer the terminal, nor hide or reorder what the person reads. */
export function showControls(text: string): string {
  // eslint-disable-next-line no-control-regex -- they are what it looks for
  const hidden = /[\0-\b\v\f\x0e-\x1f\x7f-\x9f\u202A-\u202E\u2066-\u2069]|\r(?!\n)|\udb40[\udc00-\udc7f]/g
  return text.replace(hidden, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`)
}

function parseWords({ usage, args: [fewest, most] }: Verb, words: string[]): Pick<Invocation, 'args' | 'values' | 'switches'> {
  const options = Object.fromEntries(
    [...`${usage} --json`.matchAll(/--([a-z-]+)( <)?/g)].map(([, flag = '', takesValue]) => [
      flag,
      { type: takesValue ? 'string' : 'boolean' } as const,
    ]),
  )
  let parsed
  try {
    parsed = parseArgs({ args: words, options, allowPositionals: true })
  } catch (error) {
    throw new UsageError(messageOf(error).replace(/\. To specify[^]*/, '.'))
  }
  if (parsed.positionals.length < fewest) throw new UsageError('An argument is missing.')
  if (parsed.positionals.length > most) throw new UsageError(`Unexpected argument "${parsed.positionals[most]}".`)
  const flags = Object.entries(parsed.values)
  return {
    args: parsed.positionals,
    values: Object.fromEntries(flags.filter((flag): flag is [string, string] => typeof flag[1] === 'string')),
    switches: new Set(flags.filter(([, value]) => value === true).map(([flag]) => flag)),
  }
}
