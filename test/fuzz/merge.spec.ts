import assert from 'node:assert/strict'
import { applyPatch } from 'diff'
import fc from 'fast-check'
import { findConflictMarker } from '../../core/text/merging/conflict-markers.ts'
import { linesOf, mergeEdits } from '../../core/text/merging/merge.ts'
import { unifiedDiff } from '../../core/text/merging/unified-diff.ts'
import { fuzz } from './fuzz.ts'
import { mutated } from './mutations.ts'

const BASE = '---\nname: deploy\ndescription: Ship it.\n---\n\n# 部署\n\n1. Build.\n2. Test.\n\n3. Tag.\n4. Push.\n'
const edited = mutated([BASE, BASE.trimEnd()], ['\n', '\r\n', 'x', '新', ' ', 'name: other\n', '5. Tell.\n', '\n\n', '=======\n', '\\ '])

describe('merging a draft onto an edited file', () => {
  fuzz('loses no line that either side wrote, and marks every conflict', {
    inputs: fc.tuple(edited, edited),
    runs: 2000,
    holds([current, draft]) {
      const { text, outcome } = mergeEdits(BASE, current, draft)
      const written = [...linesOf(current), ...linesOf(draft)].filter((line) => line && !linesOf(BASE).includes(line))
      assert.deepEqual(written.filter((line) => !text.includes(line.trimEnd())), [])
      if (outcome === 'conflict' || !text.includes('=======')) assert.equal(findConflictMarker(text) !== undefined, outcome === 'conflict')
      return outcome !== 'unchanged'
    },
  })

  fuzz('changes no byte where the draft changes nothing', {
    inputs: edited,
    runs: 2000,
    holds: (current) => assert.equal(mergeEdits(BASE, current, BASE).text, current),
  })

  fuzz('prints a diff that turns the one text into the other', {
    inputs: fc.tuple(edited, edited),
    runs: 1000,
    holds([before, after]) {
      const patch = unifiedDiff({ label: 'a', text: before }, { label: 'b', text: after })
      assert.equal(applyPatch(before, patch, { autoConvertLineEndings: false }), after)
    },
  })
})
