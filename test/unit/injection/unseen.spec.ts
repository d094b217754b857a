import assert from 'node:assert/strict'
import { hasUnseenChange } from '../../../core/features/offering/injection/unseen.ts'

describe('whether a save carries a change that the person has not seen', () => {
  const cases: [title: string, loaded: string, saved: string, seen: string, unseen: boolean][] = [
    ['the person’s own edit, on screen or not', 'a b c', 'a b c x', 'a', false],
    ['a line from the disk that was shown', 'a b c x', 'a b c x', 'c x', false],
    ['a line from the disk that was not shown', 'a b c x', 'y a b c x', 'y a', true],
    ['a line from the disk that the save drops', 'a b c x', 'a b c', 'a', false],
    ['a removal at a place that was shown', 'a c', 'a c', 'c', false],
    ['a removal at a place that was not shown', 'a c', 'a c', 'a', true],
    ['a removal at the end', 'a b', 'a b', 'a', true],
    ['lines that were swapped', 'a c b', 'a c b', 'a', true],
  ]
  for (const [title, loaded, saved, seen, unseen] of cases) {
    it(`${unseen ? 'it does' : 'it does not'} for ${title}`, async () => {
      const texts = { approved: 'a\r\nb\r\nc\r\n', loaded: `${loaded.replaceAll(' ', '\n')}\n`, saved: `${saved.replaceAll(' ', '\n')}\n` }
      assert.equal(await hasUnseenChange(texts, new Set(seen.split(' '))), unseen)
    })
  }
})
