import { statSync } from 'node:fs'
import { isAbsolute } from 'node:path'
import type { FsTarget } from '@deepseek-ai/dsh-fs'
import { readSkillFile, requireSkill } from '../../core/library/skill.ts'
import { unlessMissing } from '../../core/state/files.ts'
import { isSkillPath, recordAgentWrite } from '../../core/upkeep/agent-writes.ts'
import type { Agent, Context } from '../runtime/dsh-types.ts'
import type { Runtime } from '../runtime/runtime.ts'
import { currentTurn } from './prompt.ts'

interface Write {
  path: string
  before: Buffer | undefined
}

/** Marks a skill unreviewed when one of DSH's file tools writes it. Every such tool declares its intent first. */
export function watchAgentWrites(ctx: Context, runtime: Runtime): void {
  const writes = new WeakMap<object, Write>()

  async function remember<T>(target: FsTarget, call: object | undefined, next: () => T | Promise<T>): Promise<T> {
    runtime.guard('noticing a write', () => {
      // The key is the path with its links resolved.
      const path = [target.displayPath, target.targetKey].find((each) => isAbsolute(each) && isSkillPath(runtime.desk, each))
      if (call && path !== undefined) writes.set(call, { path, before: unlessMissing(() => readSkillFile(path)) })
    })
    return next()
  }

  async function record(agent: Agent, { path, before }: Write): Promise<void> {
    if (!statSync(path, { throwIfNoEntry: false }) || !(await recordAgentWrite(runtime.desk, path, before, agent.id))) return
    const skills = [requireSkill(runtime.desk, path).name]
    runtime.log({ outcome: 'agent-write', sessionId: agent.id, turn: currentTurn(agent)?.number, skills })
  }

  // DSH's own listener answers without passing the event on.
  ctx.on('fs/write-intent', remember, { prepend: true })
  ctx.on('fs/edit-intent', remember, { prepend: true })
  ctx.on('tools/post-execute', async (call, { isError }, next) => {
    const { agent } = call
    const write = writes.get(call)
    if (agent && write && !isError) await runtime.guardAsync('recording a write by the agent', () => record(agent, write))
    return next()
  })
}
