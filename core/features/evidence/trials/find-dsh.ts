import { existsSync, statSync } from 'node:fs'
import { delimiter, isAbsolute, join } from 'node:path'
import { t } from '../../../base/messages.ts'
import { Refusal } from '../../../base/refusal.ts'
import { readLastRun } from '../../../library/activity/plugin-status.ts'
import type { Desk } from '../../../store/desk.ts'
import { unlessMissing } from '../../../store/files.ts'

/** The `dsh` on PATH, or else the one that last ran the plugin. */
export function findDsh(desk: Desk): [string, ...string[]] {
  const name = process.platform === 'win32' ? 'dsh.exe' : 'dsh'
  // A relative entry would make a file in the current folder count as DSH.
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder))
  const onPath = folders.map((folder) => join(folder, name)).find(isProgram)
  if (onPath !== undefined) return [onPath]
  const [program, ...args] = readLastRun(desk)?.command ?? []
  if (program !== undefined && isProgram(program) && args.filter((arg) => isAbsolute(arg)).every(existsSync))
    return [program, ...args]
  throw new Refusal(
    'not-found',
    t('A trial needs DSH, but there is no “dsh” on PATH. Add it, or run DSH once with the plugin connected.'),
  )
}

function isProgram(path: string): boolean {
  const stats = unlessMissing(() => statSync(path))
  return stats?.isFile() === true && (process.platform === 'win32' || (stats.mode & 0o111) !== 0)
}
