import { exportTo } from '../../core/features/transfer/index.ts'
import { listRoots } from '../../core/library/skills/roots.ts'
import { scanLibrarySync } from '../../core/library/skills/scan.ts'
import { requireSkill } from '../../core/library/skills/skill.ts'
import { folderFrom, skillPathFrom } from './arguments.ts'
import { type Invocation, type Output, SECRETS_ADVICE, UsageError, withAdvice } from './command.ts'

export async function exportSkills(invocation: Invocation): Promise<Output> {
  const { desk, cwd, args, values, switches } = invocation
  // A skill name cannot end in .zip, so such an argument must be the archive.
  const archives = [...args.filter((word) => /\.zip$/i.test(word)), ...(values.out === undefined ? [] : [values.out])]
  if (archives.length > 1 || archives[0] === '') throw new UsageError('Give one archive to write.')
  const names = args.filter((word) => !archives.includes(word))
  const skills =
    names.length > 0
      ? [...new Set(names.map((name) => skillPathFrom({ ...invocation, args: [name] })))].map((path) => requireSkill(desk, path))
      : scanLibrarySync(listRoots(desk, { cwds: [cwd] }).filter(({ source }) => source !== 'bundled')).skills
  const path = folderFrom(cwd, archives[0] ?? 'skills.zip')
  const options = { overwrite: switches.has('force'), allowSecrets: switches.has('allow-secrets') }
  const exported = await exportTo(path, skills, options).catch(
    withAdvice({ 'name-taken': '--force replaces it.', 'holds-secret': SECRETS_ADVICE }),
  )
  const lines = [
    `Exported ${exported.skills.length === 1 ? '1 skill' : `${exported.skills.length} skills`} to ${path}`,
    ...exported.leftOut.map((file) => `Left out ${file.path}: ${file.message}`),
    ...exported.withSecrets.map((file) => `Warning: ${file} seems to hold a secret. Look before you share the archive.`),
  ]
  return { text: lines.join('\n'), data: { path, ...exported } }
}
