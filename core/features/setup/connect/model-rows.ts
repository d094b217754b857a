// DSH 0.2 saves the model and providers that a person chooses in DSH Web in that profile alone, and a headless DSH reads no
// stored key. These patches give a headless DSH the same model and key.
import { join } from 'node:path'
import { Document, YAMLSeq, type YAMLMap } from 'yaml'
import type { Desk } from '../../../store/desk.ts'
import { PATCH_FILE } from './names.ts'
import { homePatchPath, readPatchList } from './patch-file.ts'
import { mapsIn } from './patch-list.ts'

const MODEL_ROW = /^(?:agent-default-model|llm-.+)$/
const KEY_ROWS = ['credentials', 'authorization', 'deepseek-account']

/** The text of a patch file. Nothing in the profile's file is evaluated. */
export function modelPatchOf(desk: Desk, profile: string): string {
  const rowsIn = (path: string): YAMLMap[] => mapsIn(readPatchList(path).entries)
  // The home's patches come after a profile's, so they decide in DSH Web too.
  const setInHome = new Set(rowsIn(homePatchPath(desk)).map((row) => row.get('id')))
  const own = rowsIn(join(desk.dshHome, 'profiles', profile, PATCH_FILE))
  const document = new Document(KEY_ROWS.filter((id) => !setInHome.has(id)).map((id) => ({ id, disabled: false })))
  for (const row of own)
    if (MODEL_ROW.test(String(row.get('id'))) && !setInHome.has(row.get('id'))) (document.contents as YAMLSeq).add(row)
  return String(document)
}
