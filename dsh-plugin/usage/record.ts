import { setImmediate as nextTick } from 'node:timers/promises'
import { recordUse, type Use } from '../../core/library/activity/uses.ts'
import { rootContaining } from '../../core/library/skills/locate.ts'
import { noteProjects } from '../../core/library/skills/projects.ts'
import { readRecord } from '../../core/library/skills/records.ts'
import type { Agent } from '../dsh-versions/dsh-types.ts'
import { type CurrentTurn, currentTurn } from '../runtime/current-turn.ts'
import type { Runtime, SkillLoad } from '../runtime/runtime.ts'
import { isSubagent } from '../runtime/subagents.ts'
import { beginUse } from './outcomes.ts'

interface UsedSkill {
  name: string
  path?: string | undefined
}

const recorded = new WeakMap<Pick<CurrentTurn, 'number'>, Set<string>>()

/** Subagents are skipped, because their parent's turn already counted the same skills. */
export function noteInjected(runtime: Runtime, agent: Agent, skills: UsedSkill[]): void {
  if (!isSubagent(agent.session.header)) note(runtime, agent, 'injected', skills)
}

export function noteLoad(runtime: Runtime, { agent, name, path, how, reason }: SkillLoad): void {
  note(runtime, agent, how, [{ name, path }], reason)
}

/**
 * Records each skill once per turn and way of loading, without delaying the request. The prompt is not logged here: drafting logs
 * it at the turn's end, when it is known that no recipe ran.
 */
function note(runtime: Runtime, agent: Agent, how: Use['how'], skills: UsedSkill[], reason?: SkillLoad['reason']): void {
  const turn = currentTurn(agent) ?? { number: 0 }
  const seen = recorded.get(turn) ?? new Set()
  recorded.set(turn, seen)
  const fresh = skills.filter(({ name }) => !seen.has(`${how} ${name}`))
  if (fresh.length === 0) return
  for (const { name, path } of fresh) {
    seen.add(`${how} ${name}`)
    if (path !== undefined) beginUse(runtime, agent.session, path, how === 'injected')
  }

  void runtime.guardAsync('recording a use', async () => {
    await nextTick()
    await noteProjects(
      runtime.desk,
      fresh.flatMap(({ path }) => (path && rootContaining(runtime.desk, path)?.project) ?? []),
    )
    const where = { sessionId: agent.id, turn: turn.number }
    for (const { path } of fresh)
      if (path !== undefined) recordUse(runtime.desk, { skillId: readRecord(runtime.desk, path).id, how, ...where })
    runtime.log({ outcome: how, ...where, detail: reason && (await reason), skills: fresh.map(({ name }) => name) })
  })
}
