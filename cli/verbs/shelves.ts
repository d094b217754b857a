// The verbs that do to a skill what its row in the editor's tree can do.
import { dirname, resolve } from 'node:path'
import { existsSync } from 'node:fs'
import { Refusal } from '../../core/base/refusal.ts'
import { findSessionId } from '../../core/features/learning/index.ts'
import {
  type ChangeResult,
  deleteSkill,
  disabledRoots,
  disableSkill,
  enableSkill,
  moveSkill,
  renameSkill,
  renameSkillFile,
} from '../../core/features/shelves/index.ts'
import { markSkill } from '../../core/library/skills/records.ts'
import { sessionRoots } from '../../core/library/skills/roots.ts'
import { findSkill, scanLibrarySync } from '../../core/library/skills/scan.ts'
import { requireSkill } from '../../core/library/skills/skill.ts'
import { destinationFrom, skillPathsFrom } from './arguments.ts'
import { type Invocation, type Output, SECRETS_ADVICE, UsageError, withAdvice } from './command.ts'
import { leftBehindLine } from './lines.ts'

const UNDO_ADVICE = '"skill-desk undo" reverses this.'

export async function move(invocation: Invocation): Promise<Output> {
  const { desk, switches, values } = invocation
  const path = existingPathFrom(invocation)
  const session = values.session === undefined ? undefined : findSessionId(desk, values.session)
  const destination = destinationFrom(invocation, session)
  if (!destination) throw new UsageError('Give one of --user, --project, --session and --dest.')
  const allowSecrets = switches.has('allow-secrets')
  return changed(
    'Moved',
    await moveSkill(desk, path, destination, { allowSecrets }).catch(withAdvice({ 'holds-secret': SECRETS_ADVICE })),
  )
}

export async function rename(invocation: Invocation): Promise<Output> {
  const { desk, cwd, args } = invocation
  const path = existingPathFrom(invocation)
  if (args.length === 2) return changed('Renamed', await renameSkill(desk, path, args[1]!, { cwds: [cwd] }))
  const move = { from: resolve(dirname(path), args[1]!), to: resolve(dirname(path), args[2]!) }
  return changed('Renamed a file of', await renameSkillFile(desk, path, move, { cwds: [cwd] }))
}

export async function disable(invocation: Invocation): Promise<Output> {
  return changed('Disabled', await disableSkill(invocation.desk, existingPathFrom(invocation)))
}

export async function enable(invocation: Invocation): Promise<Output> {
  const { desk, args } = invocation
  const disabled = scanLibrarySync(disabledRoots(desk)).skills.filter(({ name }) => name === args[0])
  if (disabled.length > 1)
    throw new Refusal(
      'invalid',
      `Several disabled skills are named ${args[0]}. Give the path:\n${disabled.map(({ path }) => path).join('\n')}`,
    )
  return changed('Enabled', await enableSkill(desk, disabled[0]?.path ?? existingPathFrom(invocation)))
}

export async function remove(invocation: Invocation): Promise<Output> {
  return changed('Deleted', { ...(await deleteSkill(invocation.desk, existingPathFrom(invocation))), leftBehind: [] })
}

export function pin(invocation: Invocation): Promise<Output> {
  return setPinned(invocation, true)
}

export function unpin(invocation: Invocation): Promise<Output> {
  return setPinned(invocation, false)
}

async function setPinned(invocation: Invocation, pinned: boolean): Promise<Output> {
  const { name, path } = requireSkill(invocation.desk, existingPathFrom(invocation))
  await markSkill(invocation.desk, path, { pinned: pinned || undefined })
  return { text: pinned ? `Pinned ${name}. No candidate can change it.` : `Unpinned ${name}.`, data: { name, path, pinned } }
}

/** The skill that DSH loads under the name, or else one on a session's shelf, or else a disabled one. */
function existingPathFrom(invocation: Invocation): string {
  const { desk, args } = invocation
  for (const path of skillPathsFrom(invocation)) if (existsSync(path)) return path
  const kept = findSkill(scanLibrarySync(sessionRoots(desk)), args[0]!)
  if (!kept) throw new Refusal('not-found', `There is no skill "${args[0]}".`)
  return kept.path
}

function changed(verb: string, { id, subject, skills: [skill, ...others], leftBehind }: ChangeResult): Output {
  const mentionedIn = others.map(({ path }) => path)
  const lines = [
    `${verb} ${subject}: ${skill!.path}`,
    ...mentionedIn.map((path) => `Updated its mentions in ${dirname(path)}`),
    ...leftBehind.map(leftBehindLine),
    UNDO_ADVICE,
  ]
  return { text: lines.join('\n'), data: { change: id, name: subject, path: skill!.path, mentionedIn, leftOut: leftBehind } }
}
