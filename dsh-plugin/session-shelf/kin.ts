import type { Agent, Context } from '../runtime/dsh-types.ts'
import { isSubagent } from '../runtime/lineage.ts'

/** The agent, then the live agents that it works for, nearest first. A fork works for nobody. */
export function chainOf(ctx: Context, agent: Agent): Agent[] {
  const parent = employerOf(agent)
  const next = parent && ctx.get('agents')?.get(parent)
  return next ? [agent, ...chainOf(ctx, next)] : [agent]
}

/** The sessions whose shelves an agent has, nearest first: its own, then those that it works for. */
export function shelfIdsOf(ctx: Context, agent: Agent): string[] {
  return [agent.id, ...chainOf(ctx, agent).flatMap((each) => employerOf(each) ?? [])]
}

/** The subagents that are at work for the agent now, at any depth. */
export function busyHelpersOf(ctx: Context, agent: Agent): Agent[] {
  const isBusy = ({ status, inbox }: Agent): boolean => status === 'running' || inbox.hasPending
  return (ctx.get('agents')?.list() ?? []).filter((each) => each !== agent && isBusy(each) && chainOf(ctx, each).includes(agent))
}

function employerOf({ session: { header } }: Agent): Agent['id'] | undefined {
  return isSubagent(header) ? header.parentSession : undefined
}
