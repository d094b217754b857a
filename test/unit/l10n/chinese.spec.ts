import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { projectPath } from '../../support/project.ts'
import { findMessageCalls, type MessageCall } from './literals.ts'

type Bundle = Record<string, string>

/** The one Chinese term for each of the product's words. */
const TERMS: [RegExp, string][] = [
  [/\bskills?\b/i, '技能'], [/\broots?\b/i, '根目录'], [/\bcandidates?\b/i, '候选'], [/\bshel(f|ves)\b/i, '书架'],
  [/\bselection\b/i, '注入列表'], [/\bjournal\b/i, '操作记录'], [/\bcatalog\b/i, '技能清单'], [/\bsessions?\b/i, '会话'],
  [/\binject(ed|ing|ion)?\b/i, '注入'], [/\baccept(ed|ing)?\b/i, '接受'], [/\bagent\b/i, '智能体'],
]
/** Names, paths and code, which stay as they are. */
const VERBATIM = /Skill Desk|skill[-_][a-z]+|SKILL\.md|`[^`]*`|\(command:[^)]*\)|\S*\/skills\S*/g

const readBundle = (file: string) => JSON.parse(readFileSync(projectPath(file), 'utf8')) as Bundle
const slotsOf = (text: string) => (text.match(/\{\d+\}|\(command:[^)]*\)|\$\([\w~-]+\)/g) ?? []).sort()

describe('the Chinese translation', () => {
  let calls: MessageCall[]
  before(() => { calls = findMessageCalls() })

  it('can reach every message, since each is one plain string with a value for each placeholder', () => {
    const faulty = calls.filter(({ literal, values }) =>
      literal === undefined || (values !== undefined && new Set(literal.match(/\{\d+\}/g)).size !== values))
    assert.deepEqual(faulty, [])
  })

  const sources: [string, () => Bundle][] = [
    ['l10n/bundle.l10n.zh-cn.json', () => Object.fromEntries(calls.flatMap(({ literal }) => (literal ? [[literal, literal]] : [])))],
    ['package.nls.zh-cn.json', () => readBundle('package.nls.json')],
  ]
  for (const [file, readEnglish] of sources) {
    describe(file, () => {
      const chinese = readBundle(file)
      const pairs = () => Object.entries(readEnglish()).filter(([key]) => chinese[key]).map(([key, english]) => [english, chinese[key]])

      it('misses no entry', () => assert.deepEqual(Object.keys(readEnglish()).filter((key) => !chinese[key]), []))

      it('has no stale entry', () => {
        const english = readEnglish()
        assert.deepEqual(Object.keys(chinese).filter((key) => !Object.hasOwn(english, key)), [])
      })

      it('keeps every placeholder, command link and icon', () => {
        assert.deepEqual(pairs().filter(([english, translated]) => String(slotsOf(english)) !== String(slotsOf(translated))), [])
      })

      it('uses one term for each of the product’s words', () => {
        const strays = pairs().filter(([english, translated]) =>
          TERMS.some(([word, term]) => word.test(english.replace(VERBATIM, '')) && !translated.includes(term)))
        assert.deepEqual(strays, [])
      })
    })
  }
})
