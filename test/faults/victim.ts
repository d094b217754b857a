// Usage: victim <home> <scenario> <kill | fill> <step>. Prints "finished" if the scenario has fewer steps.
import { hooks } from './fail-at.ts'
import { homeAt } from '../support/home.ts'
import { SCENARIOS } from './scenarios.ts'

const [dir, scenario, fault, step] = process.argv.slice(2)
let stepsLeft = Number(step)
let struck = false

hooks.before = (call, [path, content], original) => {
  const isWrite = call === 'writeFileSync'
  if ((fault === 'fill' && !isWrite) || stepsLeft-- > 0) return
  struck = true
  if (isWrite) original(path, (content as string).slice(0, (content as string).length / 2))
  if (fault === 'kill') process.kill(process.pid, 'SIGKILL')
  // The disk stays full, so that rolling back cannot write either.
  throw Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC' })
}

const outcome = await SCENARIOS[scenario].act(homeAt(dir)).then(() => (struck ? 'succeeded' : 'finished'), (error) => `${error.name} ${error.code}`)
console.log(outcome)
