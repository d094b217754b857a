import { homedir } from 'node:os'
import { dirname } from 'node:path'

/** Replaces the working folder with `.` and the home folder with `~`, to make a skill portable. Folders found in `keep` stay. */
export function withoutOwnPaths(text: string, cwd: string | undefined, keep = ''): string {
  const home = homedir()
  // A folder right under the root, such as /app or /root, means the same on other machines and in containers.
  const isOwn = (folder: string): boolean => dirname(dirname(folder)) !== dirname(folder)
  const folders = [
    ...(cwd !== undefined && cwd !== home && isOwn(cwd) ? [[cwd, '.'] as const] : []),
    ...(isOwn(home) ? [[home, '~'] as const] : []),
  ]
  return folders.reduce((result, [folder, short]) => {
    if (!result.includes(folder) || keep.includes(folder)) return result
    return result.replace(
      new RegExp(`(?<![\\w./-])${folder.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')}(?![\\w-]|\\.\\w)`, 'g'),
      short,
    )
  }, text)
}
