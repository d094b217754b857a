// One skill can stand in several roots through links, as installers lay skills out. This finds all the paths of such a skill.
import { readdirSync } from 'node:fs'
import { basename, dirname, sep } from 'node:path'
import type { Desk } from '../../store/desk.ts'
import { folderStamp } from '../../store/files.ts'
import { isInside, realPathOf } from '../../store/paths.ts'
import { rootContaining, SKILL_FILE } from './locate.ts'
import { projectRoots, type Root, userRoots } from './roots.ts'

interface RootLinks {
  stamp: bigint | undefined
  realPath: string
  /** For each link directly in the root, the real path that it leads to. */
  targets: Map<string, string>
  linksByTarget: Map<string, string[]>
}

const UNSETTLED_NS = 20_000_000n
const knownRoots = new Map<string, RootLinks>()

/** The folder of a skill, or the file of a flat skill. This is what stands directly in a root. */
export function rootEntryOf(path: string): string {
  return basename(path) === SKILL_FILE ? dirname(path) : path
}

/** Every path under which the user roots, or the project that `path` is in, hold the same skill. User roots come first. */
export function pathsOfSkill(desk: Desk, path: string): string[] {
  return pathFinder(desk)(path)
}

/** Makes a `pathsOfSkill` for many skills, which looks at each root only once. */
export function pathFinder(desk: Desk): (path: string) => string[] {
  const links = new Map<string, RootLinks>()
  const linksOf = (root: string): RootLinks => links.get(root) ?? links.set(root, readLinks(root)).get(root)!
  const user = userRoots(desk).map(({ path }) => path)
  const rootsByFolder = new Map<string, string[]>()
  const rootsNear = (folder: string): string[] => {
    const project = rootContaining(desk, folder)?.project
    const ofProject = project === undefined ? [] : projectRoots(project).map(({ path }) => path)
    return isInside(desk.stateDir, folder) ? [] : [...user, ...ofProject]
  }
  return (path) => {
    const entry = rootEntryOf(path)
    const [folder, name] = [dirname(entry), basename(entry)]
    const roots = rootsByFolder.get(folder) ?? rootsByFolder.set(folder, rootsNear(folder)).get(folder)!
    const own = roots.includes(folder) ? linksOf(folder) : undefined
    const real = own ? (own.targets.get(entry) ?? own.realPath + sep + name) : realPathOf(entry)
    const entries = roots.flatMap((root) => {
      const { realPath, linksByTarget } = linksOf(root)
      return [...(dirname(real) === realPath ? [root + sep + basename(real)] : []), ...(linksByTarget.get(real) ?? [])]
    })
    return [...new Set([...entries, entry])].map((each) => (entry === path ? each : each + sep + SKILL_FILE))
  }
}

export function listLinksIn(root: string): string[] {
  return [...readLinks(root).targets.keys()]
}

function readLinks(root: string): RootLinks {
  const realPath = realPathOf(root)
  const links: RootLinks = { stamp: undefined, realPath, targets: new Map(), linksByTarget: new Map() }
  try {
    links.stamp = folderStamp(root)
    const known = knownRoots.get(root)
    if (known && known.stamp === links.stamp && known.realPath === realPath) return known
    for (const entry of readdirSync(root, { withFileTypes: true }).filter((each) => each.isSymbolicLink())) {
      const link = root + sep + entry.name
      const target = realPathOf(link)
      links.targets.set(link, target)
      links.linksByTarget.set(target, [...(links.linksByTarget.get(target) ?? []), link])
    }
    if (BigInt(Date.now()) * 1_000_000n - (links.stamp ?? 0n) > UNSETTLED_NS) knownRoots.set(root, links)
  } catch {
    // A root that is missing or unreadable has no links. The scan reports the cause.
  }
  return links
}

/** Of skills that are one skill reached by several links, keeps one: the first on the user shelf, or else the first. */
export function withoutSecondLinks<T extends { name: string; path: string; root: Root }>(skills: T[]): T[] {
  const counts = new Map<string, number>()
  for (const { name } of skills) counts.set(name, (counts.get(name) ?? 0) + 1)
  if (counts.size === skills.length) return skills
  const kept = new Map<string | T, T>()
  for (const skill of skills) {
    const key = counts.get(skill.name) === 1 ? skill : realPathOf(rootEntryOf(skill.path))
    const first = kept.get(key)
    if (!first || (first.root.shelf === 'project' && skill.root.shelf === 'user')) kept.set(key, skill)
  }
  return [...kept.values()]
}
