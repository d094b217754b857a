import { statSync } from 'node:fs'
import { unlessMissing } from '../state/files.ts'

/** Changes whenever an entry comes or goes in the folder; `undefined` where there is none. */
export function folderStamp(folder: string): bigint | undefined {
  return unlessMissing(() => statSync(folder, { bigint: true, throwIfNoEntry: false }))?.ctimeNs
}
