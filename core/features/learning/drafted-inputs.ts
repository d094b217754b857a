import { findCandidate } from '../../library/candidate.ts'
import { readRecord } from '../../library/skills/records.ts'
import type { Skill } from '../../library/skills/skill.ts'
import { listVersions, type SkillVersion } from '../../library/skills/versions.ts'
import { findBlob } from '../../store/blobs.ts'
import type { Desk } from '../../store/desk.ts'
import { parseSkill } from '../../text/front-matter/skill-file.ts'
import { isRecipe, readInputs } from '../../text/recipes/inputs.ts'

/**
 * Whether loading this skill makes the turn a recipe turn. It does not if the drafter declared every input. Such inputs only name
 * what varied in an ordinary turn. Recipe turns are never drafted from, so the skill could never improve.
 */
export async function runsAsRecipe(desk: Desk, { path, fields }: Skill): Promise<boolean> {
  if (!isRecipe(fields?.metadata)) return false
  const { inputs, faults } = readInputs(fields?.metadata)
  if (faults.length > 0) return true
  const history = (await listVersions(desk, readRecord(desk, path).id)).map((version) => ({
    version,
    names: inputsIn(desk, version.hash),
  }))
  return inputs.some(({ name }) => {
    // The version since which the skill has had this input.
    const first = history[history.findLastIndex(({ names }) => !names.includes(name)) + 1]
    return !first || !isDraftersInput(desk, first.version, name)
  })
}

function inputsIn(desk: Desk, hash: string): string[] {
  const parsed = parseSkill(findBlob(desk, hash) ?? '')
  return parsed.loads ? readInputs(parsed.fields.metadata).inputs.map(({ name }) => name) : []
}

/**
 * Whether the drafter added the input in this version. If the user edited the candidate or had it revised, the input may be the
 * user's. An import, a merge, a promotion or a copy only carries existing inputs over.
 */
function isDraftersInput(desk: Desk, { hash, origin, candidateId = '' }: SkillVersion, name: string): boolean {
  const candidate = origin === 'accept' ? findCandidate(desk, candidateId) : undefined
  if (!candidate || !['new', 'update'].includes(candidate.kind) || candidate.origin === 'revised') return false
  const { evidence, proposals, sources } = candidate
  const bases = [...sources, ...proposals.flatMap(({ target }) => target ?? [])]
  return (
    evidence.some(({ turnId }) => turnId) &&
    proposals.some(({ drafted }) => drafted === hash) &&
    !bases.some((base) => inputsIn(desk, base.hash).includes(name))
  )
}
