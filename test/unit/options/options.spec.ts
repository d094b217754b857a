import assert from 'node:assert/strict'
import { resolveOptions } from '../../../core/library/options/options.ts'
import { readOptions, saveOptions } from '../../../core/library/options/saved-options.ts'
import { createDesk } from '../../support/desk.ts'

describe('options', () => {
  for (const [given, off, named] of [
    [{}, [], []],
    [{ minToolCalls: 'three' }, ['drafting'], ['minToolCalls']],
    [{ timeoutMs: 2 ** 40 }, ['drafting'], ['timeoutMs']],
    [{ endpoint: { baseURL: 'file:///x', model: 'm' } }, ['endpoint'], ['endpoint']],
    [{ searchToolName: 'run_code' }, ['catalog'], ['searchToolName']],
    [{ searchToolName: 'skill_load' }, ['catalog'], ['searchToolName']],
    [{ picker: 'always', minCoverage: 2 }, ['picker', 'catalog'], ['picker', 'minCoverage']],
    [{ minToolcalls: 1, model: null }, [], ['minToolcalls']],
  ]) {
    it(`${JSON.stringify(given)} turns off ${off.join(' and ') || 'nothing'}`, () => {
      const resolved = resolveOptions(given)
      assert.deepEqual([[...resolved.off], resolved.problems.map(({ option }) => option)], [off, named])
      for (const { option, message } of resolved.problems) assert.ok(message.includes(option))
    })
  }

  it('takes the editor’s settings over the row, and the row over the defaults', async () => {
    const { desk } = createDesk()
    await saveOptions(desk, 'editor', { minToolCalls: 0 })
    const { minToolCalls, enabled, maxResults } = readOptions(desk, { minToolCalls: 9, enabled: false }).values
    assert.deepEqual([minToolCalls, enabled, maxResults], [0, false, 8])
  })
})
