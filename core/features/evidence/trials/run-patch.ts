import { join } from 'node:path'
import { ROW_ID } from '../../setup/index.ts'

/** The rows that shut a run's DSH off from the person's own. DSH ignores a row that its version does not have. */
export function patchOfRun(folder: string, plugin: string, prompt: string): object[] {
  const off = (id: string): object => ({ id, disabled: true })
  return [
    { id: 'headless-runner', config: { task: prompt } },
    { id: 'session-persistence-jsonl', config: { root: join(folder, 'sessions') } },
    { id: 'storage-json', config: { root: join(folder, 'storages') } },
    { id: 'skill-filesystem', config: { includeDefaultRoots: false, customSkillDirs: [join(folder, 'skills')], watch: false } },
    { id: 'sandbox-policy', config: { mode: 'workspace-write', workspaceRoot: join(folder, 'work') } },
    { id: 'approval', config: { policy: 'never' } },
    // This row would give the session the person's default permissions, which may be full access.
    off('permission'),
    off('session-title-llm'),
    off(ROW_ID),
    { insert: [{ id: 'skill-desk-trial', name: plugin }] },
  ]
}
