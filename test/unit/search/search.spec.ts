import assert from 'node:assert/strict'
import { ExampleList, withExamples } from '../../../core/text/ranking/examples.ts'
import { searchSkills } from '../../../core/text/ranking/search.ts'
import { buildIndex } from '../../../core/text/ranking/skill-index.ts'
import { describeWithCorpus } from '../../support/corpus.ts'
import { fillerSkills } from '../../support/everyday-skills.ts'
import { answerableQueries, retrievalScores, searchableCorpus } from '../../support/retrieval.ts'

const SKILLS = [
  { name: 'deploy-service', description: 'Roll out a service to Kubernetes.', body: 'Apply the manifests, then watch the canary.' },
  { name: 'rollback', description: 'Undo a bad release. Do not use for a Kubernetes rollout.', body: 'Revert the tag.' },
  { name: 'weekly-report', description: '根据提交记录生成周报。', body: '按项目归纳本周完成的工作，做个小结。' },
  { name: 'invoice-totals', description: 'Add up invoices from a spreadsheet.', whenToUse: 'At the quarter close.', body: '' },
  { name: 'cpp-style', description: 'Style rules for C++ code.' },
  { name: 'c-style', description: 'Style rules for C code.' },
  { name: 'cafe-menu', description: 'Organize an excellent café menu.' },
  { name: 'help-me', description: 'Ask the user a question.' },
  { name: 'otchet', description: 'Еженедельный отчёт по продажам.' },
  { name: 'gijiroku', description: '会議のメモをまとめる。' },
]
const index = buildIndex(SKILLS)
const names = (query: string, options = {}) => searchSkills(index, query, options).map(({ name }) => name)

describe('searchSkills', () => {
  const cases: [behaviour: string, query: string, first: string][] = [
    ['another form of a word', 'deploying', 'deploy-service'],
    ['a word of the body', 'canary', 'deploy-service'],
    ['a word of whenToUse', 'quarter', 'invoice-totals'],
    ['what a skill is for before what another is not for', 'kubernetes', 'deploy-service'],
    ['a Chinese sentence', '帮我写一下这周的周报', 'weekly-report'],
    ['one Chinese character', '周', 'weekly-report'],
    ['an English skill from Chinese', '统计发票', 'invoice-totals'],
    ['a Chinese skill from English', 'commits', 'weekly-report'],
    ['full-width letters in any case', 'ＫＵＢＥＲＮＥＴＥＳ', 'deploy-service'],
    ['a slip of the finger', 'kubernetis', 'deploy-service'],
    ['the start of a word', 'spreadsh', 'invoice-totals'],
    ['C++ apart from C', 'c++ rules', 'cpp-style'],
    ['a word whatever its accents', 'CAFÉ', 'cafe-menu'],
    ['a name made of stop words', '/help-me', 'help-me'],
    ['a name from its abbreviation', 'k8s', 'deploy-service'],
    ['a spreadsheet for Excel, and not what is excellent', 'excel', 'invoice-totals'],
    ['the English subject of a Chinese request', '做个canary', 'deploy-service'],
    ['a British spelling', 'organising', 'cafe-menu'],
    ['Cyrillic', 'отчет', 'otchet'],
    ['Japanese', 'メモ', 'gijiroku'],
    ['the request after a long paste', `${'lorem ipsum '.repeat(50_000)} now add up the invoices`, 'invoice-totals'],
  ]
  for (const [behaviour, query, first] of cases) it(`finds ${behaviour}`, () => assert.equal(names(query)[0], first))

  const prompts: [behaviour: string, prompt: (aside: string, subject: string) => string][] = [
    ['what is asked after the situation', (aside, subject) => `Our ${aside} is late. Check the ${subject}.`],
    ['what is asked before the situation', (aside, subject) => `Check the ${subject}. The ${aside} is late.`],
    ['what is asked before a thank-you', (aside, subject) => `Late ${aside} here. Check the ${subject}. Thanks a lot!`],
    ['what is asked, and not what is pasted', (aside, subject) => `\`\`\`\n${aside} failed\n\`\`\`\r\nCheck the ${subject}`],
  ]
  for (const [behaviour, prompt] of prompts) {
    it(`goes by ${behaviour}`, () => {
      const twins = buildIndex(['okapi', 'tapir'].map((animal) => ({ name: `${animal}-care`, description: `Look after an ${animal}.` })))
      assert.deepEqual([prompt('okapi', 'tapir'), prompt('tapir', 'okapi')].map((each) => searchSkills(twins, each)[0].name), ['tapir-care', 'okapi-care'])
    })
  }

  it('does not let a word that is in the requests of many skills outweigh a skill that has no requests', () => {
    const skills = [{ name: 'minutes', description: 'Sum up a meeting.', body: `Send it to the team by Friday. ${'Take notes. '.repeat(1000)}` }, ...fillerSkills(9)]
    const served = new ExampleList()
    for (let position = 1; position < skills.length; position++) served.add(position, 'Our team has a deadline on Friday')
    assert.equal(searchSkills(withExamples(buildIndex(skills), served, []), 'for the team, by Friday')[0].name, 'minutes')
  })

  for (const query of ['', '  ', '?!', 'the of and', 'zzzqqq', '__proto__ constructor']) {
    it(`finds nothing for ${JSON.stringify(query)}`, () => assert.deepEqual(names(query), []))
  }

  it('searches an empty library', () => assert.deepEqual(searchSkills(buildIndex([]), 'deploy', { asYouType: true }), []))

  it('labels a hit by the share of the query that it has, and hides none', () => {
    const matchOf = (query: string, options = {}) => searchSkills(index, query, options).map(({ match, confident }) => [match, confident])
    assert.deepEqual(matchOf('canary manifests'), [['confident', true]])
    assert.deepEqual(matchOf('canary giraffe zebra'), [['approximate', false]])
    assert.deepEqual(matchOf('canary giraffe zebra walrus otter'), [['weak', false]])
    assert.deepEqual(matchOf('roll out a service to the giraffe')[0], ['confident', true])
    assert.deepEqual(matchOf('roll out a service to the giraffe', { minCoverage: 0.9 }).slice(0, 1), [['approximate', false]])
    assert.deepEqual(matchOf('canary giraffe zebra', { approxMinCoverage: 0.4 }), [['weak', false]])
  })

  it('is not confident of a hit far below the best', () => {
    const pdfs = buildIndex([{ name: 'pdf-merge', description: 'Join PDF files.', body: 'Open each PDF.' }, { name: 'print-pdf-pages', description: 'Print a PDF.', body: 'Open each PDF.' }])
    const confident = (scoreRatio: number) => searchSkills(pdfs, 'pdf', { scoreRatio }).map((hit) => hit.confident)
    assert.deepEqual([confident(0), confident(0.99)], [[true, true], [true, false]])
  })

  it('is confident of a skill that has either half of a query in two languages', () => {
    assert.equal(searchSkills(index, '金丝雀灰度上新 canary manifests')[0].match, 'confident')
  })

  it('gives the words that matched as they were typed', () => {
    assert.deepEqual(searchSkills(index, 'deploying giraffe canary')[0].matchedTerms, ['deploying', 'canary'])
    assert.deepEqual(searchSkills(index, '看看提交记录')[0].matchedTerms, ['提交记录'])
  })

  it('completes the last word while it is typed, even from a stop word', () => {
    assert.deepEqual(names('in'), [])
    assert.deepEqual(names('in', { asYouType: true }), ['invoice-totals'])
  })

  it('gives as many hits as are asked for, eight by default', () => {
    const many = buildIndex(Array.from({ length: 300 }, (_, n) => ({ name: `job-${n}`, description: 'Restart the printer.' })))
    assert.deepEqual([undefined, 0, 3, 1000, Infinity].map((maxResults) => searchSkills(many, 'printer', { maxResults }).length), [8, 0, 3, 300, 300])
  })
})

