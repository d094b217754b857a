import assert from 'node:assert/strict'
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { analyse } from '../../core/text/ranking/analysis.ts'
import { Engine } from '../../core/text/ranking/engine.ts'
import { searchSkills } from '../../core/text/ranking/search.ts'
import { weightAt } from '../../core/text/ranking/segment.ts'
import { SegmentCache } from '../../core/library/search/segment-cache.ts'
import { buildIndex, slotsOf } from '../../core/text/ranking/skill-index.ts'
import { termIds } from '../../core/text/ranking/terms.ts'
import { estimateTokens } from '../../core/text/tokens.ts'
import { createHome } from '../support/home.ts'
import { fuzz } from './fuzz.ts'

const PIECES = [
  ...' \t\n\r.,;:-_/#+`~*()[\\$^\0\u0301\u200d\ufe0f\ud83d\ude00İßΣςﬁ™①ｶﾞ⼀ー。、，', '\n```\n', '\n# ', 'c++', 'C#', 'k8s', 'the', 'do', 'not for', 'Deploy',
  'deploying', 'kubernetis', 'service', 'report', 'café', 'ＡＢＣ', '𝐛𝐨𝐥𝐝', '2024', '周报', '部署', '帮我', '的', '数据库', 'メモ', '한국어', 'ไทย', 'отчёт', '__proto__',
]
const text = fc.array(fc.oneof({ arbitrary: fc.constantFrom(...PIECES), weight: 9 }, fc.string({ unit: 'binary', maxLength: 3 })), { maxLength: 40, size: 'max' })
  .chain((pieces) => fc.constantFrom(pieces.join(''), pieces.join(' ')))
const skills = fc.array(fc.record({ description: text, body: text }), { minLength: 1, maxLength: 9 })
  .map((all) => all.map((skill, n) => ({ ...skill, name: `skill-${n}` })))

describe('search, fuzzed', () => {
  fuzz('gives sound hits, best first, for any query over any skills', {
    inputs: fc.record({ skills, query: text, asYouType: fc.boolean(), maxResults: fc.integer({ min: 1, max: 10 }) }),
    runs: 500,
    holds({ skills, query, ...options }) {
      const index = buildIndex(skills)
      const hits = searchSkills(index, query, options)
      assert.deepEqual(hits, searchSkills(index, query, { ...options, maxResults: 20 }).slice(0, options.maxResults))
      assert.equal(new Set(hits.map(({ name }) => name)).size, hits.length)
      hits.forEach(({ score, coverage, matchedTerms }, rank) => {
        assert.ok(score > 0 && score <= (hits[rank - 1]?.score ?? Number.MAX_VALUE), `score ${score}`)
        assert.ok(coverage >= 0 && coverage <= 1, `coverage ${coverage}`)
        assert.ok(matchedTerms.length > 0 && !matchedTerms.includes(''))
      })
      return hits.length > 0
    },
  })

  fuzz('finds a skill by its own description', {
    inputs: skills,
    runs: 500,
    holds(skills) {
      const [{ name, description }] = skills
      if (termIds(description).length === 0) return false
      assert.ok(searchSkills(buildIndex(skills), description, { maxResults: 9 }).some((hit) => hit.name === name))
    },
  })

  fuzz('keeps every weight through packing', {
    inputs: skills,
    runs: 300,
    holds(skills) {
      const analyses = skills.map((skill) => analyse(skill, Infinity))
      const segment = slotsOf(skills, Infinity)[0].segment
      analyses.forEach(({ ids, weights }, slot) => assert.deepEqual(Array.from(ids, (id) => weightAt({ segment, slot }, id)), [...weights]))
    },
  })

  let folder: string
  before(() => { folder = join(createHome().dir, 'segments') })
  fuzz('reads a cached segment back exactly, or not at all if it is cut or has a byte changed', {
    inputs: fc.record({ skills, query: text, damage: fc.constantFrom('none', 'cut', 'flip', 'grow'), at: fc.noBias(fc.nat()), bit: fc.nat(7) }),
    runs: 200,
    holds({ skills, query, damage, at, bit }) {
      rmSync(folder, { recursive: true, force: true })
      const sources = skills.map(({ name, description }) => ({ path: name + description, stamp: '1' }))
      new SegmentCache(folder).add({ segment: slotsOf(skills, Infinity)[0].segment, sources })
      const file = join(folder, readdirSync(folder)[0])
      const bytes = readFileSync(file)
      if (damage === 'flip') bytes[at % bytes.length] ^= 1 << bit
      writeFileSync(file, damage === 'cut' ? bytes.subarray(0, at % bytes.length) : damage === 'grow' ? Buffer.concat([bytes, Buffer.alloc(bit + 1)]) : bytes)

      const cache = new SegmentCache(folder)
      Array.from(cache.load())
      const places = sources.flatMap((source) => cache.slotOf(source) ?? [])
      if (damage !== 'none') return assert.deepEqual([places, readdirSync(folder)], [[], []])
      const options = { asYouType: true }
      assert.deepEqual(searchSkills({ skills, slots: places, engine: new Engine(places) }, query, options), searchSkills(buildIndex(skills), query, options))
    },
  })
})

describe('the token estimate, fuzzed', () => {
  fuzz('is a whole number that never shrinks as text is added, and is at most two a character', {
    inputs: fc.tuple(text, text),
    runs: 2000,
    holds([start, rest]) {
      const tokens = estimateTokens(start + rest)
      assert.ok(Number.isInteger(tokens) && tokens >= estimateTokens(start) && tokens <= 2 * (start + rest).length)
    },
  })
})
