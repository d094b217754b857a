import { execFileSync } from 'node:child_process'
import type { Editor } from './editor.ts'

/** The id of the process that the editor started, directly or not, to run `script`. */
export function processRunning({ server }: Editor, script: string): number | undefined {
  const rows = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' }).trim().split('\n').map((row) => row.trim().split(/\s+/))
  const below = (parent: string): string[][] => rows.filter((row) => row[1] === parent).flatMap((row) => [row, ...below(row[0]!)])
  const found = below(String(server.process.child.pid)).find((row) => row.some((word) => word.endsWith(script)))
  return found && Number(found[0])
}
