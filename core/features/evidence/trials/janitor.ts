// A small process that outlives a trial which is killed. When its stdin closes, it ends the runs and removes the trial's folder.
// Each line of its input lists the ids of the DSH processes that are running.
import { createInterface } from 'node:readline'
import { removeTrialFolder, stopRun } from './clean-up.ts'

let running: number[] = []
createInterface(process.stdin)
  .on('line', (line) => (running = JSON.parse(line) as number[]))
  .on('close', () => void Promise.all(running.map(stopRun)).then(() => removeTrialFolder(process.argv[2]!)))
