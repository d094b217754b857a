import { hashOf } from '../../base/hash.ts'
import { CASES_FOLDER } from '../../text/cases.ts'
import { isExecutable, readFileList, type VersionFiles } from './file-lists.ts'
import { readSkillFile, type Skill } from './skill.ts'

const LENGTH = 16

/**
 * Identifies what the agent gets from a version of a skill. The cases are left out, so that writing cases does not clear the
 * evidence of how the skill has done.
 */
export function versionKeyOf(textHash: string, files: VersionFiles): string {
  return digestOf(textHash, files, (path) => !isAmongCases(path))
}

export function casesKeyOf(files: VersionFiles): string {
  return digestOf('', files, isAmongCases)
}

export function readVersionKey({ path, folder }: Pick<Skill, 'path' | 'folder'>): string {
  return versionKeyOf(hashOf(readSkillFile(path)), readFileList(folder))
}

export function isAmongCases(path: string): boolean {
  return path.startsWith(`${CASES_FOLDER}/`)
}

function digestOf(textHash: string, files: VersionFiles, counts: (path: string) => boolean): string {
  const entries = [...files.keys()]
    .filter(counts)
    .sort()
    .map((path) => {
      const file = files.get(path)!
      return [path, 'hash' in file.state ? file.state.hash : file.state.link, isExecutable(file)]
    })
  return hashOf(JSON.stringify([textHash, entries])).slice(0, LENGTH)
}
