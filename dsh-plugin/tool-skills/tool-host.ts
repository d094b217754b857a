import { dirname } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import {
  hasCode,
  publishRunningTools,
  type RunningTool,
  saveStartFailure,
  storedCode,
} from '../../core/features/tool-skills/index.ts'
import type { Outcome } from '../../core/library/activity/outcomes.ts'
import { ownFolderOf, rootOfSkill } from '../../core/library/skills/locate.ts'
import { currentPathOf, readRecord, type SkillRecord } from '../../core/library/skills/records.ts'
import { isSameCode, readSkillCode, type SkillCode } from '../../core/library/skills/skill-code.ts'
import { type Skill, skillAt } from '../../core/library/skills/skill.ts'
import { statePath } from '../../core/store/desk.ts'
import { FolderWatch } from '../../core/store/folder-watch.ts'
import { withLock } from '../../core/store/lock.ts'
import { isInside } from '../../core/store/paths.ts'
import type { Agent, Context } from '../dsh-versions/dsh-types.ts'
import type { Runtime } from '../runtime/runtime.ts'
import { Instance } from './instance.ts'
import { retireOriginal, type Runner } from './run-package.ts'
import type { Visibility } from './visibility.ts'

const UNAPPROVED = 'Its code is not approved as it is now.'
const AWAITED = 'It starts once the user allows its browser code in DSH Web.'
const NO_RUNNER = 'This DSH profile has no runner for dynamic plugins.'

/** Starts, shares, updates and stops the code of tool skills in this process, one change at a time. */
export class ToolHost {
  private readonly ctx: Context
  private readonly runtime: Runtime
  private readonly visibility: Visibility
  private readonly instances = new Map<string, Instance>()
  private readonly codeWatch: FolderWatch
  private published: RunningTool[] = []
  private queue: Promise<unknown> = Promise.resolve()

  constructor(ctx: Context, runtime: Runtime, visibility: Visibility) {
    this.ctx = ctx
    this.runtime = runtime
    this.visibility = visibility
    this.codeWatch = new FolderWatch({
      onChange: () => void runtime.guardAsync('following tools', () => this.reconcile()),
      onError: (error) => runtime.report('watching tools', error),
    })
    ctx.effect(
      () => () =>
        runtime.guardAsync('stopping tools', async () => {
          await this.queue
          this.codeWatch.follow([])
          for (const instance of this.instances.values()) await instance.remove()
        }),
    )
  }

  /** Starts a skill's code for an agent, or shares the running copy. On failure, returns why the agent has no tools from it. */
  async start(name: string, path: string, agent?: Agent): Promise<string | undefined> {
    const { desk } = this.runtime
    const folder = ownFolderOf(path, rootOfSkill(desk, path))
    if (!hasCode(folder)) return undefined
    return this.enqueue(async () => {
      const code = readSkillCode(folder)
      if (!code) return undefined
      const record = readRecord(desk, path)
      const runner = this.ctx.get('dynamicCordisRunner')
      const refuse = (reason: string): string => {
        this.log('tool-not-started', name, agent, reason)
        return reason
      }
      if (!isSameCode(record.approvedCode, code.hashes)) return refuse(UNAPPROVED)
      if (!runner) {
        saveStartFailure(desk, record.id, { code: code.hashes, cause: 'no-runner', detail: '' })
        return refuse(NO_RUNNER)
      }
      const instance = this.instances.get(record.id) ?? new Instance({ id: record.id, name, path }, this.visibility)
      const isNewcomer = agent !== undefined && !instance.sessions.has(agent.id)
      if (agent) instance.sessions.add(agent.id)
      if (!isSameCode(instance.wanted?.hashes, code.hashes)) await this.switchTo(runner, instance, record, code, agent)
      else if (isNewcomer) this.log('tool-reused', name, agent)
      if (!instance.current) return 'Its code failed to start.'
      return instance.current.isAwaited ? AWAITED : undefined
    })
  }

  async stop(path: string): Promise<void> {
    const instance = this.instances.get(readRecord(this.runtime.desk, path).id)
    if (instance) await this.enqueue(() => this.drop(instance))
  }

  /** Updates running code after an accept, edit, undo or delete. With `agent`, covers only the skills that its session loaded. */
  async reconcile(agent?: Agent): Promise<void> {
    const instances = [...this.instances.values()].filter(({ sessions }) => !agent || sessions.has(agent.id))
    if (instances.length === 0) return
    await this.enqueue(async () => {
      for (const instance of instances) if (this.instances.get(instance.skill.id) === instance) await this.follow(instance)
    })
  }

