import assert from 'node:assert/strict'
import { LiveSearch } from '../../../extension/search/live-search.ts'
import { waitFor } from '../../support/wait.ts'
import { searchByName } from '../../../core/text/name-search.ts'

describe('searching names and descriptions', () => {
  const skills = [
    { name: 'make-slides', description: 'Create a deck for a talk.' },
    { name: 'pdf-forms', description: 'Create and fill PDF forms.' },
    { name: 'notes', description: 'Create notes from slides, in C++ too.' },
    { name: 'weekly', description: '根据提交记录生成周报。' },
    { name: 'bare' },
  ]
  for (const [what, query, expected] of [
    ['put a name before a description', 'slides', ['make-slides', 'notes']],
    ['weigh a rare word above a common one', 'create talk', ['make-slides', 'notes', 'pdf-forms']],
    ['ignore case, and match an unfinished word', 'PDF fo', ['pdf-forms', 'make-slides']],
    ['forgive a typo', 'slidez', ['make-slides', 'notes']],
    ['find the middle of a word', 'eekl', ['weekly']],
    ['find Chinese inside a sentence', '帮我写周报', ['weekly']],
    ['find one Chinese character', '报', ['weekly']],
    ['find English from Chinese', '幻灯片', ['make-slides', 'notes']],
    ['find Chinese from English', 'commits', ['weekly']],
    ['take no sign for a pattern', '(.*[ bare', ['bare']],
    ['find nothing for signs alone', '.*', []],
  ] as const) {
    it(what, () => assert.deepEqual(searchByName(skills, query, (skill) => skill).map(({ name }) => name), expected))
  }

  it('can ask for every word of a query in the other language', () => {
    const found = (query: string) => searchByName(skills, query, (skill) => skill, { needsEveryWord: true }).map(({ name }) => name)
    assert.deepEqual(['幻灯片笔记', 'pdf 表单', 'pdf 幻灯片', '港口'].map(found), [['notes'], ['pdf-forms'], [], []])
  })

  it('can ask for every word', () => {
    assert.deepEqual(searchByName(skills, 'create slid', (skill) => skill, { needsEveryWord: true }).map(({ name }) => name), ['make-slides', 'notes'])
  })
})

describe('searching as a person types', () => {
  function start() {
    const shown: string[] = []
    const answers: (() => void)[] = []
    const worker = { run: () => new Promise((resolve) => answers.push(() => resolve([]))) }
    const search = new LiveSearch(worker as never, { maxResults: 5, withCandidates: false }, (query, found) => shown.push(`${query}: ${found ? 'hits' : 'rough'}`))
    return { search, shown, answers }
  }

  it('shows rough matches while the index is built, and then the hits for the latest query only', async () => {
    const { search, shown, answers } = start()
    const asked = [search.ask('sl'), search.ask('slides')]
    await waitFor('rough matches', () => shown.length > 0)
    for (const answer of answers.toReversed()) answer()
    await Promise.all(asked)
    assert.deepEqual(shown, ['slides: rough', 'slides: hits'])
  })

  it('drops an answer once the words are deleted', async () => {
    const { search, shown, answers } = start()
    const asked = [search.ask('slides'), search.ask('')]
    for (const answer of answers) answer()
    await Promise.all(asked)
    assert.deepEqual(shown, [])
  })
})
