import { t } from '../../base/messages.ts'
import { listRoots, projectRoots, type Root, userRoots } from '../../library/skills/roots.ts'
import type { Desk } from '../../store/desk.ts'
import { finding, type Finding } from '../../text/front-matter/finding.ts'
import type { CheckedSkill } from './check-skill.ts'

/** A skill that DSH loads. */
export interface LoadableSkill {
  path: string
  root: Root
}

/** The roots that DSH reads together with `root`, in the order in which they win a name. */
export function rootsReadWith(desk: Desk, root: Root, cwds: string[]): Root[] {
  if (root.project !== undefined) return [...projectRoots(root.project), ...userRoots(desk)]
  const roots = listRoots(desk, { cwds })
  return roots.some(({ path }) => path === root.path) ? roots : [root, ...(root.source === 'custom' ? [] : roots)]
}

export function byName<T extends { name: string }>(skills: T[]): Map<string, T[]> {
  const groups = new Map<string, T[]>()
  for (const skill of skills) {
    const group = groups.get(skill.name)
    if (group) group.push(skill)
    else groups.set(skill.name, [skill])
  }
  return groups
}

export function hiddenWarning({ yaml, name = '' }: CheckedSkill, winner: string): Finding {
  const message = t(
    'DSH will not use this skill, because {0} is also named "{1}" and comes first. Rename or remove one of them.',
    winner,
    name,
  )
  return finding('name.hidden', yaml!.locate(['name']), message, { relatedPath: winner })
}
