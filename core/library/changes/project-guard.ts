// A project's shelf is part of its repository, so what goes there is shared.
import { statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { isLink, readIfPresent } from '../../store/files.ts'
import { flaggedPlaces } from '../../text/secrets/sharing.ts'
import type { Root } from '../skills/roots.ts'
import type { Resource } from './skill-files.ts'

/** Whether a file from the root `from`, or else from a candidate, would be new to the repository of `root`. */
export function entersProject({ project }: Root, from: Root | undefined): boolean {
  return project !== undefined && from?.project !== project
}

/** A link stays a link, so what it leads to is not shared. */
export function flaggedInResource({ from, path, renamed = path }: Resource, newFolder: string): string[] {
  const file = join(from, path)
  if (isLink(file) || !statSync(file, { throwIfNoEntry: false })?.isFile()) return []
  return flaggedPlaces(`${basename(from)}/${path}`, readIfPresent(file)!, readIfPresent(join(newFolder, renamed))?.toString())
}
