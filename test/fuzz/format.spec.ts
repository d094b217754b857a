import assert from 'node:assert/strict'
import fc from 'fast-check'
import { parse } from 'yaml'
import { composeSkill, setField } from '../../core/text/front-matter/edit-front-matter.ts'
import { readPlainYaml } from '../../core/text/front-matter/plain-yaml.ts'
import { repairSkill } from '../../core/text/front-matter/repair.ts'
import { parseSkill } from '../../core/text/front-matter/skill-file.ts'
import { readSkillSource } from '../../core/text/front-matter/skill-source.ts'
import { YamlBlock } from '../../core/text/front-matter/yaml-block.ts'
import { assertAgreement } from '../unit/format/dsh-loader.ts'
import { withFences } from '../unit/format/marked.ts'
import { fuzz, unlessRefused } from './fuzz.ts'
import { mutatedSkill, mutatedYaml } from './mutations.ts'

const anyText = fc.array(fc.oneof(fc.string({ unit: 'binary', maxLength: 3 }), fc.constantFrom('\n', '---', ': ', ' #', '"', ' ', 'true', '\r')), { minLength: 1 })
  .map((parts) => parts.join('')).filter((text) => text !== '')
const anyValue = fc.oneof(anyText, fc.constantFrom(undefined, true, 3, 'a-b', 'a, b', [], {}), anyText.map((text) => ({ inputs: [{ name: text }] })))

describe('front matter', () => {
  // DSH's parser prints a process warning for every odd tag.
  const printers = process.listeners('warning')
  before(() => void process.removeAllListeners('warning'))
  after(() => printers.forEach((printer) => process.on('warning', printer)))

  fuzz('is read as DSH\'s loader reads it', {
    inputs: fc.array(mutatedSkill, { minLength: 40, maxLength: 40 }),
    runs: 60,
    async holds(files) {
      const loaded = await assertAgreement(files)
      return loaded > 0 && loaded < files.length
    },
  })

  fuzz('is read by the shortcut for plain YAML as by the full parser', {
    inputs: mutatedYaml,
    runs: 20_000,
    holds(source) {
      const plain = readPlainYaml(source)
      if (!plain) return false
      assert.deepEqual(plain, parse(source))
      // A comment sends the same YAML the long way.
      assert.deepEqual(new YamlBlock(source).entries(), new YamlBlock(`#\n${source}`, -2).entries())
    },
  })

  fuzz('has its errors inside the text, and its repair settles and leaves a sound skill alone', {
    inputs: mutatedSkill,
    runs: 3000,
    holds(text) {
      const { errors } = readSkillSource(text, 'demo')
      for (const { start, end } of [...errors, ...errors.flatMap(({ fix }) => fix?.edits ?? [])]) {
        assert.ok(start >= 0 && start <= end && end <= text.length)
      }
      const repaired = repairSkill(text, 'demo')
      if (errors.length === 0) assert.equal(repaired, text)
      assert.equal(repairSkill(repaired, 'demo'), repaired)
      if (/^---\n[^]*\S\n---\nSteps.\n$/.test(text)) assert.ok(repaired.endsWith('\n---\nSteps.\n'))
    },
  })

  fuzz('loses no word in a repair, but for those of a name, a flag, a tag or a misspelt key', {
    inputs: mutatedSkill,
    runs: 3000,
    holds(text) {
      const repaired = repairSkill(text, 'demo')
      const hasNameBelowItsKey = /name:\s*(?:[!&|>]\S*\s*)?$/m.test(text)
      if (repaired === text || hasNameBelowItsKey) return false
      const mayGo = /[^\n]*(?:n[\W_]*a[\W_]*m[\W_]*e|invoca)[^\n]*|^[^\n:：]{0,20}[:：]|!!\w+|\0/gim
      const lost = text.replace(mayGo, ' ').match(/[\p{L}\p{N}]+/gu)?.filter((word) => !repaired.includes(word)) ?? []
      assert.deepEqual(lost, [], JSON.stringify(repaired))
    },
  })

  fuzz('takes a new value for one key and keeps the other keys, the body and the lines of comment', {
    inputs: fc.tuple(mutatedSkill, fc.constantFrom('name', 'description', 'user-invocable', 'metadata', 'license'), anyValue),
    runs: 3000,
    holds([text, key, value]) {
      const before = readSkillSource(text)
      const edited = unlessRefused(() => setField(text, key, value))
      if (edited === undefined || before.errors[0]?.code.startsWith('fence.')) return false
      const after = readSkillSource(edited)
      assert.deepEqual({ ...after.data, [key]: after.data![key] }, { ...before.data, [key]: value }, JSON.stringify(edited))
      assert.equal(edited.slice(after.bodyStart), text.slice(before.bodyStart))
      assert.equal(edited.includes('\n# notes'), text.includes('\n# notes'))
    },
  })

  fuzz('is written so that any description and body read back the same', {
    inputs: fc.tuple(anyText, anyText),
    runs: 1000,
    holds([description, body]) {
      const fields = { name: '1e3', description, modelInvocable: false, userInvocable: true }
      const plainBody = `---js\n${body.replaceAll('\0', '')}`.trim()
      assert.deepEqual(parseSkill(composeSkill(fields, plainBody)), { loads: true, fields, body: plainBody })
      const edited = parseSkill(setField(withFences('name: a\ndescription: b'), 'description', description))
      assert.equal(edited.loads && edited.fields.description, description)
    },
  })
})
