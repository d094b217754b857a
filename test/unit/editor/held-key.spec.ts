import assert from 'node:assert/strict'
import { isRepeat } from '../../../extension/commands/held-key.ts'

describe('presses of one key', () => {
  for (const [what, times, counted] of [
    ['all count at four a second', [0, 250, 500, 750, 1000], 5],
    ['all count where the editor was busy and two arrive together', [0, 250, 500, 990, 1000, 1250], 6],
    ['all count where three arrive together', [0, 250, 500, 1240, 1245, 1250, 1560], 7],
    ['count once for a key that repeats three times', [0, 500, 533, 566], 1],
    ['count once for a held key', [0, 500, 533, 566, 600, 633], 1],
    ['count once for a key that repeats slowly', [0, 250, 333, 416, 500], 1],
    ['count once for a key that is let go as it starts to repeat', [0, 500, 533], 1],
    ['count once for a double tap', [0, 60], 1],
  ] as const) {
    it(what, () => assert.equal(times.filter((_, index) => !isRepeat(times, index, true)).length, counted))
  }

  it('all count where two arrive together in the midst of other keys', () => assert.equal(isRepeat([0, 10], 1, false), false))
})
