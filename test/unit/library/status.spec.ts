import assert from 'node:assert/strict'
import { isUnused, statusesOf } from '../../../core/library/status.ts'

const daysAgo = (days: number) => Date.now() - days * 86_400_000

describe('a skill’s status', () => {
  it('lists all that applies, most urgent first', () => {
    const skill = { path: '/a', error: { code: 'name.missing' } }
    const facts = { library: { hiddenBy: new Map() }, record: { pinned: true, unreviewedSince: 0 }, tool: { needsApproval: true } }
    assert.deepEqual(statusesOf(skill, facts), ['broken', 'unreviewed', 'unapproved', 'pinned', 'tool'])
  })

  const cases: [string, number, number | undefined, boolean, boolean][] = [
    ['old and never used', 31, undefined, false, true],
    ['old and last used long ago', 90, 31, false, true],
    ['old but used lately', 90, 29, false, false],
    ['never used but new', 29, undefined, false, false],
    ['old, never used and pinned', 90, undefined, true, false],
  ]
  for (const [title, changed, used, pinned, expected] of cases) {
    it(`is ${expected ? '' : 'not '}unused where it is ${title}`, () => {
      const usage = used === undefined ? undefined : { last: { at: new Date(daysAgo(used)).toISOString() } }
      assert.equal(isUnused({ modifiedAt: daysAgo(changed) }, { pinned }, usage), expected)
    })
  }
})
