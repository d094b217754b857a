// A project's shelf is part of its repository, so what goes there is shared.
import type { Desk } from '../../store/desk.ts'
import { flaggedPlaces } from '../../text/secrets/sharing.ts'
import { contentOf, isSameContent, textOf, type VersionFiles } from '../skills/file-lists.ts'
import type { Root } from '../skills/roots.ts'

/** Whether a file from the root `from`, or else from a candidate, would be new to the repository of `root`. */
export function entersProject({ project }: Root, from: Root | undefined): boolean {
  return project !== undefined && from?.project !== project
}

/** The lines of `files` that look like secrets. What the project already has in `shared` is passed over. */
export function flaggedInFiles(desk: Desk, skillName: string, files: VersionFiles, shared: VersionFiles[] = []): string[] {
  return [...files].flatMap(([path, file]) => {
    if ('link' in file.state || shared.some((list) => [...list.values()].some((other) => isSameContent(file, other)))) return []
    const earlier = shared.flatMap((list) => list.get(path) ?? []).map((other) => textOf(desk, other))
    return flaggedPlaces(`${skillName}/${path}`, contentOf(desk, file), earlier.join('\n'))
  })
}
