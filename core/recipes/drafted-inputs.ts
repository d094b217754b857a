import { parseSkill } from '../format/skill-file.ts'
import { listVersionsSync, type SkillVersion } from '../journal/history.ts'
import { readRecord } from '../library/records.ts'
import type { Skill } from '../library/skill.ts'
import { findCandidate } from '../review/candidate.ts'
import { findBlob } from '../state/blobs.ts'
import type { Desk } from '../state/desk.ts'
import { isRecipe, readInputs } from './inputs.ts'

/**
 * Whether a turn runs a recipe when the model or the picker loads this skill. It does not where the drafter declared every input:
 * those only name what varied in an ordinary turn, and a skill that no later turn is drafted from could never improve.
 */
export function runsAsRecipe(desk: Desk, { path, fields }: Skill): boolean {
  if (!isRecipe(fields?.metadata)) return false
  const { inputs, faults } = readInputs(fields?.metadata)
  if (faults.length > 0) return true
  const history = listVersionsSync(desk, readRecord(desk, path).id).map((version) => ({
    version,
    names: inputsOf(desk, version),
  }))
  return inputs.some(({ name }) => {
    // The version since which the skill has had this input.
    const first = history[history.findLastIndex(({ names }) => !names.includes(name)) + 1]
    return !first || !isDraftedFromTurn(desk, first.version)
  })
}

function inputsOf(desk: Desk, { hash }: SkillVersion): string[] {
  const parsed = parseSkill(findBlob(desk, hash) ?? '')
  return parsed.loads ? readInputs(parsed.fields.metadata).inputs.map(({ name }) => name) : []
}

/** An import, a merge or a promotion only carries inputs over. */
function isDraftedFromTurn(desk: Desk, { origin, candidateId = '' }: SkillVersion): boolean {
  const candidate = origin === 'accept' ? findCandidate(desk, candidateId) : undefined
  return (candidate?.kind === 'new' || candidate?.kind === 'update') && candidate.evidence.some(({ turnId }) => turnId)
}
