import { dirname } from 'node:path'
import { Refusal } from '../../core/base/refusal.ts'
import {
  acceptCandidate,
  copyInUse,
  findCautions,
  findRisks,
  hasMergedEdits,
  rebaseCandidate,
} from '../../core/features/review/index.ts'
import { statePath } from '../../core/store/desk.ts'
import { candidateFrom, destinationFrom, forEachId } from './arguments.ts'
import { type Invocation, type Output, SECRETS_ADVICE, withAdvice } from './command.ts'
import { leftBehindLine, riskLine } from './lines.ts'

export function accept(invocation: Invocation): Promise<Output> {
  return forEachId(invocation, acceptOne)
}

async function acceptOne(invocation: Invocation): Promise<Output> {
  const { desk, cwd, switches } = invocation
  const options = {
    destination: destinationFrom(invocation),
    cwds: [cwd],
    approveCode: switches.has('approve-code') || undefined,
    // The flag is ignored in a chat, because the agent can run slash commands too.
    allowSecrets: switches.has('allow-secrets') && invocation.sessionId === undefined,
  }
  const candidate = candidateFrom(invocation)
  const accepting = acceptCandidate(desk, candidate.id, options).catch(async (error: unknown) => {
    // The conflict goes into the candidate's own files, where any editor can settle it.
    if (error instanceof Refusal && error.code === 'conflict') await rebaseCandidate(desk, candidate.id)
    throw error
  })
  const { entry, plan, leftOut } = await accepting.catch(
    withAdvice({
      conflict: `The candidate's files are in ${statePath(desk, 'candidates', candidate.id)}.`,
      'needs-approval': '("skill-desk show", then "skill-desk accept --approve-code")',
      'needs-shelf': 'Add --project <dir> or --user.',
      'holds-secret': SECRETS_ADVICE,
    }),
  )
  const copiesInUse = await Promise.all(plan.skills.map((skill) => copyInUse(desk, skill, cwd)))
  const skills = plan.skills.map((skill, index) => ({
    name: skill.name,
    path: skill.path,
    merged: hasMergedEdits(skill),
    replaced: skill.holder && skill.holder !== skill.target ? skill.holder.path : undefined,
    original: candidate.kind === 'update' && skill.target !== skill.holder ? skill.target?.path : undefined,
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
  const result = skills.some(({ merged, replaced }) => merged || replaced) && (await import('./plan-patch.ts')).diffOf(desk, plan)
  const risks = findRisks(desk, plan)
  const notes = [
    ...findCautions(plan).flatMap(({ kind, message }) => (kind === 'kept' ? message : [])),
    ...entry.skills.slice(skills.length).flatMap(({ path, after }) => (after ? `Updated its mentions in ${dirname(path)}` : [])),
    ...leftOut.map(leftBehindLine),
    ...risks.map(riskLine),
  ]
  return {
    text: [result, ...lines, ...notes, '"skill-desk undo" reverses this.'].filter(Boolean).join('\n'),
    data: { id: candidate.id, change: entry.id, name: entry.subject, path: skills[0]?.path, skills, leftOut, risks },
  }
}
