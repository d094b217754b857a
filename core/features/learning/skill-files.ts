// The files beside SKILL.md, as the drafting model sees and changes them.
import { readFileSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { isExecutable, readVersionFile, textOf } from '../../library/skills/file-lists.ts'
import { listResources } from '../../library/skills/resources.ts'
import { CLIENT_CODE_FILE, HOST_CODE_FILE } from '../../library/skills/skill-code.ts'
import type { Desk } from '../../store/desk.ts'
import type { NewFile } from '../review/index.ts'
import { BadReply, type WrittenSkill } from './reply.ts'

const SHOWN_CHARS = 24_000

export interface ShownFile {
  path: string
  text: string
  executable: boolean
}

/** The text files of `folder` that `mentions` names, as far as there is room. A file is shown whole or not at all. */
export function filesToShow(desk: Desk, folder: string | undefined, mentions?: string): ShownFile[] {
  let room = SHOWN_CHARS
  return listResources(folder)
    .filter((path) => path !== HOST_CODE_FILE && path !== CLIENT_CODE_FILE && mentions?.includes(basename(path)) !== false)
    .flatMap((path) => {
      const isSmall = (statSync(join(folder!, path), { throwIfNoEntry: false })?.size ?? Infinity) <= room
      const file = isSmall ? readVersionFile(folder!, path) : undefined
      const text = file && textOf(desk, file)
      room -= text?.length ?? 0
      return text === undefined ? [] : { path, text, executable: isExecutable(file) }
    })
}

/** Throws `BadReply` if the model would overwrite a file that it has not read. */
export function checkFilesWereShown({ files }: WrittenSkill, folders: (string | undefined)[], shown: ShownFile[]): void {
  const existing = files.length > 0 ? folders.flatMap(listResources) : []
  const unseen = files.find(({ path }) => existing.includes(path) && !shown.some((file) => file.path === path))
  if (unseen) throw new BadReply(`The skill already has ${unseen.path}, which you were not shown. Leave that file out.`)
}

/** The files in a candidate's folder, for the candidate that takes its place. */
export function filesOfCandidate(folder: string): NewFile[] {
  return listResources(folder).map((path) => {
    const file = join(folder, path)
    return { path, content: readFileSync(file), executable: (statSync(file).mode & 0o100) !== 0 }
  })
}

export function withOlderFiles(files: NewFile[], older: NewFile[]): NewFile[] {
  return [...files, ...older.filter(({ path }) => !files.some((file) => file.path === path))]
}
