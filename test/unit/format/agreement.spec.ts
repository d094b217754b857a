import assert from 'node:assert/strict'
import { corpusSkills, describeWithCorpus } from '../../support/corpus.ts'
import { assertAgreement } from './dsh-loader.ts'

describe('agreement with DSH\'s loader', () => {
  it('holds for a file however it was saved', async () => {
    const text = '---\nname: weekly\ndescription: 整理周报 — café\n---\n\nSteps.\n'
    const loading = [
      text, `\ufeff${text}`, text.replaceAll('\n', '\r\n'), text.replace('café', 'café  '), text.replace('\n\nSteps.\n', ''),
      `${text}${'x'.repeat(8192)}\0`, `${text}${'周'.repeat(2800)}\0`, text.replace('\n\nSteps.\n', '\r'),
    ]
    const dropped = [
      '', '---', '---\n', '---\n---\n', `\ufeff\ufeff${text}`, `\n${text}`, text.replaceAll('\n', ' \n'), text.replaceAll('\n', '\r'),
      text.replaceAll('\n', '\r\r\n'), `${text}\0`, Buffer.from(text, 'latin1'), Buffer.from(`\ufeff${text}`, 'utf16le'),
      Buffer.from(text, 'utf16le'), Buffer.concat([Buffer.from(text + 'x'.repeat(9000)), Buffer.from([0xd6, 0xdc])]),
    ]
    assert.equal(await assertAgreement(loading), loading.length)
    assert.equal(await assertAgreement(dropped), 0)
  })

  it('holds at the edge of the limit on aliases', async () => {
    const withAliases = (count: number) => `---\nname: &a x\ndescription: y\nlist: [${'*a, '.repeat(count)}]\n---\n`
    assert.equal(await assertAgreement([98, 99, 100, 101].map(withAliases)), 2)
  })

  describeWithCorpus('on real skills', () => {
    it('holds for every one, in verdict, fields and body', async () => {
      const skills = corpusSkills()
      assert.equal(await assertAgreement(skills.map(({ text }) => text)), skills.filter(({ dsh }) => dsh.loaded).length)
    })
  })
})
