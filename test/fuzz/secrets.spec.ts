import assert from 'node:assert/strict'
import fc from 'fast-check'
import { Cues, SiftedText } from '../../core/text/secrets/cues.ts'
import { findSecrets, findSuspects } from '../../core/text/secrets/find.ts'
import { maskJson } from '../../core/text/secrets/mask-json.ts'
import { maskDraftedText, maskSkill } from '../../core/text/secrets/mask-update.ts'
import { maskSecrets } from '../../core/text/secrets/mask.ts'
import { Placeholders } from '../../core/text/secrets/placeholders.ts'
import { SECRET_FORMS, survivingPiece } from '../fixtures/secret-forms.ts'
import { TURN_LEAKS } from '../fixtures/turn-leaks.ts'
import { fuzz } from './fuzz.ts'
import { mutated } from './mutations.ts'

const FORMS = [...SECRET_FORMS, ...TURN_LEAKS]
const PIECES = [
  ...' \t\n\r"\'`\\:=,;|/@#!$%&*()[]{}<>-_.0aZ\0：，密😀', '\\"', '\\n', '\\u00', '\\ud83d', '%3A', '%7F', '&quot;', '\x1b[0m', '  ', ' / ', '\n\n', '\n  - ',
  'password', 'password=', '密码', 'token: ', 'admin', 'log in ', 'data:\n', '://', 'Bearer ', 'Cookie: a=', 'curl -u ', '[REDACTED]', 'S3cret!x', 'hunter2x',
]
const slipped = mutated(FORMS.map(({ text }) => text), PIECES)
const text = fc.tuple(fc.array(slipped, { minLength: 1, maxLength: 3 }), fc.constantFrom('\n', ' ', '')).map(([parts, gap]) => parts.join(gap))

describe('secrets, fuzzed', () => {
  fuzz('are found as stretches of the text, and warnings in order', {
    inputs: text,
    runs: 2000,
    holds(text) {
      const suspects = findSuspects(text)
      for (const { start, end } of suspects) assert.ok(start >= 0 && start < end && end <= text.length, `${start} to ${end}`)
      findSecrets(text).forEach(({ start, end }, index, all) => assert.ok(start >= (all[index - 1]?.end ?? 0) && start < end && end <= text.length))
      return suspects.length > 0
    },
  })

  fuzz('get no placeholder that the skill already held', {
    inputs: text,
    runs: 1000,
    holds(text) {
      assert.equal(new Placeholders(text).putIn(text, text), text)
      return new Placeholders(text).putIn(text, '') !== text
    },
  })

  fuzz('stay masked whatever paragraphs stand around them', {
    inputs: fc.record({ before: slipped, form: fc.constantFrom(...FORMS), after: slipped }),
    runs: 1000,
    holds({ before, form: { text, secret }, after }) {
      if (survivingPiece(secret, before + after)) return false
      assert.equal(survivingPiece(secret, maskSecrets(`${before}\n\nSo far so good.\n\n${text}\n\n${after}`)), undefined)
    },
  })

  fuzz('come back when a model returns the skill that it was shown', {
    inputs: text,
    runs: 1000,
    holds: (skill) => assert.equal(maskDraftedText(maskSkill(skill), [skill]), skill),
  })

  fuzz('leave a JSON value its shape', {
    inputs: fc.array(fc.oneof(text, fc.jsonValue({ maxDepth: 2 })), { maxLength: 4 }),
    runs: 500,
    holds: (value) => assert.deepEqual(maskJson(value).map((item) => typeof item), value.map((item) => typeof item)),
  })

  const pattern = /pass(?:word)?|\bpw\b|[sr]k_|密[码碼]|:\$|%3[AD]|\x1b\[|-p |abab/gi // eslint-disable-line no-control-regex
  const cues = new Cues(new RegExp(pattern.source, 'i'))
  fuzz('have their cues found by the sieve exactly where the pattern matches', {
    inputs: fc.array(fc.constantFrom(...PIECES, 'PW', 'pass', 'SK_', 'rk', '码', ':$', '-p', 'ab')).map((pieces) => pieces.join('')),
    runs: 3000,
    holds(text) {
      const found: number[] = []
      new SiftedText(text).atEach(cues, ({ index }, end) => { found.push(index); return end })
      assert.deepEqual(found, [...text.matchAll(pattern)].map(({ index }) => index))
      return found.length > 0
    },
  })
})
