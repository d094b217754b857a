// A project's shelf is part of its repository, so what goes there is shared.
import { statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { isLink, readIfPresent } from '../../store/files.ts'
import { flaggedPlaces } from '../../text/secrets/sharing.ts'
import type { Root } from '../skills/roots.ts'
import type { Resource } from './skill-files.ts'

/** Whether a file would be new to the root's repository. `from` is the file's current root, or undefined for a candidate. */
export function entersProject({ project }: Root, from: Root | undefined): boolean {
  return project !== undefined && from?.project !== project
}

/** The places in a resource that look like secrets. Links are skipped, because their targets are not copied. */
export function flaggedInResource({ from, path, renamed = path }: Resource, newFolder: string): string[] {
  const file = join(from, path)
  if (isLink(file) || !statSync(file, { throwIfNoEntry: false })?.isFile()) return []
  return flaggedPlaces(`${basename(from)}/${path}`, readIfPresent(file)!, readIfPresent(join(newFolder, renamed))?.toString())
}
