import assert from 'node:assert/strict'
import { readFileSync, statSync } from 'node:fs'
import { chineseFor, englishFor, simplified } from '../../../core/text/ranking/dictionary.ts'
import { searchSkills } from '../../../core/text/ranking/search.ts'
import { buildIndex } from '../../../core/text/ranking/skill-index.ts'
import { cliJson } from '../../support/cli.ts'
import { describeWithCorpus } from '../../support/corpus.ts'
import { EVERYDAY_SKILLS, writeEverydayLibrary } from '../../support/everyday-skills.ts'
import { createHome } from '../../support/home.ts'
import { runChecked } from '../../support/process.ts'
import { projectPath } from '../../support/project.ts'
import { librariesFor, promptSets } from '../../support/prompt-sets.ts'

const CHINESE_SKILLS = [
  { name: 'zhoubao', description: '根据提交记录生成周报，给团队看。' },
  { name: 'diaoyu', description: '根据潮汐和季节挑选鱼饵，给团队看。' },
]
const DICTIONARY = projectPath('dist/dictionary.json')

describe('search across languages', () => {
  const index = buildIndex([...EVERYDAY_SKILLS, ...CHINESE_SKILLS])
  const cases = [
    ['words that only the dictionary has', '花园里的植物要浇水吗', 'water-garden'],
    ['traditional characters', '幫我訂航班和旅館', 'plan-trip'],
    ['an English skill though Chinese skills share the common words', '根据团队的要求订航班和旅馆', 'plan-trip'],
    ['a Chinese skill from English', 'which bait suits this tide?', 'diaoyu'],
    ['a Chinese skill from Chinese', '这个季节用什么鱼饵', 'diaoyu'],
  ]
  for (const [behaviour, query, first] of cases) it(`finds ${behaviour}`, () => assert.equal(searchSkills(index, query)[0]?.name, first))

  it('gives the words that matched as they were typed', () => {
    assert.deepEqual(searchSkills(index, '幫我訂航班和旅館')[0].matchedTerms, ['航班', '旅館'])
  })

  it('prefers the sense that the skills use', () => {
    // 接口 is also a port and a connector.
    const skills = [
      { name: 'harbour', description: 'Book a port.' },
      ...['a', 'b', 'c'].map((name) => ({ name, description: 'Document an API.' })),
    ]
    assert.equal(searchSkills(buildIndex(skills), '接口').at(-1)?.name, 'harbour')
  })

  it('works in the CLI', async () => {
    const home = createHome()
    writeEverydayLibrary(home.userRoot, 10)
    assert.equal((await cliJson(home, ['search', '给植物浇水']))[0].name, 'water-garden')
  })

  it("works from the package's entry, which loads the dictionary only when a search crosses languages", async () => {
    const script = `
      const { buildIndex, searchSkills } = await import('dsh-skill-desk')
      const { cache } = (await import('node:module')).createRequire(process.cwd() + '/')
      const [english, chinese] = ${JSON.stringify([EVERYDAY_SKILLS, CHINESE_SKILLS])}.map((skills) => buildIndex(skills))
      const search = (index, query) => [searchSkills(index, query)[0].name, Object.keys(cache).some((path) => path.endsWith('dictionary.json'))]
      console.log(JSON.stringify([search(english, 'garden'), search(chinese, '鱼饵'), search(english, '花园')]))`
    const printed = await runChecked(process.execPath, ['--input-type=module', '--eval', script], { cwd: projectPath('.') })
    assert.deepEqual(JSON.parse(printed), [['water-garden', false], ['diaoyu', false], ['water-garden', true]])
  })
})

describe('the dictionary', () => {
  it('is under 3 MB, and carries its credit and licence', () => {
    assert.ok(statSync(DICTIONARY).size < 3_000_000)
    for (const path of [DICTIONARY, projectPath('dist/third-party-licences.txt')]) {
      assert.match(readFileSync(path, 'utf8').slice(0, 600), /CC-CEDICT.*Attribution-ShareAlike 4\.0/)
    }
  })

  it('finds every one of its words, and no other', () => {
    const tables = JSON.parse(readFileSync(DICTIONARY, 'utf8'))
    for (const [table, lookUp] of [[tables.english, englishFor], [tables.chinese, chineseFor]]) {
      const wrong = table.trimEnd().split('\n').filter((line: string) => `${line.split(':')[0]}:${lookUp(line.split(':')[0])}` !== line)
      assert.deepEqual([wrong, ['', '!', 'zzzz', '\uffff', '__proto__'].flatMap(lookUp)], [[], []])
    }
  })

  it('simplifies traditional characters and leaves simplified ones', () => {
    assert.deepEqual(['軟體測試', '著名的乾坤'].map(simplified), ['软体测试', '著名的乾坤'])
  })
})

describeWithCorpus('search across languages on real skills', function () {
  this.timeout(120_000)

  it('has the English skill in the first eight of 1,000 for 85% of Chinese prompts, and the reverse for 75%', () => {
    const { chineseForEnglish, englishForChinese, pool } = promptSets('tuning')
    const [toEnglish, toChinese] = [chineseForEnglish, englishForChinese].map((all) => librariesFor(all, pool, 1000).flatMap(({ skills, prompts }) => {
      const index = buildIndex(skills)
      return prompts.filter(({ prompt, skill }) => searchSkills(index, prompt).some((hit) => hit.skill === skill))
    }).length / all.length)
    assert.ok(toEnglish >= 0.85 && toChinese >= 0.75, `${toEnglish} and ${toChinese}`)
  })
})
