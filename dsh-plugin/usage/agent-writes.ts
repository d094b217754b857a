import { tmpdir } from 'node:os'
import { isAbsolute } from 'node:path'
import { setImmediate as nextTick } from 'node:timers/promises'
import type { FsTarget } from '@deepseek-ai/dsh-fs'
import type { ToolExecution } from '@deepseek-ai/dsh-tools'
import { hashOf } from '../../core/base/hash.ts'
import { isSkillPath, recordAgentWrite } from '../../core/features/upkeep/index.ts'
import { rootsOfSession } from '../../core/library/search/searched-roots.ts'
import { readSelection } from '../../core/library/selection/selection.ts'
import { pathsOfSkill } from '../../core/library/skills/links.ts'
import { requireSkill } from '../../core/library/skills/skill.ts'
import type { Desk } from '../../core/store/desk.ts'
import { readJournal } from '../../core/store/journal/entry.ts'
import { transact } from '../../core/store/journal/transaction.ts'
import { isInside, realPathOf, withCapitalDrive } from '../../core/store/paths.ts'
import type { Agent, Context } from '../dsh-versions/dsh-types.ts'
import { folderOf, onJobEnd, runningJobsOf } from '../dsh-versions/index.ts'
import { currentTurn } from '../runtime/current-turn.ts'
import type { Runtime } from '../runtime/runtime.ts'
import { mentionsSkills, wordsOf } from './call-words.ts'
import { type Change, Snapshot } from './snapshot.ts'

/** Tools that only read, or only wait for the user, a job or an agent whose own calls are watched. Any other tool may write. */
const NEVER_WRITES = new Set([
  ...['read', 'read_image', 'glob', 'grep', 'skill', 'web_search', 'web_fetch', 'todo_write'],
  ...['ask_user_question', 'exit_plan_mode', 'job_output', 'subagent', 'subagent_fork', 'workflow', 'ralph'],
  ...['working_directory', 'send_message'],
])

/** A journal entry is dated at the start of its change, so it can be this much older than the write. */
const LONGEST_CHANGE_MS = 1000

/** Marks a skill unreviewed if a file tool writes it, or if it changes during a tool call that mentions skills. */
export function watchAgentWrites(ctx: Context, runtime: Runtime): void {
  const { desk } = runtime
  const snapshots = new WeakMap<object, Snapshot>()
  /** What to do when a background job ends, by its id. */
  const afterJob = new Map<string, () => Promise<void>>()

  function takeSnapshot(call: ToolExecution, agent: Agent): Snapshot {
    const snapshot = new Snapshot(desk)
    snapshots.set(call, snapshot)
    const cwd = folderOf(ctx, agent.session)
    // The sandbox lets the agent write in the session's first folder, even after the agent has changed folder.
    const inReach = [cwd, agent.session.header.cwd].flatMap((folder) => rootsOfSession(desk, runtime.options, agent.id, folder))
    const roots = [...new Map(inReach.map((root) => [root.path, root])).values()]
    const words = wordsOf(call, cwd)
    const canWrite = sandboxOf(ctx, agent, words)
    // An injected skill is in every request, so any call that could write it is watched, whatever it says.
    for (const { path, approved } of readSelection(desk).skills)
      if (path && !approved && canWrite({ path })) snapshot.addFile(path)
    if (!mentionsSkills(words, roots)) return snapshot
    for (const root of roots) runtime.guard('noticing a write', () => snapshot.addRoot(root, words, () => canWrite(root)))
    return snapshot
  }

  async function record(agent: Agent, snapshot: Snapshot): Promise<void> {
    const skills: string[] = []
    for (const { path, before } of await withoutJournaled(desk, snapshot.changes(), snapshot.takenAt)) {
      await runtime.guardAsync('recording a write by the agent', async () => {
        if (await recordAgentWrite(desk, path, before, agent.id)) skills.push(requireSkill(desk, path).name)
      })
      // A git clone may add hundreds of skills, and recording them must not block other sessions.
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
      // A failed or cancelled call may also have written files.
      await runtime.guardAsync('noticing a write', async () => {
        if (!snapshot) return
        for (const { id, startedAt } of snapshot.hasRoots ? runningJobsOf(ctx, agent) : []) {
          if (startedAt >= snapshot.takenAt) afterJob.set(id, () => record(agent, snapshot))
        }
        await record(agent, snapshot)
      })
    }
  })
  onJobEnd(ctx, (id) => {
    void runtime.guardAsync('noticing a write', () => afterJob.get(id)?.())
    afterJob.delete(id)
  })

  /** DSH's file tools declare the exact file, which may be behind a link or in another project. */
  async function addTarget<T>(target: FsTarget, call: object | undefined, next: () => T | Promise<T>): Promise<T> {
    runtime.guard('noticing a write', () => {
      // The key is the path with its links resolved.
      const path = [target.displayPath, target.targetKey]
        .filter(isAbsolute)
        .map((each) => withCapitalDrive(each))
        .flatMap((each) => (each.endsWith('.md') ? [each, ...pathsOfSkill(desk, each)] : []))
        .find((each) => isSkillPath(desk, each))
      if (call && path !== undefined) snapshots.get(call)?.addFile(path)
    })
    return next()
  }
  // Prepend, because DSH's own listener does not pass the event on.
  ctx.on('fs/write-intent', addTarget, { prepend: true })
  ctx.on('fs/edit-intent', addTarget, { prepend: true })
}

/** Returns a test of whether DSH's sandbox lets the call write to a root. A call may ask to run outside the sandbox. */
function sandboxOf(ctx: Context, { session }: Agent, words: Set<string>): (place: { path: string }) => boolean {
  const policy = ctx.get('sandboxPolicy')?.resolve({ session })
  if (!policy || policy.mode === 'danger-full-access' || words.has('sandbox_permissions')) return () => true
  const open = policy.mode === 'workspace-write' ? [policy.workspaceRoot, '/tmp', tmpdir()] : []
  return ({ path }) => open.some((folder) => isInside(realPathOf(folder), realPathOf(path)))
}

/** Drops changes that the journal has recorded since `time`: an accept or undo during the call, or a nested call's write. */
async function withoutJournaled(desk: Desk, changes: Change[], time: number): Promise<Change[]> {
  if (changes.length === 0) return []
  // Take the lock, because a change is written to its files before it is written to the journal.
  return transact(desk, () => {
    const latest = new Map<string, string | null>()
    for (const { at, skills } of readJournal(desk)) {
      if (Date.parse(at) < time - LONGEST_CHANGE_MS) break
      for (const { path, after } of skills) if (!latest.has(realPathOf(path))) latest.set(realPathOf(path), after)
    }
    // One file may have been watched through several links.
    const byFile = new Map(changes.map((change) => [realPathOf(change.path), change]))
    return [...byFile].flatMap(([file, change]) => (latest.get(file) === hashOf(change.after) ? [] : change))
  })
}
