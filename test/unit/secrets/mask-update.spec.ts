import assert from 'node:assert/strict'
import { maskDraftedText, maskSkill } from '../../../core/text/secrets/mask-update.ts'
import { MASK } from '../../../core/text/secrets/mask.ts'

const base = '# Deploy\n\nRun `mysql -pqz7wk9x`.\nDB_PASSWORD=first1x\nDB_PASSWORD=second2x\n'

describe('masking an update', () => {
  it('shows the model none of the secrets in the skill', () => assert.doesNotMatch(maskSkill(base), /qz7wk9x|first1x|second2x/))

  it('puts back what the masks stand for, wherever the model moved them', () => {
    const edit = (text: string) => text.replace('Run `mysql', 'First run `mysql -h db').split('\n').reverse().join('\n')
    assert.equal(maskDraftedText(edit(maskSkill(base)), [base]), edit(base))
  })

  it('puts them back when the model dropped their numbers', () => {
    assert.equal(maskDraftedText(maskSkill(base).replace(/\[REDACTED[^\]]*\]/g, MASK), [base]), base)
  })

  it('keeps what the skill had and masks what is new', () => {
    assert.equal(maskDraftedText(`${base}API_TOKEN=J2wk9xqz7\n`, [base]), `${base}API_TOKEN=${MASK}\n`)
  })

  it('keeps a line of the skill that holds a secret which only the draft gives away', () => {
    assert.equal(maskDraftedText('Open build2024x.\nPASSWORD=build2024x\n', ['Open build2024x.\r\n']), `Open build2024x.\nPASSWORD=${MASK}\n`)
  })

  for (const [what, skill] of [
    ["the skill's own mask after a lone carriage return", `Host: db1\r${MASK}\npassword:\n  qz7wk9xJ\n`],
    ['a word that looks like a secret only beside a mask', '账号密码是 admin Abc@12345\n'],
  ]) it(`keeps ${what}`, () => assert.equal(maskDraftedText(maskSkill(skill), [skill]), skill))

  it("does not fill one skill's mask with another's secret", () => {
    assert.equal(maskDraftedText(maskSkill('PASSWORD=other9x'), [base]), `PASSWORD=${MASK}`)
  })
})
