import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { MAX_IMPORT_FILES } from '../../base/limits.ts'
import { t } from '../../base/messages.ts'
import { Refusal } from '../../base/refusal.ts'
import { unlessMissing } from '../../store/files.ts'
import { SKILL_FILE } from './locate.ts'

/** The files and links beside a SKILL.md, as sorted `/`-separated paths. Links are not followed. */
export function listResources(folder: string | undefined): string[] {
  const found: string[] = []
  const visit = (base: string, prefix: string): void => {
    for (const entry of unlessMissing(() => readdirSync(join(base, prefix), { withFileTypes: true })) ?? []) {
      if (entry.isDirectory()) visit(base, `${prefix}${entry.name}/`)
      else if (entry.isFile() || entry.isSymbolicLink()) found.push(prefix + entry.name)
      if (found.length > MAX_IMPORT_FILES) throw new Refusal('limit', t('{0} holds more than the limit of 10,000 files.', base))
    }
  }
  if (folder !== undefined) visit(folder, '')
  return found.filter((path) => path !== SKILL_FILE).sort()
}
