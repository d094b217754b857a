import { existsSync, realpathSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, join, parse, relative, sep } from 'node:path'
import { MAX_SHARED_FILES } from '../../../base/limits.ts'
import { t } from '../../../base/messages.ts'
import { messageOf, Refusal } from '../../../base/refusal.ts'
import { collectInSlices } from '../../../base/slices.ts'
import { SKILL_FILE } from '../../../library/skills/locate.ts'
import { readSkillFile } from '../../../library/skills/skill.ts'
import { unlessMissing } from '../../../store/files.ts'
import { isInside, realPathOf } from '../../../store/paths.ts'
import { nameIn, parseSkill } from '../../../text/front-matter/skill-file.ts'
import { slugify } from '../../../text/front-matter/skill-name.ts'
import { localPartOf } from '../../../text/local-files.ts'
import { FileIndex, isWithin } from './file-index.ts'
import { describeFile, filesInFolder } from './folder-source.ts'
import { faultyFile, localFile, type SourceFile } from './source-file.ts'
import type { Source } from './source.ts'

/** Opens a folder, a zip or one Markdown file. */
export async function openLocalSource(path: string, signal: AbortSignal | undefined): Promise<Source> {
  const stats = unlessMissing(() => statSync(path))
  if (!stats) throw new Refusal('not-found', t('There is no file or folder {0}.', path))
  if (stats.isDirectory()) return openFolder(path, signal)
  if (!stats.isFile()) throw new Refusal('invalid', t('{0} is not an ordinary file.', path))
  if (!/\.md$/i.test(path)) {
    const { files, close } = await (await import('./zip-source.ts')).openZip(path)
    return { ...sourceOf(path, files), close }
  }
  if (isInOwnFolder(path)) return openFolder(dirname(path), signal)
  return { ...sourceOf(path, [describeFile(path, basename(path))]), namedFile: basename(path) }
}

function sourceOf(label: string, files: SourceFile[]): Source {
  const index = new FileIndex(files)
  const find = (path: string): SourceFile[] => index.find(path)
  return { label, name: parse(label).name, scope: '', files, find, load: () => Promise.resolve(), close: () => undefined }
}

/** Whether the files beside a SKILL.md belong to the skill. In a Downloads folder, for example, they do not. */
function isInOwnFolder(file: string): boolean {
  if (basename(file) !== SKILL_FILE) return false
  const name = nameIn(parseSkill(readSkillFile(file)))
  return (
    basename(dirname(dirname(file))) === 'skills' || (name !== undefined && slugify(name) === slugify(basename(dirname(file))))
  )
}

async function openFolder(label: string, signal: AbortSignal | undefined): Promise<Source> {
  const folder = realpathSync.native(label)
  const top = packAround(folder)
  const scope = relative(top, folder).replaceAll(sep, '/')
  const source = sourceOf(
    label,
    (await collectInSlices(filesInFolder(label), signal)).map((file) => movedInto(scope, file)),
  )
  const around = new Map<string, SourceFile[]>()
  const find = (path: string): SourceFile[] =>
    isWithin(scope, path) ? source.find(path) : (around.get(path) ?? around.set(path, findOnDisk(top, path)).get(path)!)
  return { ...source, scope, find }
}

function movedInto(folder: string, file: SourceFile): SourceFile {
  return folder === ''
    ? file
    : { ...file, path: `${folder}/${file.path}`, linkedTo: file.linkedTo && `${folder}/${file.linkedTo}` }
}

/**
 * The repository, plugin or `skills` folder that a folder is part of. Shared files may come from there, and from nowhere else:
 * a skill must not be able to name a private file and have it copied.
 */
function packAround(folder: string): string {
  const home = realPathOf(homedir())
  for (let above = folder; !isInside(above, home) && above !== dirname(above); above = dirname(above)) {
    if (['.git', '.claude-plugin/plugin.json'].some((mark) => existsSync(join(above, mark)))) return above
  }
  return basename(dirname(folder)) === 'skills' ? dirname(folder) : folder
}

function findOnDisk(top: string, path: string): SourceFile[] {
  const location = join(top, path)
  if (!existsSync(location)) return []
  try {
    const target = realpathSync.native(location)
    if (!isInside(top, target) || localPartOf(relative(top, target).replaceAll(sep, '/'))) return [localFile(path)]
    if (!statSync(target).isDirectory()) return [describeFile(target, path)]
    const files: SourceFile[] = []
    // Listing a project's `src/` to its end could take long, and so many files would not be taken anyway.
    for (const file of filesInFolder(target)) if (files.push(movedInto(path, file)) > 2 * MAX_SHARED_FILES) break
    return files
  } catch (error) {
    return [faultyFile(path, messageOf(error))]
  }
}
