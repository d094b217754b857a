import { cliJson } from '../cli.ts'
import type { ModelRequest } from '../dsh/model-request.ts'
import { bash, load, ScriptedModel } from '../dsh/model.ts'
import { trialEnv } from '../dsh/trials.ts'
import { type TestHome, writeFile, writeSkill } from '../home.ts'
import { playScripted } from './demo-home.ts'

/** A skill that works once, and then fails twice in real DSH because its script has lost an option. */
export async function addSuspect(home: TestHome): Promise<void> {
  const description = 'Check the orders before an export. Use when asked whether the order data is sound.'
  writeSkill(home.projectRoot, 'check-orders', { description, body: '1. Run `sh check-orders.sh --strict`.\n2. Report each row that it names.' })
  const scripts = ['echo All rows are sound.', 'echo "unknown option $1"; exit 2', 'echo "unknown option $1"; exit 2']
  for (const [index, prompt] of ['Is the order data sound?', 'Check the orders before I export them', 'Any bad rows in the orders?'].entries()) {
    writeFile(`${home.workspace}/check-orders.sh`, `${scripts[index]}\n`)
    const steps = [load('check-orders'), bash('sh check-orders.sh --strict'), { text: index === 0 ? 'Yes.' : 'The check did not run.' }]
    await playScripted(home, { title: 'Checking the orders', prompt, steps, draft: 'SKIP: the turn does not show what works' })
  }
}

/** Tests the pending update of `release-notes` in real DSH. The scripted agent does what the version that it loaded says. */
export async function addTrial(home: TestHome): Promise<void> {
  const model = await ScriptedModel.start()
  const writeNotes = ({ text }: ModelRequest) => {
    const breaking = text.includes('breaking changes first') ? '## Breaking\\n- Pass --region for --zone.\\n' : ''
    return bash(`printf '${breaking}## Added\\n- Export orders as CSV.\\n' > NOTES.md`)
  }
  model.script('Write the release notes for changes.txt to NOTES.md.', [{ tool: 'skill', args: { name: 'release-notes' } }, bash('cat changes.txt'), writeNotes, 'NOTES.md is written.'])
  try {
    const { id } = (await cliJson<{ id: string; name: string }[]>(home, ['list'])).find(({ name }) => name === 'release-notes')!
    await cliJson(home, ['test', id, '--yes'], { env: trialEnv(home, model) })
  } finally {
    model.stop()
  }
}
