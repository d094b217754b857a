import { isRecord } from '../../core/base/is-record.ts'
import type { Turn } from '../../core/library/sessions/turn.ts'
import type { Origin } from '../dsh-versions/index.ts'

/** One piece of work: a task with its subagents' reports, or a goal with all its rounds. It is drafted from as a whole. */
export interface Work {
  /** What started the first turn. */
  origin: Origin
  goalId: string | undefined
  /** The turns that have not been drafted from yet. */
  turns: Turn[]
  /** The ids of the subagents that belong to this work. */
  children: Set<string>
  /** The original request, kept after drafting because a background job may report much later. */
  request?: string
  /** Work that ran a recipe is never drafted from. Neither are its subagents' reports. */
  ranRecipe?: boolean
  /** A step of a skill in use failed for the first time. A pipe may have hidden that from the exit code. */
  hasNewFailure?: boolean
}

/** Sorts the turns of one session into pieces of work. */
export class Works {
  private readonly byChild = new Map<string, Work>()
  private readonly byGoal = new Map<string | undefined, Work>()
  private latest: Work | undefined

  /** Returns the work that the turn belongs to. */
  add(turn: Turn): Work {
    const reportedTo = turn.origin === 'report' ? (this.byChild.get(turn.reporter ?? '') ?? this.latest) : undefined
    const work = this.byGoal.get(turn.goalId) ?? reportedTo ?? newWork(turn)
    work.turns.push(turn)
    work.goalId = turn.goalId ?? work.goalId
    if (work.goalId !== undefined) this.byGoal.set(work.goalId, work)
    for (const child of [...turn.children, ...this.childrenAddressedIn(turn)]) {
      work.children.add(child)
      this.byChild.set(child, work)
    }
    return (this.latest = work)
  }

  /** The known subagents whose ids appear in the turn's tool calls. A follow-up moves such a subagent to the current work. */
  private childrenAddressedIn({ steps }: Turn): string[] {
    const values = steps.flatMap((step) => (isRecord(step.arguments) ? Object.values(step.arguments) : []))
    return values.filter((value): value is string => typeof value === 'string' && this.byChild.has(value))
  }
}

function newWork({ origin }: Turn): Work {
  return { origin, goalId: undefined, turns: [], children: new Set() }
}

/** Joins the turns of a piece of work. Reports are already steps, so a report is the request only if there is no other. */
export function asOneTurn(turns: Turn[]): Turn {
  const asking = turns.filter(({ origin }) => origin !== 'report')
  const all = <Key extends 'steps' | 'invoked' | 'picked'>(key: Key): Turn[Key] =>
    turns.flatMap<unknown>((turn) => turn[key]) as Turn[Key]
  const last = turns.at(-1)!
  return {
    ...last,
    number: turns[0]!.number,
    request: [...new Set((asking.length > 0 ? asking : turns).map(({ request }) => request))].join('\n\n'),
    context: [],
    steps: all('steps'),
    invoked: all('invoked'),
    picked: all('picked'),
    cwd: busiestFolder(all('steps')) ?? last.cwd,
  }
}

/** The folder with the most steps. The last folder can mislead: the agent may work in another project and then return. */
function busiestFolder(steps: Turn['steps']): string | undefined {
  const counts = new Map<string | undefined, number>()
  for (const { cwd } of steps) counts.set(cwd, (counts.get(cwd) ?? 0) + 1)
  return [...counts].sort(([, a], [, b]) => a - b).at(-1)?.[0]
}

/** Whether the user may have been absent: a goal's rounds ran, or something other than a person started the work. */
export function isUnattended(turns: Turn[]): boolean {
  return turns[0]?.origin !== 'person' || turns.some(({ origin }) => origin === 'goal')
}
