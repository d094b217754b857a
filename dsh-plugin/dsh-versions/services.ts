import type { IncomingHttpHeaders } from 'node:http'
import type { IncomingMessage } from 'node:http'
import { basename, join } from 'node:path'
import type { SkillDefinition, SkillViewOptions } from '@deepseek-ai/dsh-skill'
import * as z from 'zod/mini'
import { SKILL_FILE } from '../../core/library/skills/locate.ts'
import { isSameRealPath } from '../../core/store/paths.ts'
import type { Agent, Context } from './dsh-types.ts'
import { folderOf } from './sessions.ts'

/** The options for `ctx.skills.list`, `.snapshot` and `.get`. Without them, DSH Web returns an empty list marked complete. */
export function skillLookup(ctx: Context, agent: Agent, signal?: AbortSignal): SkillViewOptions {
  return { scope: agent, cwd: folderOf(ctx, agent.session), signal }
}

/** A skill's path through its root, as Skill Desk's records store it. DSH 0.2 gives the path with links resolved. */
export function pathInRoot({ name, path, resourceBase }: SkillDefinition): string | undefined {
  if (path === undefined || resourceBase?.kind !== 'directory') return path
  const spellings = [SKILL_FILE, basename(path), `${name}.md`].map((file) => join(resourceBase.path, file))
  return spellings.find((each) => isSameRealPath(each, path)) ?? path
}

/** The agent's current preset. Headless has none. */
export function presetOf(ctx: Context, agent: Agent): string | undefined {
  return ctx.get('agentPresets')?.composedPreset(agent.ctx)
}

/** DSH 0.2 calls the `code` preset `ptc`. */
export function isSamePreset(a: string, b: string): boolean {
  const current = (name: string): string => (name === 'code' ? 'ptc' : name)
  return current(a) === current(b)
}

const SkillToolOptions = z.object({ excludedSkills: z.array(z.string()) })

/**
 * The names that DSH's `skill` tool withholds from an agent. From DSH 0.2.3 this is an option of the tool, set per preset, and
 * the registry ignores it. `eventThis` is the `this` of one of the agent's events, and identifies the agent's plugins.
 */
export function excludedSkills(ctx: Context, eventThis: object): string[] {
  const reaches = (eventThis as Record<symbol, ((plugin: Context) => boolean) | undefined>)[Symbol.for('cordis.filter')]
  return [...ctx.registry.values()]
    .flatMap(({ name, fibers }) => (name === 'tool-skill' ? [...fibers] : []))
    .filter((fiber) => reaches?.call(eventThis, fiber.ctx) ?? true)
    .flatMap(({ config }) => SkillToolOptions.safeParse(config).data?.excludedSkills ?? [])
}

interface Job {
  id: string
  status: string
  startedAt: number
}

interface Jobs {
  list(owner: Agent | string): Job[]
  onJobDone?(listener: (job: Job) => void): void
  events?: { subscribe(filter: { owners: 'all' }, listener: (event: { type: string; job: Job }) => void): void }
}

export function runningJobsOf(ctx: Context, agent: Agent): Job[] {
  const jobs = ctx.get('jobs') as Jobs | undefined
  return jobs?.list(jobs.events ? agent.id : agent).filter(({ status }) => status === 'running') ?? []
}

export function onJobEnd(ctx: Context, listener: (id: string) => void): void {
  ctx.inject(['jobs'], (withJobs) => {
    const jobs = withJobs.jobs as unknown as Jobs
    jobs.onJobDone?.(({ id }) => listener(id))
    jobs.events?.subscribe({ owners: 'all' }, (event) => event.type === 'settled' && listener(event.job.id))
  })
}

/** The HTTP status with which DSH Web's own API would refuse this request, if any. DSH does not guard plugin routes. */
export function rejectionOf(ctx: Context, request: IncomingMessage): number | undefined {
  const connection = ctx.get('connection') as { requestRejection?(request: IncomingMessage): number | undefined } | undefined
  if (connection?.requestRejection) return connection.requestRejection(request)
  // Only DSH 0.1 has this service, and it has no login. Any other DSH has a login that cannot be checked here, so refuse.
  const old = ctx.get('webRuntime') as { trustedHosts?: string[] } | undefined
  return old && isTrustedRequest(request.headers, old.trustedHosts ?? []) ? undefined : 403
}

const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|\[::1\])$/

/**
 * DSH does not guard plugin routes, so any web page could read this one. The Host must be loopback or a host that DSH trusts,
 * which stops DNS rebinding. An Origin header must name the same host.
 */
function isTrustedRequest({ host, origin, 'sec-fetch-site': site }: IncomingHttpHeaders, trustedHosts: string[]): boolean {
  const target = parse(`http://${host ?? ''}`)
  if (!target || host?.includes('@')) return false
  const isKnown =
    LOOPBACK.test(target.hostname) || trustedHosts.some((entry) => [target.hostname, target.host].includes(entry.toLowerCase()))
  return isKnown && site !== 'cross-site' && (origin === undefined || parse(origin)?.host === target.host)
}

function parse(address: string): URL | undefined {
  return URL.canParse(address) ? new URL(address) : undefined
}

interface ShellRequest {
  command: string
  workdir: string | undefined
  timeoutMs: number
  env: Record<string, string>
}
export interface ShellResult {
  exitCode: number | null
  timedOut: boolean
  stdout: { text: string }
  stderr: { text: string }
}
interface Shell {
  resolve(request: ShellRequest): object
  run?(spec: object): Promise<ShellResult>
  execute(spec: object): Promise<{ result(): Promise<ShellResult> }>
}

/** Runs a command as the agent's shell tool does, in DSH's sandbox. DSH 0.2 has `execute` in place of `run`. */
export async function runInShell(ctx: Context, request: ShellRequest): Promise<ShellResult> {
  const shell = ctx.get('shell') as unknown as Shell
  const spec = shell.resolve(request)
  return shell.run ? shell.run(spec) : (await shell.execute(spec)).result()
}

/** Whether both the shell and the file tools can write only to the workspace. */
export function isSandboxed(ctx: Context): boolean {
  const services = [ctx.get('shell'), ctx.get('fs')] as ({ sandboxMode?: string } | undefined)[]
  return services.every((service) => service?.sandboxMode === 'workspace-write')
}
