import { parseSkill } from '../../core/format/skill-file.ts'
import { loadedSkills } from '../../core/library/scan.ts'
import type { Skill } from '../../core/library/skill.ts'
import type { AcceptPlan } from '../../core/review/plan.ts'
import { indexLibrary } from '../../core/search/library-index.ts'
import { nearCopies, type Overlap } from '../../core/search/overlap.ts'
import type { Context } from '../shell/context.ts'

const MAX_COMPETITORS = 5

/** The skills that would answer the same prompts as the candidate, but for those that it changes or builds on. */
export async function findCompetitors({ desk, model }: Context, { skills, sources }: AcceptPlan): Promise<Overlap<Skill>[]> {
  const involved = [...skills.flatMap(({ target, holder }) => [target, holder]), ...sources.map(({ skill }) => skill)]
  const own = new Set(involved.map((skill) => skill?.path))
  const index = await indexLibrary(desk, loadedSkills(model.library), { bodyIndexChars: model.options.values.bodyIndexChars })
  const overlaps = skills
    .flatMap(({ text }) => {
      const parsed = parseSkill(text)
      return parsed.loads ? nearCopies(index, { ...parsed.fields, body: parsed.body }) : []
    })
    .filter(({ skill }) => !own.has(skill.path))
  return [...new Map(overlaps.map((overlap) => [overlap.skill, overlap])).values()].slice(0, MAX_COMPETITORS)
}
