import { existsSync } from 'node:fs'
import { Refusal } from '../../core/refusal.ts'
import { purgeCandidate, purgeSkill } from '../../core/upkeep/purge.ts'
import { matchCandidate, skillPathFrom } from './arguments.ts'
import type { Invocation, Output } from './command.ts'

export async function purge(invocation: Invocation): Promise<Output> {
  const { desk, args: [word = ''], switches } = invocation
  if (!switches.has('yes')) throw new Refusal('needs-approval', 'Purge erases for good and cannot be undone. Add --yes to confirm.')
  const candidate = matchCandidate(desk, word)
  const path = candidate ? undefined : skillPathFrom(invocation)
  const purged = await (path === undefined ? purgeCandidate(desk, candidate?.id ?? word) : purgeSkill(desk, path))
  const lines = [
    `Erased ${purged.candidates} candidate(s) with their saved turns, and ${purged.versions} version(s).`,
    path !== undefined && existsSync(path) && `The skill itself is still at ${path}.`,
    candidate?.settled?.as === 'accepted' && `It had been accepted: "skill-desk purge ${candidate.name} --yes" erases the skill's versions too.`,
    'DSH’s own session logs are not touched.',
  ]
  return { text: lines.filter(Boolean).join('\n'), data: purged }
}
