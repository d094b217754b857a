// Loaded into DSH. Kills it before the KILL_AT-th rename or removal that drafting makes.
import { join } from 'node:path'
import { hooks } from '../../faults/fail-at.ts'

const state = join(process.env.DSH_HOME!, 'skill-desk')
const counted = ['turns', 'requests', 'candidates', 'pending', 'intent.json'].map((area) => join(state, area))
let stepsLeft = Number(process.env.KILL_AT)

hooks.before = (call, [from, to]) => {
  const path = String(call === 'renameSync' ? to : from)
  if (call !== 'writeFileSync' && counted.some((area) => path.startsWith(area)) && stepsLeft-- === 0) process.kill(process.pid, 'SIGKILL')
}
