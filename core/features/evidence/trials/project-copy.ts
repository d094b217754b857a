// The throwaway copy of a project that a case without files runs in.
import { dirname, join, posix, relative, resolve } from 'node:path'
import { execFile } from 'node:child_process'
import { constants, copyFileSync, existsSync, lstatSync, mkdirSync, readlinkSync, symlinkSync } from 'node:fs'
import { cp } from 'node:fs/promises'
import { devNull, homedir } from 'node:os'
import { promisify } from 'node:util'
import { t } from '../../../base/messages.ts'
import { errnoOf, Refusal } from '../../../base/refusal.ts'
import { flatMapInSlices } from '../../../base/slices.ts'
import { readSmallText } from '../../../library/references/disk.ts'
import { SKILL_FILE } from '../../../library/skills/locate.ts'
import { isLink, unlessMissing } from '../../../store/files.ts'
import { isInside } from '../../../store/paths.ts'
import { CASES_FOLDER } from '../../../text/cases.ts'
import { nameIn, parseSkill } from '../../../text/front-matter/skill-file.ts'
import { localPartOf } from '../../../text/local-files.ts'

const MAX_FILES = 20_000
const MAX_BYTES = 200 * 1024 * 1024
/** A project's own skills are left out, and so are the cases of a skill that is kept anywhere else in it. */
const PROJECT_SKILLS = /(?:^|\/)\.(?:dsh|agents|claude)\/skills(?:\/|$)/

/** Whether `folder` is a project. Any other folder, such as a home folder, may hold anything, so it is never copied. */
export function isProject(folder: string | undefined): folder is string {
  return folder !== undefined && existsSync(join(folder, '.git')) && folder !== homedir()
}

export interface ProjectCopy {
  folder: string
  paths: string[]
}

/**
 * Copies the files that git does not ignore, and commits them to a new repository. The history is left behind: it holds the
 * remotes, and perhaps the skill and its answers. `skillNames` are the skills under test.
 */
export async function copyProject(
  project: string,
  copy: string,
  skillNames: string[],
  signal: AbortSignal,
): Promise<ProjectCopy> {
  mkdirSync(copy, { recursive: true })
  await git(copy, ['init', '--quiet', '--template=', '--initial-branch=main'], signal)
  const listed = await listFiles(project, join(copy, '.git'), signal)
  const skillFolders = listed.filter((path) => posix.basename(path) === SKILL_FILE).map((path) => posix.dirname(path))
  const isTested = (folder: string): boolean =>
    skillNames.includes(nameIn(parseSkill(readSmallText(join(project, folder, SKILL_FILE)) ?? '')) ?? '')
  const hidden = skillFolders.flatMap((folder) =>
    isTested(folder) && folder !== '.'
      ? [folder]
      : isTested(folder)
        ? [SKILL_FILE, CASES_FOLDER]
        : [posix.join(folder, CASES_FOLDER)],
  )
  const paths = listed.filter(
    (path) => !PROJECT_SKILLS.test(path) && !localPartOf(path) && !hidden.some((each) => `${path}/`.startsWith(`${each}/`)),
  )
  if (paths.length > MAX_FILES || paths.reduce((sum, path) => sum + lstatSync(join(project, path)).size, 0) > MAX_BYTES)
    throw new Refusal(
      'limit',
      t('{0} is too large to copy for each run: the limit is 20,000 files and 200 MB. Give each case its own “files”.', project),
    )
  await flatMapInSlices(paths, (path) => [copyEntry(project, copy, path)])
  for (const [key, value] of Object.entries({ 'user.name': 'Trial', 'user.email': 'trial@example.invalid' }))
    await git(copy, ['config', key, value], signal)
  // Git writes files above this size into one pack, which halves the number of files to copy for each run.
  await git(copy, ['-c', 'core.bigFileThreshold=1', 'add', '--all', '--force'], signal, OWN_SETTINGS_ONLY)
  await git(copy, ['commit', '--quiet', '--allow-empty', '--message=Start'], signal, OWN_SETTINGS_ONLY)
  // A link that leaves the project was not copied.
  return { folder: copy, paths: paths.filter((path) => lstatSync(join(copy, path), { throwIfNoEntry: false })) }
}

export async function copyForRun({ folder, paths }: ProjectCopy, workspace: string): Promise<void> {
  await cp(join(folder, '.git'), join(workspace, '.git'), { recursive: true, mode: constants.COPYFILE_FICLONE })
  await flatMapInSlices(paths, (path) => [copyEntry(folder, workspace, path)])
}

/** Without the person's hooks, filters and signing. */
const OWN_SETTINGS_ONLY = { GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' }

/** Lists through an empty repository, because the project's own git settings can name commands and the agent can write them. */
async function listFiles(folder: string, emptyRepository: string, signal: AbortSignal): Promise<string[]> {
  const ownFile = async (name: string): Promise<string | undefined> => {
    const path = (await git(folder, ['rev-parse', '--git-path', name], signal).catch(() => '')).trim()
    return path && existsSync(join(folder, '.git')) && existsSync(resolve(folder, path)) ? resolve(folder, path) : undefined
  }
  const [excludes, index] = await Promise.all([ownFile('info/exclude'), ownFile('index')])
  const args = [`--git-dir=${emptyRepository}`, '--work-tree=.', 'ls-files', '-z', '--cached', '--others', '--exclude-standard']
  const listed = await git(
    folder,
    excludes ? [...args, `--exclude-from=${excludes}`] : args,
    signal,
    index ? { GIT_INDEX_FILE: index } : {},
  )
  const paths: string[][] = []
  for (const path of new Set(listed.split('\0').filter(Boolean))) {
    // A deleted file is still listed, and a submodule is listed as a folder.
    const stats = unlessMissing(() => lstatSync(join(folder, path)))
    if (stats?.isDirectory())
      paths.push((await listFiles(join(folder, path), emptyRepository, signal)).map((each) => posix.join(path, each)))
    else if (stats) paths.push([path])
  }
  return paths.flat()
}

/** A link is kept only if it stays inside the project. */
function copyEntry(project: string, copy: string, path: string): void {
  const [from, to] = [join(project, path), join(copy, path)]
  mkdirSync(dirname(to), { recursive: true })
  if (!isLink(from)) return copyFileSync(from, to, constants.COPYFILE_FICLONE)
  const target = resolve(dirname(from), readlinkSync(from))
  if (isInside(project, target)) symlinkSync(relative(dirname(from), target) || '.', to)
}

async function git(cwd: string, args: string[], signal: AbortSignal, settings: NodeJS.ProcessEnv = {}): Promise<string> {
  // Inside a git hook, variables such as GIT_DIR would point these commands at the person's repository.
  const env = { ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_'))), ...settings }
  try {
    return (await promisify(execFile)('git', args, { cwd, env, signal, maxBuffer: 64 * 1024 * 1024, windowsHide: true })).stdout
  } catch (error) {
    if (errnoOf(error) !== 'ENOENT') throw error
    throw new Refusal(
      'not-found',
      t('Copying the project needs git, which is not on PATH. Install it, or give each case its own “files”.'),
    )
  }
}
