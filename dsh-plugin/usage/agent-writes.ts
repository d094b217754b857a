import { tmpdir } from 'node:os'
import { isAbsolute } from 'node:path'
import { setImmediate as nextTick } from 'node:timers/promises'
import type { FsTarget } from '@deepseek-ai/dsh-fs'
import type { ToolExecution } from '@deepseek-ai/dsh-tools'
import { hashOf } from '../../core/base/hash.ts'
import { isSkillPath, recordAgentWrite } from '../../core/features/upkeep/index.ts'
import { rootsOfSession } from '../../core/library/search/searched-roots.ts'
import type { Root } from '../../core/library/skills/roots.ts'
import { requireSkill } from '../../core/library/skills/skill.ts'
import type { Desk } from '../../core/store/desk.ts'
import { readJournal } from '../../core/store/journal/entry.ts'
import { transact } from '../../core/store/journal/transaction.ts'
import { isInside, realPathOf, withCapitalDrive } from '../../core/store/paths.ts'
import type { Agent, Context } from '../dsh-versions/dsh-types.ts'
import { folderOf, onJobEnd, runningJobsOf } from '../dsh-versions/index.ts'
import { currentTurn } from '../runtime/current-turn.ts'
import type { Runtime } from '../runtime/runtime.ts'
import { speaksOfSkills, wordsOf } from './call-words.ts'
import { type Change, Snapshot } from './snapshot.ts'

/** DSH's tools that only read, or that wait for the person, a job or an agent whose own calls are watched. Any other may write. */
const NEVER_WRITES = new Set([
  ...['read', 'read_image', 'glob', 'grep', 'skill', 'web_search', 'web_fetch', 'todo_write'],
  ...['ask_user_question', 'exit_plan_mode', 'job_output', 'subagent', 'subagent_fork', 'workflow', 'ralph'],
  ...['working_directory', 'send_message'],
])

/** A journal entry is dated as its change begins. */
const LONGEST_CHANGE_MS = 1000

/** Marks a skill unreviewed when a file tool writes it, or when it changes during a tool call that speaks of skills. */
export function watchAgentWrites(ctx: Context, runtime: Runtime): void {
  const { desk } = runtime
  const snapshots = new WeakMap<object, Snapshot>()
  /** What to do when a background job ends, by its id. */
  const lingering = new Map<string, () => Promise<void>>()

  function takeSnapshot(call: ToolExecution, agent: Agent): Snapshot {
    const snapshot = new Snapshot(desk)
    snapshots.set(call, snapshot)
    const cwd = folderOf(ctx, agent.session)
    // Wherever the agent has gone, the sandbox still lets it write where the session began.
    const inReach = [cwd, agent.session.header.cwd].flatMap((folder) => rootsOfSession(desk, runtime.options, agent.id, folder))
    const roots = [...new Map(inReach.map((root) => [root.path, root])).values()]
    const words = wordsOf(call, cwd)
    if (!speaksOfSkills(words, roots)) return snapshot
    const canWrite = sandboxOf(ctx, agent, words)
    for (const root of roots) runtime.guard('noticing a write', () => snapshot.addRoot(root, words, () => canWrite(root)))
    return snapshot
  }

  async function record(agent: Agent, snapshot: Snapshot): Promise<void> {
    const skills: string[] = []
    for (const { path, before } of await withoutJournaled(desk, snapshot.changes(), snapshot.takenAt)) {
      await runtime.guardAsync('recording a write by the agent', async () => {
        if (await recordAgentWrite(desk, path, before, agent.id)) skills.push(requireSkill(desk, path).name)
      })
      // A clone may bring hundreds, and other sessions must not stand still meanwhile.
      await nextTick()
    }
    if (skills.length > 0) runtime.log({ outcome: 'agent-write', sessionId: agent.id, turn: currentTurn(agent)?.number, skills })
  }

  ctx.on('tools/execute', async (call, next) => {
    const { agent, name } = call
    const { searchToolName, loadToolName } = runtime.options
    if (!agent || NEVER_WRITES.has(name) || name === searchToolName || name === loadToolName) return next()
    const snapshot = runtime.guard('noticing a write', () => takeSnapshot(call, agent))
    try {
      return await next()
    } finally {
      // Also after a call that failed or was cancelled.
      await runtime.guardAsync('noticing a write', async () => {
        if (!snapshot) return
        for (const { id, startedAt } of snapshot.hasRoots ? runningJobsOf(ctx, agent) : []) {
          if (startedAt >= snapshot.takenAt) lingering.set(id, () => record(agent, snapshot))
        }
        await record(agent, snapshot)
      })
    }
  })
  onJobEnd(ctx, (id) => {
    void runtime.guardAsync('noticing a write', () => lingering.get(id)?.())
    lingering.delete(id)
  })

  /** DSH's file tools declare the very file, which may be behind a link or in another project. */
  async function addTarget<T>(target: FsTarget, call: object | undefined, next: () => T | Promise<T>): Promise<T> {
    runtime.guard('noticing a write', () => {
      // The key is the path with its links resolved.
      const path = [target.displayPath, target.targetKey]
        .filter(isAbsolute)
        .map((each) => withCapitalDrive(each))
        .find((each) => isSkillPath(desk, each))
      if (call && path !== undefined) snapshots.get(call)?.addFile(path)
    })
    return next()
  }
  // DSH's own listener answers without passing the event on.
  ctx.on('fs/write-intent', addTarget, { prepend: true })
  ctx.on('fs/edit-intent', addTarget, { prepend: true })
}

/** Whether the call can write to a root, by the rules of DSH's sandbox. A call may ask to be let out of it. */
function sandboxOf(ctx: Context, { session }: Agent, words: Set<string>): (root: Root) => boolean {
  const policy = ctx.get('sandboxPolicy')?.resolve({ session })
  if (!policy || policy.mode === 'danger-full-access' || words.has('sandbox_permissions')) return () => true
  const open = policy.mode === 'workspace-write' ? [policy.workspaceRoot, '/tmp', tmpdir()] : []
  return ({ path }) => open.some((folder) => isInside(realPathOf(folder), realPathOf(path)))
}

/** Leaves out what the journal has explained since `time`: an accept or an undo during the call, or a write by a call inside it. */
async function withoutJournaled(desk: Desk, changes: Change[], time: number): Promise<Change[]> {
  if (changes.length === 0) return []
  // Under the lock, since a change reaches its files before the journal.
  return transact(desk, () => {
    const latest = new Map<string, string | null>()
    for (const { at, skills } of readJournal(desk)) {
      if (Date.parse(at) < time - LONGEST_CHANGE_MS) break
      for (const { path, after } of skills) if (!latest.has(path)) latest.set(path, after)
    }
    return changes.filter(({ path, after }) => latest.get(path) !== hashOf(after))
  })
}
