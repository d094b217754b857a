import { readFileSync } from 'node:fs'
import { errnoOf } from '../base/refusal.ts'

/** If `birth` is given, a later process that reuses the id does not count. */
export function isAlive(pid: number, birth?: string): boolean {
  if (!Number.isInteger(pid) || pid <= 0) return false
  try {
    process.kill(pid, 0)
  } catch (error) {
    if (errnoOf(error) !== 'EPERM') return false
  }
  const status = statusOf(pid)
  // A killed process answers signals until its parent reaps it, which in a container may be never.
  return !status || (status.state !== 'Z' && (!birth || birth === status.birth))
}

/** This process's start time, which tells it apart from others with the same id. Empty if the system does not report it. */
export function ownStartTime(): string {
  return statusOf(process.pid)?.birth ?? ''
}

/** Fields 3 and 22 of Linux's proc_pid_stat(5). Field 2 is a name in brackets, which may hold anything. */
function statusOf(pid: number): { state: string | undefined; birth: string | undefined } | undefined {
  try {
    const line = readFileSync(`/proc/${pid}/stat`, 'latin1')
    const fields = line.slice(line.lastIndexOf(')') + 2).split(' ')
    return { state: fields[0], birth: fields[19] }
  } catch {
    return undefined // The system is not Linux, or the process is hidden from this user.
  }
}
