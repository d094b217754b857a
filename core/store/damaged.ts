import { mkdirSync, renameSync } from 'node:fs'
import { relative, sep } from 'node:path'
import { type Desk, statePath } from './desk.ts'
import { listFolder, PRIVATE_FOLDER, unlessMissing } from './files.ts'

const setAsideHere: string[] = []

/** Moves a state file to `damaged/`. The new name records the time and the old path. */
export function setAside(desk: Desk, path: string): void {
  const kept = statePath(desk, 'damaged', `${Date.now()}-${relative(desk.stateDir, path).replaceAll(sep, '-')}`)
  mkdirSync(statePath(desk, 'damaged'), { recursive: true, mode: PRIVATE_FOLDER })
  unlessMissing(() => {
    renameSync(path, kept)
    setAsideHere.push(kept)
  })
}

/** State files that were set aside. They are reported until the person removes them. */
export function listDamagedFiles(desk: Desk): string[] {
  return listFolder(statePath(desk, 'damaged'), /^\d+-/).map((name) => statePath(desk, 'damaged', name))
}

/** The state files that this process set aside, oldest first. */
export function listSetAsideByThisProcess(): string[] {
  return [...setAsideHere]
}
