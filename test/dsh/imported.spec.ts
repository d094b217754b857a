import assert from 'node:assert/strict'
import { join } from 'node:path'
import { cliJson } from '../support/cli.ts'
import { runHeadless } from '../support/dsh/headless.ts'
import { bash } from '../support/dsh/model.ts'
import { suiteModel } from '../support/dsh/suite.ts'
import { TestRepository } from '../support/git.ts'
import { createHome, skillText } from '../support/home.ts'

describe('a skill that was written for another agent', () => {
  const model = suiteModel()

  it('runs its shared script in DSH, and stays out of the catalog if it was manual', async () => {
    const home = createHome()
    const { url } = new TestRepository({
      'skills/greet/SKILL.md': skillText('greet', { body: 'Run `sh ${CLAUDE_PLUGIN_ROOT}/bin/greet.sh`.' }),
      'bin/greet.sh': '. "$(dirname "$0")/../lib/word.sh"\necho "$WORD from upstream"\n',
      'lib/word.sh': 'WORD=Hello\n',
      'skills/wipe-disk/SKILL.md': skillText('wipe-disk'),
      'skills/wipe-disk/agents/openai.yaml': 'policy:\n  allow_implicit_invocation: false\n',
    })
    await cliJson(home, ['accept', ...(await cliJson(home, ['import', url])).map(({ id }) => id), '--project', home.workspace])
    const folder = join(home.projectRoot, 'greet')
    const steps = [{ tool: 'skill', args: { name: 'greet' } }, bash(`sh "${folder}/upstream/bin/greet.sh"`), 'Done.']
    const { requests } = await runHeadless({ home, model, prompt: 'Greet me.', steps, config: { enabled: false } })
    const [loaded, output] = requests.at(-1).toolResults
    assert.ok(loaded.includes(`Base directory for this skill: ${folder}`) && loaded.includes('Run `sh upstream/bin/greet.sh`.'), loaded)
    assert.match(output, /Hello from upstream/)
    assert.deepEqual([requests[0].text.includes('`greet`'), requests[0].text.includes('wipe-disk')], [true, false])
  })
})
