import { chmodSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { type TestHome, writeFile, writeSkill } from '../home.ts'
import { commandOf } from './hosts.ts'
import { sandboxEnv, scriptedEnv } from './launch.ts'
import type { ModelRequest } from './model-request.ts'
import { type Answer, bash, type Reply, type ScriptedModel } from './model.ts'

/** The variables with which a trial finds the DSH under test on PATH, and that DSH finds the scripted model. */
export function trialEnv(home: TestHome, model: ScriptedModel): Record<string, string> {
  const launcher = writeFile(join(home.dir, 'bin/dsh'), `#!/bin/sh\nexec ${commandOf().map((word) => `'${word}'`).join(' ')} "$@"\n`)
  chmodSync(launcher, 0o755)
  return { ...scriptedEnv(model), PATH: `${dirname(launcher)}:${sandboxEnv(home).PATH ?? home.env.PATH}` }
}

export function writeTestedSkill(root: string, name: string, body: string, evals: object[], description?: string): string {
  const path = writeSkill(root, name, { body, description })
  writeFile(join(dirname(path), 'evals/evals.json'), JSON.stringify({ skill_name: name, evals }))
  return path
}

/** An agent that loads the skill if it is offered and runs the command that follows "Run:" in it. Otherwise it runs `unaided`. */
export function followsSkill(name: string, unaided: string): Answer[] {
  const step = ({ text, toolResults }: ModelRequest): Reply | string => {
    const isOffered = text.includes(`\`${name}\`:`)
    if (isOffered && toolResults.length === 0) return { tool: 'skill', args: { name } }
    if (toolResults.length > Number(isOffered)) return 'Done.'
    const folder = /Base directory for this skill: (\S+)/.exec(text)?.[1] ?? ''
    return bash(/Run: `(.*)`/.exec(toolResults[0] ?? '')?.[1].replace('<skill>', folder) ?? unaided)
  }
  return [step, step, step]
}
