import { claimRequest, listRequests, removeRequest } from '../../core/activity/requests.ts'
import { requireSkill } from '../../core/library/skill.ts'
import { isRunningAnywhere } from '../../core/tool-skills/tool-state.ts'
import type { Context } from '../runtime/dsh-types.ts'
import { isHeadless } from '../dsh-versions/index.ts'
import type { Runtime } from '../runtime/runtime.ts'
import type { ToolHost } from './tool-host.ts'

/** Serves Start and Stop from the editor and the CLI. One DSH takes a start; a stop is for all that run the code. */
export async function serveRequests(ctx: Context, runtime: Runtime, host: ToolHost): Promise<void> {
  const { desk } = runtime
  for (const { id, ask } of listRequests(desk)) {
    if (ask.type === 'stop-tool') {
      await host.stop(ask.path)
      if (!isRunningAnywhere(desk, ask.path)) removeRequest(desk, id)
    } else if (ask.type === 'start-tool' && !isHeadless(ctx) && claimRequest(desk, id)) {
      await runtime.guardAsync('starting a tool', () => host.start(requireSkill(desk, ask.path).name, ask.path))
      removeRequest(desk, id)
    }
  }
}
