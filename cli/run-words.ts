import { parseArgs } from 'node:util'
import { messageOf } from '../core/base/refusal.ts'
import { type Invocation, type Output, UsageError, type Verb } from './verbs/command.ts'

export async function runWords(
  verb: Verb,
  words: string[],
  caller: Pick<Invocation, 'desk' | 'cwd' | 'sessionId'>,
): Promise<Output & { printed: string }> {
  const invocation = { ...caller, ...parseWords(verb, words) }
  if (!verb.stateless) await (await import('./open-state.ts')).openState(caller.desk, caller.cwd)
  const output = await (await verb.load())(invocation)
  return {
    ...output,
    printed: invocation.switches.has('json') ? JSON.stringify(output.data, null, 2) : showControls(output.text),
  }
}

/** Escapes control characters, so that skill text cannot control the terminal, or hide or reorder what is printed. */
export function showControls(text: string): string {
  // eslint-disable-next-line no-control-regex -- the pattern must match control characters
  const hidden = /[\0-\b\v\f\x0e-\x1f\x7f-\x9f\u202A-\u202E\u2066-\u2069]|\r(?!\n)|\udb40[\udc00-\udc7f]/g
  return text.replace(hidden, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`)
}

function parseWords(verb: Verb, words: string[]): Pick<Invocation, 'args' | 'values' | 'switches'> {
  const { fewest = 0, most = 0 } = verb.args ?? {}
  const options = Object.fromEntries(
    Object.entries({ ...verb.flags, json: '' }).map(([flag, value]) => [flag, { type: value ? 'string' : 'boolean' } as const]),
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
