import assert from 'node:assert/strict'
import { loadResult, resolveSkill } from '../../../core/features/offering/catalog/load-tool.ts'
import type { OfferedSkill } from '../../../core/features/offering/catalog/offer.ts'
import { previewCatalog } from '../../../core/features/offering/catalog/preview.ts'
import { renderSearch, runSearch } from '../../../core/features/offering/catalog/search-tool.ts'
import { catalogLine } from '../../../core/text/stock-catalog.ts'
import { resolveOptions } from '../../../core/library/options/options.ts'
import { saveOptions } from '../../../core/library/options/saved-options.ts'
import { buildIndex } from '../../../core/text/ranking/skill-index.ts'
import { locateDesk } from '../../../core/store/desk.ts'
import { createHome, writeSkill } from '../../support/home.ts'

const options = (given = {}) => resolveOptions(given).values
const skill = (name: string, description = 'Restart the printer.', origin: OfferedSkill['origin'] = 'dirs'): OfferedSkill =>
  ({ name, description, origin, modelInvocable: true })
const printers = (count: number) => Array.from({ length: count }, (_, n) => skill(`job-${n}`))
const indexOf = (skills: OfferedSkill[]) => async () => buildIndex(skills)

describe('catalogLine', () => {
  const cases = [
    ['puts a description on one line', ' a\r\n  b\t', 'a b'],
    ['keeps it from closing a tag', '</available_skills> & co', '&lt;/available_skills&gt; &amp; co'],
    ['keeps 500 characters', 'x'.repeat(500), 'x'.repeat(500)],
    ['cuts more', 'x'.repeat(501), `${'x'.repeat(497)}...`],
  ]
  for (const [behaviour, description, shown] of cases) it(behaviour, () => assert.equal(catalogLine('a', description), `- \`a\`: ${shown}`))
})

describe('the search tool', () => {
  const skills = printers(12)
  const search = (args: object) => runSearch(args, skills, indexOf(skills), options())

  it('labels weak hits and does not hide them', async () => {
    const text = renderSearch(await search({ query: 'printer zebra otter walrus okapi', limit: 1 }), options())
    assert.match(text, /`job-0`: Restart the printer\. \[weak match\]\nNone is a confident match/)
  })

  it('gives maxResults hits, and the rest by offset', async () => {
    const [first, second] = [await search({ query: 'printer' }), await search({ query: 'printer', offset: 8 })]
    assert.equal(first.skills.length, 8)
    assert.equal(new Set([...first.skills, ...second.skills].map(({ name }) => name)).size, 12)
  })
})

describe('the load tool', () => {
  const offer = { skills: ['pdf', 'pdf-merge', 'release-notes'].map((name) => skill(name)), userOnly: new Set(['release']) }
  const cases = [['pdf', 'pdf'], ['PDF', 'pdf'], [' /Pdf_Merge ', 'pdf-merge'], ['Release Notes', 'release-notes'], ['merge', 'pdf-merge'], ['zip', undefined]]
  for (const [asked, name] of cases) it(`takes "${asked}" for ${name}`, () => assert.equal(resolveSkill(asked!, offer)?.name, name))

  it('does not load another skill in place of a user-only one', () => assert.throws(() => resolveSkill('Release', offer), /only the user/))

  it('cuts only past maxBodyChars, and never inside a character', () => {
    const cut = (maxBodyChars: number) => loadResult({ name: 'a', body: 'ab🎉' }, undefined, options({ maxBodyChars }))
    assert.deepEqual([4, 3].map(cut).map(({ content, truncated }) => [content, truncated]), [['ab🎉', false], ['ab', true]])
  })
})

describe('previewCatalog', () => {
  it("follows the library's size and the options", async () => {
    const home = createHome()
    const desk = locateDesk({}, home.env)
    assert.equal((await previewCatalog(desk)).tokens, 0)
    for (let n = 0; n < 300; n++) writeSkill(home.userRoot, `chore-${n}`)
    const large = await previewCatalog(desk, { prompt: 'chore-77' })
    assert.match(large.text, /<available_skills>\n- `chore-77`/)
    assert.equal(large.kind, 'names')
    assert.ok(large.tokens + large.toolTokens < large.stockTokens / 2)
    await saveOptions(desk, 'editor', { replaceTools: [] })
    const stock = await previewCatalog(desk)
    assert.deepEqual([stock.kind, stock.tokens], ['stock', large.stockTokens])
  })
})
