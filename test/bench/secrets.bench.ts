import { lintSource } from '@secretlint/core'
import { rules } from '@secretlint/secretlint-rule-preset-recommend'
import { findSecrets } from '../../core/text/secrets/find.ts'
import { maskSecrets } from '../../core/text/secrets/mask.ts'
import { SECRET_FORMS, survivingPiece } from '../fixtures/secret-forms.ts'
import { TURN_LEAKS } from '../fixtures/turn-leaks.ts'
import { compare, measure, ms, ratio, withCorpus } from '../support/bench.ts'
import { corpusSkills } from '../support/corpus.ts'

const FORMS = [...SECRET_FORMS, ...TURN_LEAKS]
const config = { rules: rules.map((rule) => ({ id: rule.meta.id, rule })) }

async function secretlintFinds(content: string): Promise<boolean> {
  const { messages } = await lintSource({ source: { content, filePath: 'SKILL.md', contentType: 'text' }, options: { config } })
  performance.clearMarks()
  return messages.length > 0
}

async function count<T>(items: T[], test: (item: T) => boolean | Promise<boolean>): Promise<number> {
  let total = 0
  for (const item of items) if (await test(item)) total++
  return total
}

export default withCorpus('Secrets', async () => {
  const texts = corpusSkills().map(({ text }) => text)
  const finders = {
    'Skill Desk, warnings': (text: string) => findSecrets(text).length > 0,
    'Skill Desk, masking': (text: string) => maskSecrets(text) !== text,
    'secretlint, recommended rules': secretlintFinds,
  }
  const timings = await compare(Object.fromEntries(Object.entries(finders).map(([name, finds]) => [name, () => count(texts, finds)])), { runs: 3 })
  const rows = []
  for (const [name, finds] of Object.entries(finders)) {
    rows.push({
      scanner: name,
      [`forms noticed, of ${FORMS.length}`]: await count(FORMS, ({ text }) => finds(text)),
      [`real skills flagged, of ${texts.length}`]: await count(texts, finds),
      'time for all skills': ms(timings[name].median),
      'against secretlint': ratio(timings['secretlint, recommended rules'].median / timings[name].median),
    })
  }
  const turn = texts.join('\n')
  const growth = []
  for (const size of [20_000, 200_000, 2_000_000]) {
    growth.push({ characters: size, masking: ms((await measure(() => maskSecrets(turn.slice(0, size)), { runs: 5 })).median) })
  }
  const erased = await count(FORMS, ({ secret, text }) => !survivingPiece(secret, maskSecrets(text)))
  return [
    { title: 'Secrets', rows, note: `Masking left no part of ${erased} forms. The forms are our own tests, and the rules were tuned on these skills.` },
    { title: 'Masking by length of text', rows: growth },
  ]
})
