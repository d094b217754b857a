import assert from 'node:assert/strict'
import { lintSource } from '@secretlint/core'
import { rules } from '@secretlint/secretlint-rule-preset-recommend'
import { findSecrets } from '../../../core/secrets/find.ts'
import { madeUp, SECRET_FORMS } from '../../fixtures/secret-forms.ts'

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
