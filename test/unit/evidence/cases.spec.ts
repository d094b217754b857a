import assert from 'node:assert/strict'
import { join } from 'node:path'
import { readCases } from '../../../core/library/skills/cases.ts'
import { createDesk } from '../../support/desk.ts'
import { tempDir, writeFile } from '../../support/home.ts'

const { desk } = createDesk()
function read(content: unknown, name = 'evals.json') {
  const folder = tempDir()
  writeFile(join(folder, 'evals', name), typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content))
  return readCases(desk, folder)
}

describe('a skill’s cases', () => {
  const expected = { id: '1', prompt: 'Sum it', files: [], verify: undefined, assertions: ['It says 3'], expectedOutput: undefined }
  const plain = JSON.stringify({ skill_name: 'sum', evals: [{ id: 1, prompt: 'Sum it', assertions: ['It says 3'] }] }, null, 2)
  const spellings = {
    'the convention': plain,
    'a byte-order mark and CRLF': `\uFEFF${plain.replaceAll('\n', '\r\n')}`,
    'a bare array without ids': [{ prompt: 'Sum it', expectations: ['It says 3'], trap: 'none', files: null }],
    'objects with a text': { evals: [{ id: '1', task: 'Sum it', assertions: [{ id: '1.1', text: 'It says 3' }] }] },
    'objects with a name and a description': { cases: [{ question: 'Sum it', expected_behavior: [{ name: 'sum', description: 'It says 3' }] }] },
    'one assertion that is not in a list': [{ query: 'Sum it', expected_behavior: 'It says 3' }],
  }
  for (const [title, content] of Object.entries(spellings))
    it(`are the same with ${title}`, () => assert.deepEqual(read(content), { tasks: [expected], triggers: [], problems: [] }))

  it('are judged by the expected output if they have nothing else', () => {
    assert.deepEqual(read([{ prompt: 'Sum it', expected_output: 'Three', assertions: [] }]).tasks[0].assertions, ['Three'])
  })

  it('keep the type of an assertion, which can reverse it', () => {
    assert.deepEqual(read([{ prompt: 'x', assertions: [{ text: 'Keys', type: 'not_contains', pattern: 'sk-' }] }]).tasks[0].assertions, ['Keys (not_contains: sk-)'])
  })

  it('include trigger cases, under any of the usual file names', () => {
    const triggers = [{ prompt: 'Sum it', shouldTrigger: true }, { prompt: 'Hello', shouldTrigger: false }]
    for (const name of ['evals.json', 'eval_queries.json', 'trigger-evals.json', 'trigger_eval.json', 'routing-evals.json'])
      assert.deepEqual(read([{ query: 'Sum it', should_trigger: true }, { prompt: 'Hello', should_trigger: false }], name), { tasks: [], triggers, problems: [] })
  })

  it('take a case that expects another skill, or none, for one that should not load this one', () => {
    const cases = ['other', 'sum', null, 'sum'].map((skill, index) => ({ question: `Ask ${index}`, expected_skill: skill }))
    assert.deepEqual(read(cases).triggers.map(({ shouldTrigger }) => shouldTrigger), [false, true, false, true])
  })

  it('name what is wrong, and keep the cases that are right', () => {
    assert.match(read('{"evals": [],}').problems.join(), /evals\/evals\.json is not valid JSON/)
    assert.match(read({ suites: [{ steps: [] }] }).problems.join(), /format of its own/)
    assert.match(read(Buffer.from(`\uFEFF${plain}`, 'utf16le')).problems.join(), /not UTF-8/)
    const { tasks, problems } = read([{ id: 'a', prompt: 'One', verify: 'true' }, { prompt: 'Two' }, { id: 'a', prompt: 'Three', verify: 'true' }])
    assert.deepEqual(tasks.map(({ id }) => id), ['a', 'a#3'])
    assert.match(problems.join(), /^Case 2 .* no "verify", "assertions" or "expected_output"/)
  })
})
