import { readFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { findBlob, storeBlob } from '../../store/blobs.ts'
import { listDamagedFiles } from '../../store/damaged.ts'
import { type Desk, type StateArea, statePath } from '../../store/desk.ts'
import { listFolder, PRIVATE_FILE, readIfPresent, removeAbandonedWrites, removeTree, writeAtomically } from '../../store/files.ts'
import { ID_NAME } from '../../store/ids.ts'
import { entryPath, type FileState, readJournal } from '../../store/journal/entry.ts'
import { writeState } from '../../store/state-file.ts'

const QUOTING_AREAS: StateArea[] = ['pending', 'settled', 'records']

/** Blanks these task texts in candidates and records. The journal's copies get the same edit, so that Undo still matches them. */
export function blankTasks(desk: Desk, tasks: string[]): void {
  const blank = (text: string): string =>
    tasks.reduce((rest, task) => rest.replaceAll(`"task": ${JSON.stringify(task)}`, '"task": ""'), text)
  const blankStored = (state: FileState): FileState => {
    if (!state || !('hash' in state)) return state
    const text = findBlob(desk, state.hash)?.toString() ?? ''
    return blank(text) === text ? state : { ...state, hash: storeBlob(desk, blank(text)) }
  }
  const folders = QUOTING_AREAS.map((area) => statePath(desk, area))
  for (const { undone: _undone, ...entry } of readJournal(desk)) {
    const files = entry.files.map((file) =>
      folders.includes(dirname(file.path)) ? { ...file, before: blankStored(file.before), after: blankStored(file.after) } : file,
    )
    if (!isDeepStrictEqual(files, entry.files)) writeState(desk, entryPath(desk, entry.id), { ...entry, files })
  }
  for (const path of filesOf(desk, QUOTING_AREAS)) {
    const text = readFileSync(path, 'utf8')
    if (blank(text) !== text) writeAtomically(path, blank(text), { mode: PRIVATE_FILE })
  }
}

/** Erases the cache, and every blob and candidate folder that no state file mentions. Mentions in damaged files count too. */
export function sweep(desk: Desk): void {
  removeTree(statePath(desk, 'cache'))
  removeAbandonedWrites(desk.stateDir)
  const files = [...filesOf(desk, ['journal', ...QUOTING_AREAS]), ...listDamagedFiles(desk), statePath(desk, 'selection.json')]
  const mentionsIn = (path: string): string =>
    `${path} ${readIfPresent(path)
      ?.toString()
      .replaceAll(/"drafted": "\w+"/g, '')}`
  const texts = files.map(mentionsIn)
  // A stored file list names further blobs.
  const lists = new Set(texts.flatMap((text) => text.match(/(?<="files(?:Before|After)?": ")[0-9a-f]{64}/g) ?? []))
  for (const hash of lists) texts.push(findBlob(desk, hash)?.toString() ?? '')
  const named = new Set(texts.flatMap((text) => text.match(/[0-9a-f]{8,}/g) ?? []))
  for (const area of ['blobs', 'candidates', 'deleted'] as const) {
    for (const name of listFolder(statePath(desk, area), ID_NAME)) if (!named.has(name)) removeTree(statePath(desk, area, name))
  }
}

function filesOf(desk: Desk, areas: StateArea[]): string[] {
  return areas.flatMap((area) => listFolder(statePath(desk, area), ID_NAME).map((name) => statePath(desk, area, name)))
}
