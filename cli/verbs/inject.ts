import { Refusal } from '../../core/base/refusal.ts'
import { describeState, reportInjection } from '../../core/features/offering/index.ts'
import { isConnected } from '../../core/features/setup/index.ts'
import { changeSelection, type SelectionChange } from '../../core/library/selection/change-selection.ts'
import { INJECTION_MODES } from '../../core/library/selection/selection.ts'
import { listRoots, sessionRoots } from '../../core/library/skills/roots.ts'
import { findSkill, scanLibrarySync } from '../../core/library/skills/scan.ts'
import { columns } from '../../core/text/columns.ts'
import { type Invocation, type Output, UsageError } from './command.ts'

export async function inject(invocation: Invocation): Promise<Output> {
  const change = changeFrom(invocation)
  if (change) await changeSelection(invocation.desk, { ...change, cwds: [invocation.cwd] })
  const { mode, skills, tokens } = await reportInjection(invocation.desk, [invocation.cwd])
  const rows = columns(skills.map((skill) => [skill.name, describeState(skill), skill.reason || (skill.path ?? '')]))
  const states = skills.map(({ name, path, state, reason, tokens }) => ({ name, path, state, reason, tokens }))
  const connected = isConnected(invocation.desk)
  const warning = connected || skills.length === 0 ? '' : '\nNot connected, so DSH gets none of these. Run "skill-desk connect".'
  return {
    text: `Mode: ${mode}\n${rows || 'No skill is injected.'}${warning}`,
    data: { mode, selected: skills.map(({ name }) => name), skills: states, tokens, connected },
  }
}

function changeFrom(invocation: Invocation): SelectionChange | undefined {
  const [action, ...names] = invocation.args
  if (action === 'list' && names.length === 0) return undefined
  if (action === 'add' && names.length > 0) return { add: choose(invocation, names) }
  if (action === 'remove' && names.length > 0) return { remove: names }
  if (action !== 'mode') throw new UsageError('Expected add or remove with skill names, mode, or list.')
  const mode = INJECTION_MODES.find((known) => known === names.join(' '))
  if (!mode) throw new UsageError(`The mode is ${INJECTION_MODES.join(' or ')}.`)
  return { mode }
}

function choose({ desk, cwd, switches }: Invocation, names: string[]): SelectionChange['add'] {
  const library = scanLibrarySync(listRoots(desk, { cwds: [cwd] }))
  return names.map((name) => {
    const skill = findSkill(library, name)
    if (skill) return { path: skill.path }
    if (switches.has('unlisted')) return { name }
    // A session skill is passed on so that `changeSelection` refuses it with the proper reason.
    const sessionSkill = findSkill(scanLibrarySync(sessionRoots(desk)), name)
    if (sessionSkill) return { path: sessionSkill.path }
    throw new Refusal('not-found', `There is no skill "${name}" in any root. If another DSH plugin provides it, add --unlisted.`)
  })
}
