import assert from 'node:assert/strict'
import { CardFeed } from '../../../extension/library/card-feed.ts'
import type { LibraryItem } from '../../../extension/library/cards.ts'
import { libraryPage } from '../../../extension/library/page.ts'
import { type Card, FromPage, type ToPage } from '../../../extension/library/protocol.ts'
import { arrange, type Filters, shelve } from '../../../extension/library/webview/arrange.ts'
import { layOut, slotAfterKey } from '../../../extension/library/webview/grid-layout.ts'
import { card } from './cards.ts'

const names = (cards: Card[]) => cards.map(({ name }) => name).join(' ')

describe('arranging the Library’s cards', () => {
  const cards = new Map([
    card('c', { uses: 5, lastUsedAt: 1, tokens: 10 }), card('a', { states: ['broken'], isUnused: true }),
    card('b', { uses: 1, lastUsedAt: 9, tokens: 30, states: ['injected', 'pinned'] }), card('d', { section: 'pending', tokens: 20 }),
  ].map((each) => [each.id, each]))
  const rows: [Partial<Filters>, string[] | undefined, string][] = [
    [{}, undefined, 'a b c d'],
    [{ order: 'uses' }, undefined, 'c b a d'],
    [{ order: 'recent' }, undefined, 'b c a d'],
    [{ order: 'tokens' }, undefined, 'b d c a'],
    [{ state: 'pinned' }, undefined, 'b'],
    [{ state: 'unused' }, undefined, 'a'],
    [{}, ['c', 'gone', 'a'], 'c a'],
    [{ order: 'tokens' }, ['c', 'b'], 'b c'],
  ]
  for (const [filters, matches, expected] of rows) {
    it(`gives ${expected} for ${JSON.stringify({ ...filters, matches })}`, () => {
      assert.equal(names(arrange(cards, matches, { section: 'all', state: 'any', order: 'name', ...filters })), expected)
    })
  }

  it('keeps two projects apart even where their folders have one name', () => {
    const inProject = (name: string, id: string) => card(name, { section: 'project', owner: { id, title: 'app' } })
    const shelves = shelve([card('u'), inProject('a', '/one/app'), inProject('b', '/two/app'), inProject('c', '/one/app')])
    assert.deepEqual(shelves.map((shelf) => names(shelf.cards)), ['a c', 'b', 'u'])
  })
})

describe('moving among the tickets by key', () => {
  // a b c
  // d
  // e f
  const layout = layOut(shelve([...[...'abcd'].map((name) => card(name, { section: 'pending' })), card('e'), card('f')]), 800)
  for (const [from, key, to] of [
    ['c', 'ArrowDown', 'd'], ['d', 'ArrowDown', 'e'], ['d', 'ArrowRight', 'e'], ['a', 'ArrowLeft', 'a'], ['b', 'ArrowUp', 'b'],
    ['b', 'PageDown', 'f'], ['f', 'Home', 'a'], ['a', 'End', 'f'], ['a', 'Tab', undefined],
  ]) {
    it(`${key} from ${from} leads to ${to ?? 'nothing'}`, () => {
      assert.equal(slotAfterKey(layout, layout.slots.find((slot) => slot.card.name === from)!, key!, 5)?.card.name, to)
    })
  }
})

describe('feeding cards to the page', () => {
  it('sends a large library in batches, and after that only what differs', async () => {
    const posted: ToPage[] = []
    const feed = new CardFeed(async (message) => posted.push(message))
    const send = async (cards: Card[]) => {
      await feed.send(cards.map((each) => ({ card: each }) as LibraryItem), new AbortController().signal)
      return posted.splice(0).map((message) => message.type === 'cards' && [message.changed.length, message.removed])
    }
    const many = () => Array.from({ length: 2500 }, (_, number) => card(`s${number}`))

    assert.deepEqual(await send([]), [[0, []]])
    assert.deepEqual(await send(many()), [[1000, []], [1000, []], [500, []]])
    assert.deepEqual(await send(many()), [])
    assert.deepEqual(await send([card('s1', { uses: 1 }), ...many().slice(2)]), [[1, ['s0']]])
  })
})

describe('the Library’s page', () => {
  const page = (translations = {}) =>
    libraryPage({ cspSource: 'https://files', urlOf: (path) => `https://files/${path}`, language: 'en', translations })

  it('allows only its own script, styles and pictures, under a new nonce each time', () => {
    const policy = /Content-Security-Policy" content="([^"]*)"/.exec(page())![1]
    assert.equal(policy.replace(/nonce-[^']+/, 'nonce'),
      "default-src 'none'; img-src https://files; style-src https://files; script-src 'nonce'; base-uri 'none'; form-action 'none'")
    assert.ok(!page().includes(policy))
  })

  it('does not let a translation close its element', () => {
    assert.equal(page({ 'Use <name>': '</script><!--' }).match(/<\/script>|<!--/g)?.length, 2)
  })

  for (const message of [null, 'ready', { type: 'run', command: 'workbench.action.quit' }, { type: 'choose', cardId: 1 }, { type: 'search' }]) {
    it(`refuses the message ${JSON.stringify(message)}`, () => assert.equal(FromPage.safeParse(message).success, false))
  }
})
