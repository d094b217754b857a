import assert from 'node:assert/strict'
import { setField } from '../../../core/text/front-matter/edit-front-matter.ts'
import { withFences } from './marked.ts'

describe('setField', () => {
  const cases: [before: string, key: string, value: unknown, after: string][] = [
    ['# top\nname: a # why\ndescription: b', 'name', 'c', '# top\nname: c # why\ndescription: b'],
    ['name: a\ndescription: >\n  b\n  c\nx: 1', 'description', 'd: e', 'name: a\ndescription: "d: e"\nx: 1'],
    ['name: a\ndescription: b', 'user-invocable', false, 'name: a\ndescription: b\nuser-invocable: false'],
    ['name: a\ntags:\n- x\ndescription: b', 'tags', undefined, 'name: a\ndescription: b'],
    ['name: a\nmetadata: {}\ndescription: b', 'metadata', { x: [1] }, 'name: a\nmetadata:\n  x:\n    - 1\ndescription: b'],
    ['name: a\ndescription: 周报\u3000', 'description', 'b', 'name: a\ndescription: b'],
    ['name: a\ndescription: b', 'description', '\u3000周报', 'name: a\ndescription: \u3000周报'],
    ['  description: b', 'name', 'a', '  name: a\n  description: b'],
  ]
  for (const [before, key, value, after] of cases) {
    it(`sets ${key} to ${JSON.stringify(value)} and changes nothing else`, () => {
      for (const saved of [(text: string) => text, (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`]) {
        assert.equal(setField(saved(withFences(before)), key, value), saved(withFences(after)))
      }
    })
  }

  it('refuses unreadable front matter, and a change that would reach another key', () => {
    assert.throws(() => setField(withFences('name: a: b'), 'name', 'c'), { name: 'Refusal' })
    assert.throws(() => setField(withFences('name: &n a\ndescription: *n'), 'name', 'c'), { name: 'Refusal' })
  })
})
