import assert from 'node:assert/strict'
import { lintSource } from '@secretlint/core'
import { rules } from '@secretlint/secretlint-rule-preset-recommend'
import { findSecrets } from '../../../core/text/secrets/find.ts'
import { maskDraftedText, maskSkill } from '../../../core/text/secrets/mask-update.ts'
import { maskSecrets } from '../../../core/text/secrets/mask.ts'
import { madeUp, SECRET_FORMS } from '../../fixtures/secret-forms.ts'
import { corpusSkills, describeWithCorpus } from '../../support/corpus.ts'

describe('finding secrets to warn of', () => {
  it('gives the exact range and kind of each', () => {
    const key = `sk-${madeUp('range', 32, 'hex')}`
    const text = `# 部署\r\nUse ${key}.\r\n\r\ncurl \\\r\n  -u me:qz7wk9x example.com`
    assert.deepEqual(findSecrets(text).map(({ start, end, kind }) => [text.slice(start, end), kind]), [[key, 'api-key'], ['qz7wk9x', 'password']])
  })

  for (const example of ['POSTGRES_PASSWORD: postgres', 'password="testpass123"', 'AKIA' + 'IOSFODNN7EXAMPLE', 'Bearer eyJhbGciOiJIUzI1NiIs...']) {
    it(`does not warn of the example ${example}`, () => assert.deepEqual(findSecrets(example), []))
  }

  it('finds every form that secretlint finds', async () => {
    const config = { rules: rules.map((rule) => ({ id: rule.meta.id, rule })) }
    let compared = 0
    for (const { form, text } of SECRET_FORMS) {
      const { messages } = await lintSource({ source: { content: text, filePath: 'SKILL.md', contentType: 'text' }, options: { config } })
      if (messages.length === 0) continue
      compared++
      assert.notDeepEqual(findSecrets(text), [], form)
    }
    assert.ok(compared >= 10, `secretlint found ${compared} forms`)
  })
})

describeWithCorpus('secrets in real skills', () => {
  it('warns of fewer than 1 in 200, and masks something in fewer than 1 in 40', () => {
    const texts = corpusSkills().map(({ text }) => text)
    assert.ok(texts.filter((text) => findSecrets(text).length > 0).length < texts.length / 200)
    assert.ok(texts.filter((text) => maskSecrets(text) !== text).length < texts.length / 40)
  })

  it('gives each back unchanged when a model returns what it was shown', () => {
    for (const { id, text } of corpusSkills()) assert.ok(maskDraftedText(maskSkill(text), [text]) === text, id)
  })
})
