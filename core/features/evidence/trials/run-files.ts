// Writes the skills and the case's files into a run's folder.
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join, posix } from 'node:path'
import { hashOf } from '../../../base/hash.ts'
import { t } from '../../../base/messages.ts'
import { Refusal } from '../../../base/refusal.ts'
import { holdsCases } from '../../../library/skills/cases.ts'
import { contentOf, isExecutable, type VersionFile, type VersionFiles } from '../../../library/skills/file-lists.ts'
import { skillFileIn } from '../../../library/skills/locate.ts'
import { isAmongCases } from '../../../library/skills/version-key.ts'
import type { Desk } from '../../../store/desk.ts'
import { isPresent, writeAtomically } from '../../../store/files.ts'
import { CASES_FOLDER, type TaskCase } from '../../../text/cases.ts'
import type { WholeSkill } from '../subject/subject.ts'

/** Writes what the agent gets of a skill into a run's folder: all but its cases, and links to its installed packages. */
export function writeSkillCopy(desk: Desk, run: string, { name, text, files, packages = [] }: WholeSkill): void {
  const copy = join(run, 'skills', name)
  writeAtomically(skillFileIn(copy), text, { durable: false })
  for (const [path, file] of files) if (!isAmongCases(path)) writeFileCopy(desk, file, join(copy, path))
  for (const { path, location } of packages) linkFolder(location, join(copy, path))
  // A skill may name its files by the place where it is installed.
  for (const [, home, place] of text.matchAll(
    new RegExp(String.raw`(~/|HOME\}?/)?(\.(?:dsh|agents|claude)/skills/${name})(?![\w-])`, 'g'),
  ))
    linkFolder(copy, join(run, home ? 'home' : 'work', place!))
}

function linkFolder(target: string, path: string): void {
  mkdirSync(dirname(path), { recursive: true })
  if (!isPresent(path)) symlinkSync(target, path, 'junction')
}

/** A case's files, by their paths in the run's folder, and the first of its paths that the skill does not have. */
export function filesOfCase(task: TaskCase, files: VersionFiles): { found: VersionFiles; missing: string | undefined } {
  const placed = task.files.map((written) => placeFiles(written, task, files))
  return { found: new Map(placed.flat()), missing: task.files.find((_, index) => placed[index]!.length === 0) }
}

function placeFiles(written: string, { prompt, verify = '' }: TaskCase, files: VersionFiles): [string, VersionFile][] {
  const wanted = posix.normalize(written.replaceAll('\\', '/')).replace(/\/$/, '')
  const below = (base: string): [string, VersionFile][] =>
    [...files].flatMap(([path, file]) =>
      `${path}/`.startsWith(`${base}${wanted}/`) && !holdsCases(path) ? [[path.slice(base.length), file]] : [],
    )
  // Some authors give the path from the cases' own folder.
  const found = [below(''), below(`${CASES_FOLDER}/`)].find(({ length }) => length > 0) ?? []
  const folder = /^(?:evals\/)?(?:files\/)?/.exec(wanted)![0]
  const text = `${prompt}\n${verify}`
  // The files go where the prompt or `verify` looks for them.
  const top = wanted.slice(folder.length).split('/')[0]!
  const named = ['evals/files/', 'files/'].find((each) => top !== '' && text.includes(each + top))
  const place = named ?? (text.includes(folder) ? folder : '')
  return found.map(([path, file]) => [place + path.slice(folder.length), file])
}

/** Refuses a file that has changed since the person agreed to the trial. */
export function writeFileCopy(desk: Desk, file: VersionFile, path: string): void {
  mkdirSync(dirname(path), { recursive: true })
  if ('link' in file.state) return symlinkSync(file.state.link, path)
  const content = contentOf(desk, file)
  if (hashOf(content) !== file.state.hash)
    throw new Refusal('changed', t('{0} changed during the trial. Start it again.', file.location ?? path))
  writeFileSync(path, content, { mode: isExecutable(file) ? 0o755 : 0o644, flag: 'wx' })
}
