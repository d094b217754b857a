import { flatMapInSlices } from '../../core/base/slices.ts'
import { type DatedTrial, latestTrialsOf, readWholeSkill, type Trial } from '../../core/features/evidence/index.ts'
import { currentVersionKey } from '../../core/library/activity/suspects.ts'
import { recordReader } from '../../core/library/skills/records.ts'
import type { Skill } from '../../core/library/skills/skill.ts'
import type { Desk } from '../../core/store/desk.ts'

/** The latest trials of each skill that has one, by path. Only those skills' files are read. */
export async function readSkillTrials(desk: Desk, skills: Skill[], trials: Trial[]): Promise<Map<string, DatedTrial[]>> {
  if (trials.length === 0) return new Map()
  const marks = new Set(trials.flatMap(({ skillId, name }) => [skillId, name]))
  const recordOf = recordReader(desk)
  return new Map(
    await flatMapInSlices(skills, (skill) => {
      if (
        !skill.fields ||
        !(marks.has(skill.name) || marks.has(recordOf(skill.path).id)) ||
        currentVersionKey(skill) === undefined
      )
        return []
      const latest = latestTrialsOf(desk, { candidate: undefined, skill, contents: [readWholeSkill(skill)] }, trials)
      return latest.length > 0 ? [[skill.path, latest] as const] : []
    }),
  )
}
