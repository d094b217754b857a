import assert from 'node:assert/strict'
import fc from 'fast-check'
import { parse } from 'yaml'
import { readPlainYaml } from '../../../core/format/plain-yaml.ts'
import { YamlBlock } from '../../../core/format/yaml-block.ts'
import { corpusSkills, describeWithCorpus } from '../../support/corpus.ts'
import { ourReading, readAllWithDsh } from './dsh-loader.ts'
import { FUZZ, mutatedSkill, mutatedYaml } from './mutations.ts'

/** Returns how many of the files DSH loads. */
async function assertAgreement(files: (string | Buffer)[]): Promise<number> {
  const readings = await readAllWithDsh(files)
  for (const [index, file] of files.entries()) {
    const label = `on ${JSON.stringify(file.toString().slice(0, 400))}`
    assert.deepEqual(ourReading(Buffer.from(file)), readings[index], label)
    if (typeof file === 'string') assert.deepEqual(ourReading(file), readings[index], label)
  }
  return readings.filter(Boolean).length
}

describe('agreement with DSH\'s loader', () => {
  // DSH's parser prints a process warning for every odd tag.
  const printers = process.listeners('warning')
  before(() => void process.removeAllListeners('warning'))
  after(() => printers.forEach((printer) => process.on('warning', printer)))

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

  it('holds for seeded mutations of front matter', async () => {
    const files = fc.sample(mutatedSkill, FUZZ)
    const share = await assertAgreement(files) / files.length
    assert.ok(share > 0.15 && share < 0.85, `the mutations must give both verdicts, but DSH loaded ${share}`)
  })

  it('holds for the shortcut through plain YAML', () => {
    let taken = 0
    fc.assert(fc.property(mutatedYaml, (source) => {
      const plain = readPlainYaml(source)
      if (!plain) return
      taken++
      assert.deepEqual(plain, parse(source))
      // A comment sends the same YAML the long way.
      assert.deepEqual(new YamlBlock(source).entries(), new YamlBlock(`#\n${source}`, -2).entries())
    }), { ...FUZZ, numRuns: FUZZ.numRuns * 5 })
    assert.ok(taken > FUZZ.numRuns / 2, `the shortcut was taken only ${taken} times`)
  })

  describeWithCorpus('on real skills', () => {
    it('holds for every one, in verdict, fields and body', async () => {
      const skills = corpusSkills()
      assert.equal(await assertAgreement(skills.map(({ text }) => text)), skills.filter(({ dsh }) => dsh.loaded).length)
    })
  })
})
