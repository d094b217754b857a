import type { Skill } from '../../core/library/skills/skill.ts'
import type { Context } from './context.ts'

const MEASURED_AT_ONCE = 1000

/** A scan keeps a skill's object for as long as its file is unchanged. */
const bodyTokens = new WeakMap<Skill, number>()

/** Absent until it has been measured. */
export function bodyTokensOf(skill: Skill): number | undefined {
  return bodyTokens.get(skill)
}

/** Counts the body tokens of each new or changed skill. Returns whether any skill needed counting. */
export async function measureBodies({ model, worker }: Context, signal: AbortSignal): Promise<boolean> {
  const skills = model.skills.filter((skill) => skill.fields && !bodyTokens.has(skill))
  for (let start = 0; start < skills.length; start += MEASURED_AT_ONCE) {
    const batch = skills.slice(start, start + MEASURED_AT_ONCE)
    const paths = batch.map(({ path }) => path)
    const counts = await worker.run('bodyTokens', paths, { signal })
    batch.forEach((skill, at) => bodyTokens.set(skill, counts[at]!))
  }
  return skills.length > 0
}