  private async follow(instance: Instance): Promise<void> {
    const { desk } = this.runtime
    const runner = this.ctx.get('dynamicCordisRunner')
    let found = this.readFromDisk(instance)
    // An accept writes the code and its approval one after the other. Let it finish, or the tool would lose its state for nothing.
    if (instance.wanted && !found?.approved)
      found = await withLock(desk, () => this.readFromDisk(instance)).catch(() => this.readFromDisk(instance))
    if (!runner || !found) return this.drop(instance)
    const { skill, record, approved: code } = found
    instance.skill = { ...instance.skill, name: skill.name, path: skill.path }
    if (!code) return this.suspend(instance)
    if (!isSameCode(code.hashes, instance.wanted?.hashes)) return this.switchTo(runner, instance, record, code)
    if (await instance.followRunner(runner)) this.settle(instance)
    else if (!instance.current) await this.drop(instance)
  }

  /** Finds the skill of a running tool, and its code if that is approved as it is. Finds nothing once the tool is gone. */
  private readFromDisk(instance: Instance): { skill: Skill; record: SkillRecord; approved: SkillCode | undefined } | undefined {
    const { desk } = this.runtime
    const path = currentPathOf(desk, instance.skill)
    const skill =
      path === undefined || isInside(statePath(desk, 'disabled'), path) ? undefined : skillAt(path, rootOfSkill(desk, path))
    if (!skill || !hasCode(skill.folder)) return undefined
    const record = readRecord(desk, skill.path)
    const code = this.runtime.guard('reading a tool', () => readSkillCode(skill.folder))
    return { skill, record, approved: isSameCode(record.approvedCode, code?.hashes) ? code : undefined }
  }

  private async switchTo(runner: Runner, instance: Instance, record: SkillRecord, code: SkillCode, agent?: Agent): Promise<void> {
    const author = await retireOriginal(runner, code)
    if (author !== undefined) instance.sessions.add(author)
    // Fall back only to versions that the record lists, so a version whose approval was undone never runs again.
    const earlier = (record.earlierCode ?? []).flatMap((hashes) => storedCode(this.runtime.desk, hashes) ?? [])
    await instance.switchTo(runner, code, earlier, agent)
    this.settle(instance, agent)
  }

  /** Records how a start ended. */
  private settle(instance: Instance, agent?: Agent): void {
    const { skill, current, wanted, error } = instance
    if (current) this.instances.set(skill.id, instance)
    else this.instances.delete(skill.id)
    saveStartFailure(
      this.runtime.desk,
      skill.id,
      wanted && error !== undefined ? { code: wanted.hashes, cause: 'error', detail: error } : undefined,
    )
    if (current?.isAwaited) this.log('tool-not-started', skill.name, agent, AWAITED)
    else
      this.log(
        !current ? 'tool-not-started' : error === undefined ? 'tool-started' : 'tool-rolled-back',
        skill.name,
        agent,
        error,
      )
  }

  private async drop(instance: Instance): Promise<void> {
    if (this.instances.delete(instance.skill.id)) await this.suspend(instance)
  }

  /** Stops the code but keeps its list of sessions. They get the tools back when the files are approved again. */
  private async suspend(instance: Instance): Promise<void> {
    if (!instance.wanted) return
    instance.wanted = undefined
    await instance.remove()
    this.log('tool-stopped', instance.skill.name)
  }

  private log(outcome: Outcome, name: string, agent?: Agent, detail?: string): void {
    this.runtime.log({ outcome, skills: [name], sessionId: agent?.id, detail })
  }

  private enqueue<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work).finally(() => this.publish())
    this.queue = result.catch(() => undefined)
    return result
  }

  private publish(): void {
    this.visibility.refresh()
    this.codeWatch.follow([...this.instances.values()].map(({ skill }) => dirname(skill.path)))
    const running = [...this.instances.values()].flatMap(({ skill, current, sessions }) => {
      if (!current) return []
      return { skillId: skill.id, sessions: [...sessions], awaitsBrowser: current.isAwaited }
    })
    if (!isDeepStrictEqual(running, this.published)) publishRunningTools(this.runtime.desk, running)
    this.published = running
  }
}
