import { isRecord } from '../../core/base/is-record.ts'
import { withoutOwnPaths } from '../../core/features/learning/index.ts'
import { taskLine } from '../../core/library/activity/log-activity.ts'
import type { Options } from '../../core/library/options/options.ts'
import { learnRequest } from '../../core/library/search/learned-requests.ts'
import { isSkillLoad, nameLoadedBy } from '../../core/library/sessions/tool-calls.ts'
import type { Turn } from '../../core/library/sessions/turn.ts'
import { readRecord } from '../../core/library/skills/records.ts'
import { fingerprintOf } from '../../core/text/ranking/repeats.ts'
import { isFollowUp, isSmallTalk } from '../../core/text/ranking/small-talk.ts'
import type { Context, Session } from '../dsh-versions/dsh-types.ts'
import { mayStore } from '../recipes/privacy.ts'
import { mask } from '../runtime/masking.ts'
import type { Runtime, SkillLoad } from '../runtime/runtime.ts'
import { isSubagent } from '../runtime/subagents.ts'

/** A model that loads more skills in one turn is looking around, and most of them did not fit. */
const MAX_LOADS = 3

/** The query of the last search that showed the skill before it was loaded. */
function searchBefore({ steps }: Turn, name: string, options: Options): string | undefined {
  const load = steps.findIndex((step) => isSkillLoad(step, options) && nameLoadedBy(step) === name)
  const input = steps
    .slice(0, Math.max(0, load))
    .findLast(({ tool, result }) => tool === options.searchToolName && result.includes(name))?.arguments
  return isRecord(input) && typeof input.query === 'string' ? input.query : undefined
}

async function learnFrom(ctx: Context, runtime: Runtime, turn: Turn, loads: SkillLoad[]): Promise<void> {
  const { agent } = loads[0]!
  const request = loads.reduce((text, { name }) => text.replace(new RegExp(`(?<!\\S)/${name}(?!\\S)`, 'g'), ''), turn.request)
  if (turn.ending !== 'completed' || turn.origin === 'report' || loads.length > MAX_LOADS) return
  // "Yes, run it" means something else in each conversation.
  if (isSmallTalk(request) || (turn.number > 1 && isFollowUp(request))) return
  if (!(await mayStore(ctx, runtime, agent))) return
  const secrets = await runtime.secretsOf(agent.session)
  const masked = async (text: string): Promise<string> =>
    taskLine(withoutOwnPaths(await mask('maskSecrets', text, secrets), turn.cwd))
  const task = await masked(request)
  const fingerprint = task.endsWith('…') ? fingerprintOf(await mask('maskSecrets', request, secrets)) : undefined
  for (const { name, path } of loads) {
    const query = searchBefore(turn, name, runtime.options)
    const skillId = path === undefined ? undefined : readRecord(runtime.desk, path).id
    learnRequest(runtime.desk, {
      skillId,
      sessionId: agent.id,
      turn: turn.number,
      name,
      task,
      fingerprint,
      search: query && (await masked(query)),
    })
  }
}

/** Remembers each request for which the model or the person loaded a skill, so that the same request finds it at once next time. */
export function learnFromLoads(ctx: Context, runtime: Runtime): void {
  const loadsInTurn = new WeakMap<Session, Map<string, SkillLoad>>()
  runtime.onSkillLoad(ctx, (load) => {
    const { session } = load.agent
    // The picker chooses among what search has found already. A subagent's task may hold secrets that only its parent knows of.
    if (load.how === 'picked' || isSubagent(session.header)) return
    loadsInTurn.set(session, (loadsInTurn.get(session) ?? new Map<string, SkillLoad>()).set(load.name, load))
  })
  runtime.onTurnEnd(ctx, (session, turn) => {
    const loads = loadsInTurn.get(session)
    loadsInTurn.delete(session)
    return loads && learnFrom(ctx, runtime, turn, [...loads.values()])
  })
}
