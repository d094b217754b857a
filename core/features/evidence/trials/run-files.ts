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
import { writeAtomically } from '../../../store/files.ts'
import { CASES_FOLDER, type TaskCase } from '../../../text/cases.ts'
import type { WholeSkill } from '../subject/subject.ts'

/** Writes what the agent gets of a skill: all but its cases. */
export function writeSkillCopy(desk: Desk, root: string, { name, text, files }: WholeSkill): void {
  writeAtomically(skillFileIn(join(root, name)), text, { durable: false })
  for (const [path, file] of files) if (!isAmongCases(path)) writeFileCopy(desk, file, join(root, name, path))
}

/** A case's files, by their paths in the run's folder. Refuses a path that the skill does not have. */
export function filesOfCase({ id, files: listed, prompt, verify = '' }: TaskCase, files: VersionFiles): VersionFiles {
  return new Map(
    listed.flatMap((written) => {
      const wanted = posix.normalize(written.replaceAll('\\', '/')).replace(/\/$/, '')
      const isAt =
        (folder: string) =>
        ([path]: [string, VersionFile]) =>
          `${path}/`.startsWith(`${folder}/`) && !holdsCases(path)
      // Some authors give the path from the cases' own folder.
      const [inSkill, inCases] = [[...files].filter(isAt(wanted)), [...files].filter(isAt(posix.join(CASES_FOLDER, wanted)))]
      if (inSkill.length + inCases.length === 0)
        throw new Refusal('not-found', t('Case {0} needs the file {1}, which is not among the skill’s files.', id, written))
      const placed =
        inSkill.length > 0 ? inSkill : inCases.map(([path, file]) => [posix.relative(CASES_FOLDER, path), file] as const)
      const folder = /^(?:evals\/)?(?:files\/)?/.exec(wanted)![0]
      const keepsFolder = folder === '' || `${prompt}\n${verify}`.includes(folder)
      return placed.map(([path, file]) => [keepsFolder ? path : path.slice(folder.length), file] as const)
    }),
  )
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
