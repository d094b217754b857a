// The plugin that a trial mounts in the DSH of one run. It limits the run, and judges it before DSH exits.
import { join } from 'node:path'
import { text as readText } from 'node:stream/consumers'
import type { UserMessage } from '@deepseek-ai/dsh-llm'
import type {} from '@deepseek-ai/dsh-subagent'
import { messageOf } from '../../core/base/refusal.ts'
import { hideFromTools, RunJob } from '../../core/features/evidence/index.ts'
import { skillContent } from '../../core/features/offering/index.ts'
import { readEvent } from '../../core/library/sessions/events.ts'
import type { Agent, Context } from '../dsh-versions/dsh-types.ts'
import { sessionMessage } from '../dsh-versions/messages.ts'
import { isSandboxed } from '../dsh-versions/services.ts'
import { isSubagent } from '../runtime/subagents.ts'
import { type RunSoFar, writeReport } from './report.ts'

/** DSH's own tools. A tool of another plugin may reach the person's accounts, and no sandbox limits it. */
const OWN_TOOLS = new Set(
  `bash pwsh read read_image write edit str_replace_editor glob grep skill todo_write web_fetch web_search job_kill job_list job_output
  subagent subagent_fork send_message list_agents interrupt_agent working_directory`.split(/\s+/),
)

export const name = 'skill-desk-trial'
export const inject = ['tools', 'agents']

export async function apply(ctx: Context): Promise<void> {
  const job = RunJob.parse(JSON.parse(await readText(process.stdin)))
  const run: RunSoFar = { job, requests: 0, tokens: 0, startedAt: undefined, unfinished: undefined }
  const mostRequests = job.type === 'task' ? job.steps + 1 : job.type === 'trigger' ? 1 : 0
  const children = new Set<string>()

  const begin = (agent: Agent): void => {
    run.startedAt = Date.now()
    hideFromTools(process.env)
    if (job.type === 'task' && !isSandboxed(ctx))
      run.unfinished = 'DSH’s sandbox is off in your settings, and a trial does not run without it.'
    const timeOut = (): void => {
      run.unfinished = `It reached the limit of ${job.seconds} seconds.`
      void writeReport(ctx, agent, run).finally(() => process.kill(process.pid, 'SIGTERM'))
    }
    timer = job.type === 'ask' ? undefined : setTimeout(timeOut, 1000 * job.seconds).unref()
  }
  let timer: NodeJS.Timeout | undefined

  ctx.tools.guard(({ name: tool }) =>
    (job.type === 'task' ? OWN_TOOLS.has(tool) : tool === 'skill') ? undefined : 'This tool is not available here.',
  )
  ctx.on('agent/pre-step', async ({ agent }, next) => {
    const isFirst = run.startedAt === undefined
    if (isFirst) begin(agent)
    if (++run.requests > mostRequests && job.type === 'task') run.unfinished ??= `It reached the limit of ${job.steps} steps.`
    if (run.requests > mostRequests || run.unfinished !== undefined) return { kind: 'reject' }
    const decision = await next()
    return isFirst && decision.kind === 'enter'
      ? { ...decision, messages: [...injectionsOf(agent, job), ...decision.messages] }
      : decision
  })
  ctx.on('session/event', (_session, raw) => {
    const event = readEvent(raw)
    if (event?.type === 'answer') run.tokens += event.tokens
  })
  ctx.on('agent/error', ({ agent, error }) => void (isSubagent(agent.session.header) || (run.lastError = messageOf(error))))
  ctx.on('subagent/start', ({ id }) => void children.add(id))
  ctx.on('subagent/end', ({ id }) => void children.delete(id))
  ctx.on('agent/status', ({ agent, status }) => {
    if (status !== 'idle' || run.startedAt === undefined || isSubagent(agent.session.header) || children.size > 0) return
    clearTimeout(timer)
    // A headless DSH exits once its agent is idle, unless the agent is doing maintenance.
    void agent.runMaintenance(() => writeReport(ctx, agent, run))
  })
}

function injectionsOf({ session }: Agent, job: RunJob): UserMessage[] {
  return (job.type === 'task' ? job.injected : []).map(({ name, body }) => {
    const content = skillContent({ name, body, resourceBase: { kind: 'directory', path: join(job.folder, 'skills', name) } })
    return sessionMessage(session, 'injection', `Follow this skill where it applies.\n${content}`, { summary: name })
  })
}
