import { Refusal } from '../../core/base/refusal.ts'
import {
  approveCode,
  codeReport,
  fingerprintOf,
  inspectCode,
  rejectCode,
  requestStart,
  requestStop,
  requireToolSkill,
  toolStateReader,
} from '../../core/features/tool-skills/index.ts'
import { listRoots, sessionRoots } from '../../core/library/skills/roots.ts'
import { scanLibrarySync } from '../../core/library/skills/scan.ts'
import { columns } from '../../core/text/columns.ts'
import { skillPathFrom } from './arguments.ts'
import { type Invocation, type Output, UsageError } from './command.ts'

const SHORTEST_HASH = 12
const ARGUMENT_COUNTS: Record<string, number> = { list: 0, inspect: 1, approve: 2, reject: 1, start: 1, stop: 1 }

function list({ desk, cwd }: Invocation): Output {
  const stateOf = toolStateReader(desk)
  const rows = scanLibrarySync([...sessionRoots(desk), ...listRoots(desk, { cwds: [cwd] })]).skills.flatMap((skill) => {
    const state = stateOf(skill)
    return state ? { name: skill.name, path: skill.path, phase: state.phase, explanation: state.explanation } : []
  })
  return {
    text: columns(rows.map(({ name, phase, explanation }) => [name, phase, explanation])) || 'No skill has a plugin.js.',
    data: rows,
  }
}

export async function tool(invocation: Invocation): Promise<Output> {
  const { desk, args } = invocation
  const [action = '', ...words] = args
  if (!Object.hasOwn(ARGUMENT_COUNTS, action)) throw new UsageError(`Unknown action "${action}".`)
  if (words.length !== ARGUMENT_COUNTS[action]) throw new UsageError(`Wrong number of arguments for "${action}".`)
  if (action === 'list') return list(invocation)

  const { skill, code } = requireToolSkill(desk, skillPathFrom({ ...invocation, args: words }))
  const { name, path } = skill
  const hash = fingerprintOf(code.hashes)
  const done = (text: string): Output => ({ text, data: { name, path } })
  switch (action) {
    case 'inspect': {
      const host = code.host.toString()
      return { text: codeReport(code), data: { name, path, hash, ...inspectCode(host), host, client: code.client?.toString() } }
    }
    case 'approve': {
      const given = words[1]!.toLowerCase()
      if (given.length < SHORTEST_HASH)
        throw new UsageError(`Give at least ${SHORTEST_HASH} characters of the hash that "tool inspect" shows.`)
      if (!hash.startsWith(given))
        throw new Refusal('changed', `That is not the hash of the code that ${name} has now. Inspect it again.`)
      await approveCode(desk, path, code.hashes)
      return done(`Approved the code of ${name}. It runs with DSH's rights when a session loads the skill.`)
    }
    case 'reject':
      await rejectCode(desk, path)
      return done(`${name} has its approved code again. "skill-desk undo" brings the change back.`)
    case 'start':
      await requestStart(desk, path)
      return done(`Asked DSH Web to start the code of ${name}. "skill-desk tool list" shows its state.`)
    default:
      await requestStop(desk, path)
      return done(`Asked DSH to stop the code of ${name}, wherever it runs.`)
  }
}
