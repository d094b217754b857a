import { storeFileList } from '../../../library/skills/file-lists.ts'
import type { ImportedVersion } from '../../../library/skills/imported.ts'
import { storeBlob } from '../../../store/blobs.ts'
import type { Desk } from '../../../store/desk.ts'
import { fileListOf } from '../../review/index.ts'
import type { SkillFile } from '../adapting/adapt-skill.ts'

/** Stores a version that later updates are merged against. Call inside `transact`. */
export function storeVersion(desk: Desk, text: Buffer, resources: SkillFile[]): Pick<ImportedVersion, 'hash' | 'files'> {
  for (const { content } of resources) storeBlob(desk, content)
  return { hash: storeBlob(desk, text), files: storeFileList(desk, fileListOf(resources)) }
}
