import { dirname, join } from 'node:path'
import { folderNameFor } from '../../library/changes/placement.ts'
import { type Resource, resourcesOf } from '../../library/changes/skill-files.ts'
import { CLIENT_CODE_FILE, HOST_CODE_FILE } from '../../library/skills/skill-code.ts'
import { hasSameContent, readFileState } from '../../store/journal/file-state.ts'
import { foldersAbove } from '../../store/paths.ts'
import type { AcceptPlan, PlannedSkill } from './plan.ts'

/**
 * Lists the files to copy beside a planned skill: the candidate's files, then its donors' files. If a donor's file clashes with
 * another file, it goes into a subfolder named after the donor. For an update it is not copied, since the donor stays.
 */
export function gatherResources({ candidate, skills }: AcceptPlan, skill: PlannedSkill): Resource[] {
  const own = skill.resources.map((path) => ({ from: dirname(skill.file), path }))
  // One tool cannot be registered by two skills, so in a split only the first part inherits code.
  const takesCode = !skill.code && skill === skills[0]
  const isInherited = ({ path }: Resource): boolean =>
    !skill.resources.includes(path) &&
    (takesCode || (path !== HOST_CODE_FILE && path !== CLIENT_CODE_FILE)) &&
    // A git repository moves with a promoted skill, but is never copied or mixed with another.
    (candidate.kind === 'promote' || !path.split('/').includes('.git'))
  const inherited = skill.donors
    .filter((donor) => donor.path !== skill.path)
    .flatMap((donor) =>
      resourcesOf(donor.folder)
        .filter(isInherited)
        .map((resource) => ({ resource, donor })),
    )
  if (inherited.length === 0) return own

  const layout = new Layout([...resourcesOf(dirname(skill.path)), ...own])
  return [
    ...own,
    ...inherited.flatMap(({ resource, donor }) => {
      if (layout.holds(resource) || (candidate.kind === 'update' && !layout.isFree(resource.path))) return []
      let renamed = resource.path
      for (let count = 1; !layout.isFree(renamed); count++)
        renamed = `${folderNameFor(donor.name)}${count > 1 ? `-${count}` : ''}/${resource.path}`
      layout.add(renamed, resource)
      return [{ ...resource, renamed }]
    }),
  ]
}

/** The paths that are taken in a skill's folder, by a file or by a folder above one. */
class Layout {
  private readonly files = new Map<string, Resource>()
  private readonly folders = new Set<string>()

  constructor(resources: Resource[]) {
    for (const resource of resources) this.add(resource.path, resource)
  }

  add(path: string, resource: Resource): void {
    this.files.set(path, resource)
    for (const folder of foldersAbove(path)) this.folders.add(folder)
  }

  isFree(path: string): boolean {
    return !this.folders.has(path) && ![path, ...foldersAbove(path)].some((each) => this.files.has(each))
  }

  holds({ from, path }: Resource): boolean {
    const other = this.files.get(path)
    return other !== undefined && hasSameContent(readFileState(join(other.from, other.path)), readFileState(join(from, path)))
  }
}
