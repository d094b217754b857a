import { describeTrigger, describeTriggers, readSubject, TriggerFinder } from '../../core/features/evidence/index.ts'
import { subjectFrom } from './arguments.ts'
import type { Invocation, Output } from './command.ts'

export async function triggers(invocation: Invocation): Promise<Output> {
  const { desk, cwd, args } = invocation
  const subject = readSubject(desk, subjectFrom(invocation))
  const finder = await TriggerFinder.of(desk, subject, cwd)
  if (args.length > 1) {
    const [tried] = finder.try(subject, [args.slice(1).join(' ')])
    return { text: describeTrigger(tried!), data: { name: subject.name, ...tried, isListed: tried!.place !== undefined } }
  }
  const found = finder.find(subject)
  const lines = found.listed.flatMap((trigger) => [`  ${trigger.request}`, `      ${describeTrigger(trigger)}`])
  return {
    text: [describeTriggers(found), ...(found.risk ? [`Risk: ${found.risk}`] : []), ...lines].join('\n'),
    data: { name: subject.name, ...found, pushesOut: [...new Set(found.listed.flatMap(({ pushesOut }) => pushesOut))] },
  }
}
