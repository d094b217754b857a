import assert from 'node:assert/strict'
import { readGrades } from '../../../core/features/evidence/trials/grading.ts'
import { judgeScores } from '../../../core/features/evidence/trials/verdict.ts'
import { shareCalled } from '../../support/simulated-trials.ts'

describe('a trial’s verdict', () => {
  const verdictOf = (...cases: [number[], number[]][]) => judgeScores(cases.map(([tested, baseline]) => ({ tested, baseline }))).verdict

  it('needs a lead that chance rarely gives', () => {
    assert.equal(verdictOf([[1, 1, 1], [0, 0, 0]]), 'better')
    assert.equal(verdictOf([[0, 0, 0], [1, 1, 1]]), 'worse')
    assert.equal(verdictOf([[1, 1, 1], [0, 0, 1]]), 'unclear')
    assert.equal(verdictOf([[1, 1], [0, 0]]), 'unclear')
    assert.equal(verdictOf([[0.8, 1, 0.8], [0.4, 0.2, 0.4]], [[1, 1, 0.5], [0.5, 0, 0]]), 'better')
  })

  it('does not compare an easy case with a hard one when runs are missing', () => {
    assert.equal(verdictOf([[1, 1, 1, 1, 1, 1], [1]], [[0], [0, 0, 0, 0, 0, 0]], [[1, 1, 1], []]), 'unclear')
    assert.equal(verdictOf(), 'unclear')
  })

  it('calls a skill with no effect better or worse in under 5% of simulated trials, and finds a large effect', () => {
    for (const [cases, runs, checks] of [[1, 3, 1], [2, 3, 1], [3, 3, 4], [8, 3, 1], [4, 5, 3]])
      assert.ok(shareCalled({ cases, runs, checks, effect: 0, trials: 1500 }) < 0.05, `${cases} cases of ${runs} runs`)
    assert.ok(shareCalled({ cases: 8, runs: 3, checks: 4, effect: 0.4, trials: 200 }) > 0.8)
  })
})

describe('a grader’s reply', () => {
  const gradesIn = (reply: string) => readGrades(reply, ['One', 'Two'])?.map(({ passed }) => passed)

  it('is read in the forms that models write', () => {
    for (const reply of ['1. PASS: a\n2. FAIL: b', '**1.** Passed — a\r\n**2.** **FAIL**', '| 2 | FAIL | b |\n| 1 | PASS | a |', 'PASS\nFAIL', '<think>1. FAIL</think>Assertion 1: PASS\nAssertion 2: FAIL'])
      assert.deepEqual(gradesIn(reply), [true, false], reply)
  })

  it('is not guessed at', () => {
    for (const reply of ['1. PASS', 'All good.', '1. PASS\n2. PASS\n2. FAIL']) assert.equal(gradesIn(reply), undefined, reply)
  })
})
