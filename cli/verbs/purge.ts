import { existsSync } from 'node:fs'
import { Refusal } from '../../core/base/refusal.ts'
import { purgeCandidate, type Purged, purgeSkill } from '../../core/features/upkeep/index.ts'
import type { Candidate } from '../../core/library/candidate.ts'
import { readSelection } from '../../core/library/selection/selection.ts'
import { listRecords, readRecord, type SkillRecord } from '../../core/library/skills/records.ts'
import type { Desk } from '../../core/store/desk.ts'
import { matchCandidate, skillPathFrom, skillPathsFrom } from './arguments.ts'
import type { Invocation, Output } from './command.ts'

interface Result {
  purged: Purged
  notes: (string | false)[]
}

export async function purge(invocation: Invocation): Promise<Output> {
  const { desk, args, switches } = invocation
  if (!switches.has('yes'))
    throw new Refusal('needs-approval', 'Purge erases for good and cannot be undone. Add --yes to confirm.')
  const candidate = matchCandidate(desk, args[0] ?? '')
  const { purged, notes } = await (candidate ? eraseCandidate(desk, candidate) : eraseSkill(invocation))
  const lines = [
    `Erased ${purged.candidates} candidate(s) with their saved turns, and ${purged.versions} version(s).`,
    ...notes,
    ...purged.unreached,
    'DSH’s own session logs are not touched.',
  ]
  return { text: lines.filter(Boolean).join('\n'), data: purged }
}

async function eraseCandidate(desk: Desk, { id, name, settled }: Candidate): Promise<Result> {
  const note =
    settled?.as === 'accepted' && `It had been accepted: "skill-desk purge ${name} --yes" erases the skill's versions too.`
  return { purged: await purgeCandidate(desk, id), notes: [note] }
}

async function eraseSkill(invocation: Invocation): Promise<Result> {
  const { desk, args } = invocation
  const paths = [...new Set(skillPathsFrom(invocation))]
  if (paths.length > 1)
    throw new Refusal('invalid', `Several skills have had the name ${args[0]}. Purge each by its path:\n${paths.join('\n')}`)
  const path = paths[0] ?? skillPathFrom(invocation)
  const isInjected = (): boolean => readSelection(desk).skills.some((skill) => skill.path === path)
  const wasInjected = isInjected()
  const purged = await purgeSkill(desk, path)
  const notes = [
    existsSync(path) && `The skill itself is still at ${path}.`,
    wasInjected &&
      !isInjected() &&
      'It is no longer injected, since the text that you had approved is erased. "skill-desk inject add" approves its text as it is now.',
    ...relativesOf(desk, readRecord(desk, path)).map(
      (other) => `A related skill may hold the same text, and is not purged: ${other.path}`,
    ),
  ]
  return { purged, notes }
}

function relativesOf(desk: Desk, record: SkillRecord): SkillRecord[] {
  const isChild = (child: SkillRecord, parent: SkillRecord): boolean => child.parents?.some(({ id }) => id === parent.id) ?? false
  return [...listRecords(desk)].filter(
    (other) =>
      other.id !== record.id &&
      existsSync(other.path) &&
      (other.lineage === record.lineage || isChild(other, record) || isChild(record, other)),
  )
}
