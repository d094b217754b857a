import { cliJson } from '../cli.ts'
import { runHeadless } from '../dsh/headless.ts'
import { commandOf } from '../dsh/hosts.ts'
import { ScriptedModel } from '../dsh/model.ts'
import { createHome, type TestHome, writeFile } from '../home.ts'
import { runChecked } from '../process.ts'
import { NEW_SKILL_TURN, type SampleTurn, UPDATE_TURN, writeSamples } from './samples.ts'

/** A real model may think for longer than a headless DSH waits by default. */
const PATIENT = [{ id: 'skill-desk', config: { headlessWaitMs: 180_000 } }]

export type PlayTurn = (home: TestHome, turn: SampleTurn) => Promise<void>

export async function playScripted(home: TestHome, { title, prompt, steps, draft, reason }: SampleTurn): Promise<void> {
  const model = await ScriptedModel.start()
  model.title = title
  model.oneOff = reason ? `REASON: ${reason}\n${draft}` : draft
  try {
    await runHeadless({ home, model, prompt, steps, mount: 'none' })
  } finally {
    model.stop()
  }
}

/** Uses the key, and any endpoint or proxy, of the caller's environment. */
export async function playReal(home: TestHome, { prompt }: SampleTurn): Promise<void> {
  const patch = writeFile(`${home.dir}/patient.yml`, JSON.stringify(PATIENT))
  const env = { ...process.env, ...home.env, DSH_TELEMETRY_DISABLED: '1' }
  const [command, ...args] = [...commandOf(), '--profile', 'headless', '--patch', patch, prompt]
  await runChecked(command, args, { cwd: home.workspace, env })
}

/** A connected throwaway home with the sample skills, in which real DSH has done the two sample tasks. */
export async function createDemoHome(play: PlayTurn = playScripted): Promise<TestHome> {
  const home = createHome('skill-desk-demo-')
  writeSamples(home)
  await cliJson(home, ['connect'])
  await cliJson(home, ['inject', 'add', 'commit-style'])
  for (const turn of [NEW_SKILL_TURN, UPDATE_TURN]) await play(home, turn)
  return home
}
