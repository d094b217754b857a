import { Refusal } from '../../core/base/refusal.ts'
import {
  describeTurnOfUse,
  readOutcomesOf,
  reportOnUses,
  statsByVersion,
  versionLabel,
  type VersionStats,
} from '../../core/features/evidence/index.ts'
import { describeSuspicion, groupBySkill, suspicionOf } from '../../core/library/activity/suspects.ts'
import { readOutcomes, type UseOutcome } from '../../core/library/activity/use-outcomes.ts'
import { readUsage, type Usage } from '../../core/library/activity/uses.ts'
import { readRecord, recordReader } from '../../core/library/skills/records.ts'
import { listRoots, sessionRoots } from '../../core/library/skills/roots.ts'
import { scanLibrary } from '../../core/library/skills/scan.ts'
import { requireSkill, type Skill } from '../../core/library/skills/skill.ts'
import type { Desk } from '../../core/store/desk.ts'
import { columns } from '../../core/text/columns.ts'
import { skillPathFrom } from './arguments.ts'
import type { Invocation, Output } from './command.ts'

export async function stats(invocation: Invocation): Promise<Output> {
  const { desk, args } = invocation
  if (args.length === 0) return ofLibrary(invocation)
  const skill = requireSkill(desk, skillPathFrom(invocation))
  const outcomes = await readOutcomesOf(desk, skill)
  if (args[1] !== undefined) {
    const use = outcomes[Number(args[1].replace('#', '')) - 1]
    if (!use) throw new Refusal('not-found', `${skill.name} has no use number ${args[1]}.`)
    const text = await describeTurnOfUse(desk, use)
    return { text, data: { ...use, text } }
  }
  const row = await rowOf(desk, skill, (await readUsage(desk)).get(readRecord(desk, skill.path).id), outcomes)
  return {
    text: reportOnUses(skill, outcomes, row.versions)
      .map(({ text }) => text)
      .join('\n'),
    data: [row],
  }
}

interface Row {
  name: string
  path: string
  uses: number
  suspect: boolean
  why: string | undefined
  failed: number
  corrected: number
  lastUsedAt: string | undefined
  versions: VersionStats[]
}

async function rowOf(desk: Desk, skill: Skill, usage: Usage | undefined, outcomes: UseOutcome[]): Promise<Row> {
  const suspicion = suspicionOf(skill, outcomes)
  return {
    name: skill.name,
    path: skill.path,
    uses: usage?.count ?? 0,
    suspect: suspicion !== undefined,
    why: suspicion && describeSuspicion(suspicion),
    failed: outcomes.filter(({ failed }) => failed !== undefined).length,
    corrected: outcomes.filter(({ corrected }) => corrected !== undefined).length,
    lastUsedAt: usage?.last.at,
    versions: await statsByVersion(desk, skill, outcomes),
  }
}

async function ofLibrary({ desk, cwd }: Invocation): Promise<Output> {
  const { skills } = await scanLibrary([...listRoots(desk, { cwds: [cwd] }), ...sessionRoots(desk)])
  const [usage, outcomes, recordOf] = [await readUsage(desk), groupBySkill(await readOutcomes(desk)), recordReader(desk)]
  const rows: Row[] = []
  for (const skill of skills) {
    const { id } = recordOf(skill.path)
    rows.push(await rowOf(desk, skill, usage.get(id), outcomes.get(id) ?? []))
  }
  rows.sort((a, b) => Number(b.suspect) - Number(a.suspect) || b.uses - a.uses)
  const used = rows.filter(({ uses }) => uses > 0)
  if (used.length === 0) return { text: 'No skill has been used yet.', data: rows }
  const cells = used.flatMap(({ name, uses, versions, suspect }) =>
    versions.length === 0
      ? [[name, '', String(uses)]]
      : versions.toReversed().map((version, index) => {
          const figures = [version.uses.length, version.failed, version.corrected, version.steps, version.tokens]
          return [
            index === 0 ? name : '',
            versionLabel(version),
            ...figures.map((figure) => figure.toLocaleString('en')),
            suspect && version.isCurrent ? 'suspect' : '',
          ]
        }),
  )
  const reasons = used.flatMap(({ name, why }) =>
    why ? `${name} is suspect. ${why} "skill-desk repair ${name}" asks for a repair.` : [],
  )
  const table = columns([['Skill', 'Version', 'Uses', 'Failed', 'Corrected', 'Steps', 'Tokens'], ...cells])
  return { text: [table, `Skills that were never used: ${rows.length - used.length}.`, ...reasons].join('\n'), data: rows }
}