describe('buildIndex', () => {
  it('indexes as much of a body as bodyIndexChars says', () => {
    const found = (bodyIndexChars: number) => ['manifests', 'canary']
      .map((word) => searchSkills(buildIndex(SKILLS, { bodyIndexChars }), word).length)
    assert.deepEqual([found(0), found(20), found(100)], [[0, 0], [1, 0], [1, 1]])
  })

  it('finds each skill by its own word, in segments of every size', () => {
    for (const size of [1, 2, 3, 511, 513, 1100]) {
      const skills = Array.from({ length: size }, (_, n) => ({ name: `job-${n}`, description: 'A chore.', body: `Marker${n}x` }))
      const many = buildIndex(skills)
      assert.deepEqual(skills.map((_, n) => searchSkills(many, `marker${n}x`).map(({ name }) => name).join()), skills.map(({ name }) => name))
    }
  })

  it('indexes the whole of a body with 200,000 different words, and the next skill as usual', () => {
    const body = Array.from({ length: 200_000 }, (_, n) => `w${n}x`).join(' ')
    const both = buildIndex([{ name: 'huge', description: 'Big.', body }, { name: 'tiny', description: 'Small.', body: 'Okapi' }])
    assert.deepEqual(['w0x', 'w199999x', 'okapi'].map((word) => searchSkills(both, word).map(({ name }) => name)), [['huge'], ['huge'], ['tiny']])
  })

  it('gets through a body and a query of a million combining marks', function () {
    // Normalised in one piece, they take minutes.
    this.timeout(60_000)
    const marks = `a${'\u0301\u0316'.repeat(500_000)} okapi`
    assert.equal(searchSkills(buildIndex([{ name: 'marks', description: 'Odd.', body: marks }]), marks).length, 1)
  })

  it('finds a word with a letter that grows longer in lower case', () => {
    assert.equal(searchSkills(buildIndex([{ name: 'city', description: 'İzmir' }]), 'izmir').length, 1)
  })

  it('analyses only the skill that changed', () => {
    const skills = structuredClone(SKILLS)
    const before = buildIndex(skills)
    skills[0].body = 'Watch the giraffe.'
    const after = buildIndex(skills)
    assert.deepEqual(after.slots.map((place, at) => place === before.slots[at]), skills.map((_, at) => at > 0))
    assert.deepEqual(['giraffe', 'canary'].map((word) => searchSkills(after, word).length), [1, 0])
    assert.equal(searchSkills(before, 'canary').length, 1)
  })
})

describeWithCorpus('search on real skills and queries', () => {
  it('has the right skill first for 74% of queries and in the first eight for 94.5%', () => {
    const real = buildIndex(searchableCorpus())
    const { hitAt1, recallAt8 } = retrievalScores((query) => searchSkills(real, query).map(({ skill }) => skill.id))
    assert.ok(hitAt1 >= 74 && recallAt8 >= 94.5, `hit@1 ${hitAt1}, recall@8 ${recallAt8}`)
  })

  it('gives the same first hits however many are asked for', () => {
    const real = buildIndex(searchableCorpus())
    for (const { query } of answerableQueries().filter((_, at) => at % 10 === 0)) {
      const first = (maxResults: number) => searchSkills(real, query, { maxResults }).slice(0, 3).map(({ name, match }) => `${name} ${match}`)
      assert.deepEqual(first(3), first(500))
    }
  })
})
