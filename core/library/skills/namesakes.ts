// Decides which skill wins a name. DSH reads its roots in order, each alphabetically, and keeps the first skill of a name.
import { relative, sep } from 'node:path'
import type { Root } from './roots.ts'

interface Named {
  name: string
  root?: Root
}

/** The order in which DSH reads the files and folders of one root. */
export function compareEntryNames(a: string, b: string): number {
  return a.localeCompare(b)
}

/** Maps each hidden skill to the skill that wins its name. `skills` must be loadable, and in the order that DSH reads them. */
export function findHidden<T extends Named>(skills: readonly T[]): Map<T, T> {
  const hidden = new Map<T, T>()
  const winners = new Map<string, T[]>()
  for (const skill of skills) {
    const namesakes = winners.get(skill.name)
    const winner = namesakes?.find((other) => areReadTogether(other.root, skill.root))
    if (winner) hidden.set(skill, winner)
    else winners.set(skill.name, [...(namesakes ?? []), skill])
  }
  return hidden
}

export function withoutHidden<T extends Named>(skills: readonly T[]): T[] {
  // A skill that is listed twice must not hide itself.
  const distinct = [...new Set(skills)]
  const hidden = findHidden(distinct)
  return distinct.filter((skill) => !hidden.has(skill))
}

/** The winner among skills with the same name, given in any order. Skills outside `roots` are ignored. */
export function winnerAmong<T extends { path: string; root: Root }>(namesakes: readonly T[], roots: Root[]): T | undefined {
  const rankOf = ({ root }: T): number => roots.findIndex(({ path }) => path === root.path)
  const entryNameOf = ({ root, path }: T): string => relative(root.path, path).split(sep)[0]!
  return namesakes
    .filter((skill) => rankOf(skill) >= 0)
    .sort((a, b) => rankOf(a) - rankOf(b) || compareEntryNames(entryNameOf(a), entryNameOf(b)))[0]
}

/** No session reads the roots of two projects, or the shelves of two sessions. */
function areReadTogether(a: Root | undefined, b: Root | undefined): boolean {
  return a?.shelf !== b?.shelf || (a?.project === b?.project && a?.sessionId === b?.sessionId)
}
