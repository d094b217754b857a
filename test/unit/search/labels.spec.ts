import assert from 'node:assert/strict'
import { searchSkills } from '../../../core/text/ranking/search.ts'
import { buildIndex } from '../../../core/text/ranking/skill-index.ts'
import { isFollowUp, isSmallTalk } from '../../../core/text/ranking/small-talk.ts'
import { describeWithCorpus } from '../../support/corpus.ts'
import { EVERYDAY_SKILLS } from '../../support/everyday-skills.ts'
import { librariesFor, promptLines, promptSets } from '../../support/prompt-sets.ts'

describe('the kind of a prompt', () => {
  const cases: [prompt: string, smallTalk: boolean, followUp: boolean][] = [
    ['Hello!', true, false], ['what is 2+2?', true, false], ['谢谢，辛苦了', true, false], ['算了', true, false], ['你能做什么', true, false],
    ['Go on.', true, true], ['go  on', true, true], ['yes please', true, true], ['继续', true, true], ['好的，接着做', true, true],
    ['the same for staging', false, true], ['ok, deploy it', false, true], ['the second option please', false, true],
    ['Hola, ¿cómo estás?', true, false], ['Bonjour, ça va ?', true, false], ['Obrigado, tudo bem?', true, false],
    ['go', false, false], ['hello-world', false, false], ['deploy', false, false], ['周报', false, false], ['отчёт', false, false],
    ['ok, now write a migration that renames the orders table', false, false],
  ]
  for (const [prompt, ...kinds] of cases) it(`is told for "${prompt}"`, () => assert.deepEqual([isSmallTalk(prompt), isFollowUp(prompt)], kinds))
})

describe('the labels of hits', () => {
  const index = buildIndex(EVERYDAY_SKILLS)

  for (const prompt of ['hello', '继续', 'continue', 'what is 2+2?', 'is the oldest tree in a garden in France?']) {
    it(`are not confident for "${prompt}", which shares words with a skill`, () => {
      const hits = searchSkills(index, prompt)
      assert.deepEqual([hits.length > 0, hits.some(({ confident }) => confident)], [true, false])
    })
  }

  it('are confident of a name that is a word of conversation', () => {
    assert.equal(searchSkills(buildIndex([{ name: 'continue', description: 'Pick up the work.' }]), 'continue')[0].confident, true)
  })

  it('are confident of a clear winner, and not of one of two twins', () => {
    const prompt = 'Could you add up the invoices for March?'
    const twins = buildIndex([...EVERYDAY_SKILLS, { ...EVERYDAY_SKILLS[3], name: 'invoice-sums' }])
    assert.deepEqual([index, twins].map((each) => searchSkills(each, prompt)[0].match), ['confident', 'approximate'])
  })
})

describeWithCorpus('the labels on real skills', function () {
  this.timeout(120_000)

  for (const size of [200, 1000]) {
    it(`have "confident" right nine times in ten among ${size}, with prompts that no skill is for`, () => {
      const { authors, smallTalk, pool } = promptSets('tuning')
      const negatives = [...smallTalk, ...promptLines('tuning', 'no-skill-fits')].map((prompt) => ({ prompt, skill: undefined }))
      const confident = librariesFor(authors, pool, size).flatMap(({ skills, prompts }) => {
        const index = buildIndex(skills)
        return [...prompts, ...negatives].flatMap(({ prompt, skill }) => searchSkills(index, prompt).filter((hit) => hit.confident).map((hit) => hit.skill === skill))
      })
      const right = confident.filter(Boolean).length
      assert.ok(right >= 0.9 * confident.length && right >= 0.45 * authors.length, `${right} of ${confident.length}`)
    })
  }
})
