import { existsSync } from 'node:fs'
import { t } from '../../base/messages.ts'
import { messageOf, Refusal } from '../../base/refusal.ts'
import { folderNameFor } from '../../library/changes/placement.ts'
import { rootEntryOf } from '../../library/skills/links.ts'
import { SKILL_FILE } from '../../library/skills/locate.ts'
import type { Skill } from '../../library/skills/skill.ts'
import { isSameRealPath } from '../../store/paths.ts'
import { flaggedPlaces, refuseIfFlagged } from '../../text/secrets/sharing.ts'
import { freeName } from './finding/choose-skills.ts'
import { describeFile, filesInFolder } from './sources/folder-source.ts'
import { PortableNames } from './sources/portable-names.ts'
import type { SourceFile, TransferOptions } from './sources/source-file.ts'
import { type FileToZip, writeZip } from './zip-writer.ts'

export interface Exported {
  /** Each skill's folder in the archive. */
  skills: string[]
  files: number
  leftOut: { path: string; message: string }[]
  /** Files in the archive that seem to hold a secret. */
  withSecrets: string[]
}

export interface ExportOptions extends TransferOptions {
  overwrite?: boolean
  /** Confirms that what looks like a secret may go into the archive. */
  allowSecrets?: boolean
}

/** Writes the skills to a zip, one folder each, which `importFrom` and other agents read. Approvals and history stay behind. */
export async function exportTo(archive: string, skills: Skill[], options: ExportOptions = {}): Promise<Exported> {
  if (skills.length === 0) throw new Refusal('not-found', t('There is no skill to export.'))
  if (!options.overwrite && existsSync(archive)) throw new Refusal('name-taken', t('{0} already exists.', archive))
  const exported: Exported = { skills: [], files: 0, leftOut: [], withSecrets: [] }
  try {
    await writeZip(archive, filesOf(skills, exported, options), options.signal)
  } catch (error) {
    options.signal?.throwIfAborted()
    if (error instanceof Refusal) throw error
    throw new Refusal('write-failed', t('Nothing was changed: {0}', messageOf(error)), { cause: error })
  }
  return exported
}

/** Reads each file on demand, and records the results in `exported`. */
function* filesOf(skills: Skill[], exported: Exported, { onProgress, allowSecrets }: ExportOptions): Generator<FileToZip> {
  const flagged: string[][] = []
  const folders = new Set<string>()
  const byName = new Map<string, Skill>()
  for (const skill of skills) {
    onProgress?.(folders.size, skills.length)
    const earlier = byName.get(skill.name)
    // An archive with two skills of one name could not be imported whole.
    if (earlier && !isSameRealPath(earlier.path, skill.path))
      exported.leftOut.push({
        path: rootEntryOf(skill.path),
        message: t('{0} is also named {1}, and was taken instead.', earlier.path, skill.name),
      })
    if (earlier) continue
    byName.set(skill.name, skill)
    const folder = freeName(folderNameFor(skill.name), (name) => folders.has(name))
    folders.add(folder)
    exported.skills.push(folder)
    const names = new PortableNames()
    for (const file of skill.folder ? filesInFolder(skill.folder) : [describeFile(skill.path, SKILL_FILE)]) {
      const path = `${folder}/${file.path}`
      const message = reasonToLeaveOut(file, names)
      if (message) {
        exported.leftOut.push({ path, message })
        continue
      }
      const content = file.read()
      const places = flaggedPlaces(path, content)
      flagged.push(places)
      if (places.length > 0) exported.withSecrets.push(path)
      exported.files++
      if (allowSecrets || exported.withSecrets.length === 0) yield { path, content, executable: file.executable }
    }
  }
  if (!allowSecrets) refuseIfFlagged(flagged.flat())
}

function reasonToLeaveOut({ path, fault, isLocal }: SourceFile, names: PortableNames): string | undefined {
  if (isLocal) return t('{0} is a local file, which belongs to this machine.', path)
  return fault ?? (path === SKILL_FILE ? undefined : names.admit(path))
}
