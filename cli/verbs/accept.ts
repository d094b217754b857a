import { acceptCandidate, copyInUse, findRisks } from '../../core/features/review/index.ts'
import { candidateFrom, destinationFrom } from './arguments.ts'
import { riskLine } from './columns.ts'
import { type Invocation, type Output, SECRETS_ADVICE, withAdvice } from './command.ts'
import { diffOf } from './show.ts'

export async function accept(invocation: Invocation): Promise<Output> {
  const { desk, cwd, switches } = invocation
  const options = {
    destination: destinationFrom(invocation),
    approveCode: switches.has('approve-code') || undefined,
    // The flag is ignored in a chat, because the agent can run slash commands too.
    allowSecrets: switches.has('allow-secrets') && invocation.sessionId === undefined,
  }
  const candidate = candidateFrom(invocation)
  const { entry, plan, leftOut } = await acceptCandidate(desk, candidate.id, options).catch(
    withAdvice({
      'needs-approval': '("skill-desk show", then "skill-desk accept --approve-code")',
      'holds-secret': SECRETS_ADVICE,
    }),
  )
  const copiesInUse = await Promise.all(plan.skills.map((skill) => copyInUse(desk, skill, cwd)))
  const skills = plan.skills.map((skill, index) => ({
    name: skill.name,
    path: skill.path,
    merged: skill.merge === 'clean',
    replaced: skill.holder && skill.holder !== skill.target ? skill.holder.path : undefined,
    original: candidate.kind === 'update' && skill.target?.path !== skill.path ? skill.target?.path : undefined,
    inUse: copiesInUse[index],
  }))
  const lines = skills.flatMap(({ name, path, merged, replaced, original, inUse }) => [
    `Accepted ${name}: ${path}`,
    merged && 'It was merged with the edits that were made after it was drafted.',
    replaced && `It replaced the skill of that name at ${replaced}, which stays in the history.`,
    original && `The original stays at ${original}.`,
    (original ?? inUse !== path) &&
      (inUse === undefined ? 'DSH does not load skills from that folder.' : `DSH will use ${inUse}.`),
  ])
  const result = skills.some(({ merged, replaced }) => merged || replaced) && diffOf(plan)
  const risks = findRisks(plan)
  const notes = [...leftOut.map((path) => `Left out ${path}: it is a file of private settings.`), ...risks.map(riskLine)]
  return {
    text: [result, ...lines, ...notes, '"skill-desk undo" reverses this.'].filter(Boolean).join('\n'),
    data: { id: candidate.id, change: entry.id, name: entry.subject, path: skills[0]?.path, skills, leftOut, risks },
  }
}
