import { join } from 'node:path'
import { chmodSync, lstatSync, readdirSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { type Desk, statePath } from '../../../store/desk.ts'
import { listFolder, PRIVATE_FOLDER, removeTree, unlessMissing } from '../../../store/files.ts'
import { isAlive } from '../../../store/processes.ts'

/** DSH takes up to five seconds to end its tools' processes. */
const GRACE_MS = 6000
const CHECK_MS = 50

/** Ends a run's DSH, which leads a process group of its own. */
export async function stopRun(pid: number): Promise<void> {
  signalGroup(pid, 'SIGTERM')
  for (let waited = 0; waited < GRACE_MS && isAlive(pid); waited += CHECK_MS) await sleep(CHECK_MS)
  if (isAlive(pid)) signalGroup(pid, 'SIGKILL')
}

function signalGroup(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(process.platform === 'win32' ? pid : -pid, signal)
  } catch {
    // It has ended by itself.
  }
}

/** The agent may have left folders that nobody can write to, as Go's module cache does. */
export function removeTrialFolder(folder: string): void {
  endStrays(folder)
  const unlock = (path: string): void => {
    chmodSync(path, PRIVATE_FOLDER)
    for (const entry of readdirSync(path, { withFileTypes: true })) if (entry.isDirectory()) unlock(join(path, entry.name))
  }
  unlessMissing(() => lstatSync(folder).isDirectory() && unlock(folder))
  removeTree(folder)
}

/** A server that the agent started may have left DSH's process groups. On Linux it is still known by its home folder. */
function endStrays(folder: string): void {
  for (const pid of process.platform === 'linux' ? listFolder('/proc', /^\d+$/) : []) {
    try {
      if (`\0${readFileSync(`/proc/${pid}/environ`, 'utf8')}`.includes(`\0HOME=${folder}/`)) process.kill(Number(pid), 'SIGKILL')
    } catch {
      // It has ended, or it is another user's.
    }
  }
}

/** Removes the folders of trials that ended with the machine. Each is named by the id of its process. */
export function removeAbandonedTrials(desk: Desk): void {
  for (const name of listFolder(statePath(desk, 'trial-runs'), /^\d+-/))
    if (!isAlive(parseInt(name, 10))) removeTrialFolder(statePath(desk, 'trial-runs', name))
}
