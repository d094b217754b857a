import assert from 'node:assert/strict'
import { dirname, join } from 'node:path'
import { readWholeSkill } from '../../../core/features/evidence/subject/subject.ts'
import { withoutSide } from '../../../core/features/evidence/trials/blinding.ts'
import { findCompanions } from '../../../core/features/evidence/trials/companions.ts'
import { filesOfCase } from '../../../core/features/evidence/trials/run-files.ts'
import { requireSkill } from '../../../core/library/skills/skill.ts'
import { createDesk } from '../../support/desk.ts'
import { writeFile, writeSkill } from '../../support/home.ts'

describe('the other skills that a run gets', () => {
  const cases: [body: string, script: string, expected: string[]][] = [
    ['Load `style` first.', '', ['style']],
    ['Then run /style.', '', ['style']],
    ['Use the **style** skill.', '', ['style']],
    ['先用 style 技能。', '', ['style']],
    ['See [it](../common/SKILL.md).', '', ['common', 'base']],
    ['Run the script.', '. "$(dirname "$0")/../../base/lib.sh"', ['base', 'common']],
    ['Keep to the common style.', '', []],
  ]
  for (const [body, script, expected] of cases)
    it(`are [${expected}] for "${body}"`, () => {
      const { home, desk } = createDesk()
      const bodies = { tested: body, style: 'Not `base`.', common: 'Run ../base/go.sh.', base: 'See ../common/x.md.' }
      const [tested, ...others] = Object.entries(bodies).map(([name, text]) => requireSkill(desk, writeSkill(home.userRoot, name, { body: text })))
      writeFile(join(dirname(tested.path), 'scripts/run.sh'), script)
      assert.deepEqual(findCompanions(desk, [readWholeSkill(tested)], others, []).map(({ name }) => name), expected)
    })
})

describe('the answer that the grader sees', () => {
  const graded = (answer: string) => withoutSide({ answer, steps: [] } as never, ['release-notes']).answer

  for (const mention of ['Following the release-notes skill, ', 'Using the Release Notes skill, ', 'With the skill `release-notes`, ', 'Per the skill, ', 'As the skill says, ', '按照 `release-notes` 技能，', '根据该技能，'])
    it(`lacks "${mention}"`, () => assert.equal(graded(`${mention}it is done.`), 'it is done.'))

  for (const answer of ['Kubernetes is the missing skill. Python is a required skill, and SQL is not a required skill.', 'The skill that she lacks is Go.', '使用 Python 技能'])
    it(`keeps "${answer}"`, () => assert.equal(graded(answer), answer))
})

describe('the place of a case’s file', () => {
  const files = new Map([['evals/files/in.csv', { state: { hash: '' } }]])
  for (const written of ['evals/files/in.csv', 'files/in.csv'])
    for (const named of ['in.csv', 'files/in.csv', 'evals/files/in.csv'])
      it(`is ${named} if the prompt says so, for ${written}`, () => {
        assert.deepEqual([...filesOfCase({ files: [written], prompt: `Sum ${named}.` } as never, files).found.keys()], [named])
      })
})
