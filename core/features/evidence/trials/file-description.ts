import { candidateFolder, requirePending, type SkillBase } from '../../../library/candidate.ts'
import { skillFileIn } from '../../../library/skills/locate.ts'
import { readSkillFile } from '../../../library/skills/skill.ts'
import { readBlob } from '../../../store/blobs.ts'
import type { Desk } from '../../../store/desk.ts'
import { setField } from '../../../text/front-matter/edit-front-matter.ts'
import { baseOf, filesOfCandidate } from '../../learning/index.ts'
import { type BaseSkill, fileCandidate } from '../../review/index.ts'
import type { Subject } from '../subject/subject.ts'

/** Files a candidate that changes only the description, of the skill or candidate as it is now. Returns its id. */
export async function fileDescription(
  desk: Desk,
  { candidate, skill }: Subject,
  description: string,
  reason: string,
): Promise<string> {
  const describe = (text: string): string => setField(text, 'description', description)
  if (!candidate) {
    const target = baseOf(skill!)
    const skills = [{ name: target.name, text: describe(target.text), target }]
    return (await fileCandidate(desk, { kind: 'update', origin: 'requested', reason, evidence: [], skills })).candidate.id
  }
  const {
    kind,
    shelf,
    sources,
    toolOnlyUrls,
    proposals: [proposal],
  } = requirePending(desk, candidate.id)
  const folder = candidateFolder(desk, candidate, proposal!)
  const asDrafted = ({ name, path, hash, files }: SkillBase): BaseSkill => ({
    name,
    path,
    files,
    text: readBlob(desk, hash).toString(),
  })
  const { target, removed, imported, leftOut, placeholders = [] } = proposal!
  const text = describe(readSkillFile(skillFileIn(folder)).toString())
  const revised = {
    name: candidate.name,
    text,
    resources: filesOfCandidate(folder),
    target: target && asDrafted(target),
    removed,
    imported,
    leftOut,
    placeholders,
  }
  const revision = { kind, shelf, toolOnlyUrls, reason, evidence: [], skills: [revised], sources: sources.map(asDrafted) }
  return (await fileCandidate(desk, { ...revision, origin: 'revised', revises: candidate.id })).candidate.id
}
