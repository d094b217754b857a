/** Checks how other roots affect the checked skills. */

import { existsSync } from 'node:fs'
import type { Disk } from '../../library/references/disk.ts'
import { winnerAmong } from '../../library/skills/namesakes.ts'
import type { Root } from '../../library/skills/roots.ts'
import type { Desk } from '../../store/desk.ts'
import { isInside, isSameRealPath } from '../../store/paths.ts'
import type { CheckRequest } from './check-files.ts'
import { findSkillFiles, type Loop } from './find-skill-files.ts'
import type { SkillLocation } from './location.ts'
import { byName, type LoadableSkill, rootsReadWith } from './namesakes.ts'

/** A checked skill that DSH loads. */
export interface Loaded extends LoadableSkill {
  name: string
  location: SkillLocation
}

/** Each checked skill that is hidden, with the winner's path. Only the roots that could hold a winner are read. */
export async function findHiddenAmongChecked(
  desk: Desk,
  { paths, cwds, signal }: CheckRequest,
  checked: Loaded[],
): Promise<[SkillLocation, string][]> {
  const rivalRoots = new Map(
    distinct(checked.map(({ root }) => root)).map((root) => {
      const around = rootsReadWith(desk, root, cwds)
      return [root.path, around.slice(0, around.findIndex(({ path }) => path === root.path) + 1)]
    }),
  )
  const unread = notCheckedWhole([...rivalRoots.values()].flat(), paths).filter(({ path }) => existsSync(path))
  const skills =
    unread.length > 0 ? (await (await import('../../library/skills/scan.ts')).scanLibrary(unread, signal)).skills : []
  const namesakes = byName([...checked, ...skills.filter(({ fields }) => fields)])
  const winners = new Map<string, string>()
  return checked.flatMap(({ name, root, path, location }) => {
    if (namesakes.get(name)!.length === 1) return []
    const key = `${name} ${root.path}`
    if (!winners.has(key)) winners.set(key, winnerAmong(namesakes.get(name)!, rivalRoots.get(root.path)!)!.path)
    const winner = winners.get(key)!
    // Installers link one skill into several roots, and then nothing is hidden.
    return isSameRealPath(path, winner) ? [] : [[location, winner]]
  })
}

/** One looping link in any root keeps DSH from loading the checked skills that are in its roots. */
export function findLoopsAround(desk: Desk, disk: Disk, { paths, cwds }: CheckRequest, checked: Loaded[]): Loop[] {
  const around = distinct(checked.flatMap(({ location }) => location.root ?? [])).flatMap((root) =>
    rootsReadWith(desk, root, cwds),
  )
  const search = { paths: notCheckedWhole(around, paths).map(({ path }) => path), isScan: true }
  return [...findSkillFiles(desk, disk, search)].filter((found) => 'loop' in found)
}

function notCheckedWhole(roots: Root[], paths: string[]): Root[] {
  return distinct(roots).filter((root) => root.source !== 'custom' && !paths.some((path) => isInside(path, root.path)))
}

function distinct(roots: Root[]): Root[] {
  return [...new Map(roots.map((root) => [root.path, root])).values()]
}
