import { relative, sep } from 'node:path'
import { finding, type Finding } from '../format/finding.ts'
import { listRoots, projectRoots, type Root, userRoots } from '../library/roots.ts'
import { t } from '../messages.ts'
import type { Desk } from '../state/desk.ts'
import type { CheckedSkill } from './check-skill.ts'

/** A skill that DSH loads. */
export interface Contender {
  path: string
  root: Root
}

/** The roots that DSH reads together with `root`, in the order in which they win a name. */
export function rootsAround(desk: Desk, root: Root, cwds: string[]): Root[] {
  if (root.project !== undefined) return [...projectRoots(root.project), ...userRoots(desk)]
  const roots = listRoots(desk, { cwds })
  return roots.some(({ path }) => path === root.path) ? roots : [root, ...(root.source === 'custom' ? [] : roots)]
}

/** The one among skills of one name that DSH uses: the first root's, and there the first in alphabetical order. */
export function winnerAmong<T extends Contender>(namesakes: T[], roots: Root[]): T | undefined {
  const entryOf = ({ root, path }: Contender): string => relative(root.path, path).split(sep)[0]!
  for (const root of roots) {
    const [first] = namesakes.filter((each) => each.root.path === root.path).sort((a, b) => entryOf(a).localeCompare(entryOf(b)))
    if (first) return first
  }
  return undefined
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
