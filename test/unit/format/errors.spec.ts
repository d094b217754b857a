import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { repairSkill } from '../../../core/text/front-matter/repair.ts'
import { parseSkill } from '../../../core/text/front-matter/skill-file.ts'
import { readSkillSource } from '../../../core/text/front-matter/skill-source.ts'
import { tempDir } from '../../support/home.ts'
import { readAllWithDsh } from './dsh-loader.ts'
import { unmark, withFences } from './marked.ts'

const KEYS = 'name: demo\ndescription: Does it.'
const SOUND = withFences(KEYS)

/** The code, the file with the fault marked, and the file after repair where the fault has one right answer. */
type Case = [code: string, marked: string, repaired?: string]

const inYaml = (code: string, marked: string, repaired?: string): Case => [code, withFences(marked), repaired && withFences(repaired)]
const afterName = (code: string, marked: string, repaired?: string): Case => inYaml(code, `name: demo\n${marked}`, repaired && `name: demo\n${repaired}`)
const afterKeys = (code: string, marked: string, repaired?: string): Case => inYaml(code, `${KEYS}\n${marked}`, repaired && `${KEYS}\n${repaired}`)

const CASES: Case[] = [
  ['front-matter.missing', '«# Title»\n\nText.\n'],
  ['front-matter.missing', `«# How to»\n\n\`\`\`\n${SOUND}\`\`\`\n`],
  ['front-matter.language', '«---json»\n{"name": "demo"}\n---\n'],
  ['front-matter.language', '«+++»\nname = "demo"\n+++\n'],
  ['fence.opening', `«\n---»\n${KEYS}\n---\n\n# Body\n`, SOUND],
  ['fence.opening', `«--- »\n${KEYS}\n---\n\n# Body\n`, SOUND],
  ['fence.opening', `«---yaml»\n${KEYS}\n---\n\n# Body\n`, SOUND],
  ['fence.opening', `«—-»\n${KEYS}\n---\n\n# Body\n`, SOUND],
  ['fence.opening', `\ufeff«\ufeff---»\n${KEYS}\n---\n\n# Body\n`, `\ufeff${SOUND}`],
  ['fence.opening', '«name: demo»\ndescription: Does it.\n---\n\n# Body\n', SOUND],
  ['fence.opening', `«<!-- MIT -->»\n${SOUND}`, withFences(KEYS, '<!-- MIT -->\n\n# Body\n')],
  ['fence.opening', `«# Title»\n${SOUND}`],
  ['fence.closing', `---\n${KEYS}\n«--- »\n\n# Body\n`, SOUND],
  ['fence.closing', `---\n${KEYS}\n«...»\n\n# Body\n`, SOUND],
  ['fence.closing', `---\n${KEYS}\n«-----»\n\nText.\n\n---\n`, withFences(KEYS, '\nText.\n\n---\n')],
  ['fence.closing', `---\n${KEYS}\n«---# Body»\n`, withFences(KEYS, '# Body\n')],
  ['fence.closing', `---\n${KEYS}\n«--- - Step one»\n`, withFences(KEYS, '- Step one\n')],
  ['fence.closing', `---\n${KEYS}\n«---\r# Body\rText.»`, withFences(KEYS, '# Body\rText.')],
  ['fence.unclosed', '---\nname: demo\n«description: Does it.»\n\n# Body\n', SOUND],
  ['fence.unclosed', '---\nname: demo\n«description: Does it.»\n\n# Body\n\nText.\n\n---\nMore.\n', `${SOUND}\nText.\n\n---\nMore.\n`],
  ['fence.unclosed', '---\nname: demo\n«description: Does it.---»\n\n# Body\n', SOUND],
  ['fence.unclosed', '---\nname: demo\n# why\n«description: Does it.»\nText.\n', withFences('name: demo\n# why\ndescription: Does it.', 'Text.\n')],
  ['fence.unclosed', '---\nname: demo\n«description: Does it.»\n\n# Body\n- a\n', `${SOUND}- a\n`],
  afterName('yaml.needs-quotes', 'description: a«:» b\n\n# a comment\n', 'description: "a: b"\n\n# a comment\n'),
  afterName('yaml.indentation', 'description: One.\n\n«Two.»', 'description: One.\n\n  Two.'),
  ['file.binary', withFences(KEYS, 'a«\0»b'), withFences(KEYS, 'ab')],
  afterName('yaml.needs-quotes', 'description: Tidy logs«:» rotate and zip', 'description: "Tidy logs: rotate and zip"'),
  afterName('yaml.needs-quotes', 'description: Use for«:» "a", it\'s #1 # note', 'description: \'Use for: "a", it\'\'s #1\' # note'),
  afterName('yaml.needs-quotes', 'description: One.\n  Triggers«:» two\nlicense: MIT', 'description: "One.\n  Triggers: two"\nlicense: MIT'),
  afterName('yaml.needs-quotes', 'description: Use when«:»\n  - one\n  - two', 'description: "Use when:\n  - one\n  - two"'),
  afterName('yaml.needs-quotes', 'description: «[Beta] Does it»', 'description: "[Beta] Does it"'),
  afterName('yaml.needs-quotes', 'description: «`git` helper»', 'description: "`git` helper"'),
  afterName('yaml.needs-quotes', 'description: «**Always** run it»', 'description: "**Always** run it"'),
  afterName('yaml.needs-quotes', 'description: «"Use when "x" is said"»', 'description: \'Use when "x" is said\''),
  afterName('yaml.needs-quotes', 'description: «"当用户说"你好"时"»', 'description: \'当用户说"你好"时\''),
  afterName('yaml.needs-quotes', 'description: «"Foo" or "Bar"»', 'description: \'"Foo" or "Bar"\''),
  afterName('yaml.needs-quotes', 'description: «\'It\'s good\'»', 'description: "It\'s good"'),
  afterName('yaml.needs-quotes', 'description: «"Reads C:\\Users"»', 'description: \'Reads C:\\Users\''),
  afterName('yaml.needs-quotes', 'description: «"Never closed»\nlicense: MIT', 'description: "Never closed"\nlicense: MIT'),
  afterName('yaml.needs-quotes', 'description: «> Does it»', 'description: "Does it"'),
  afterKeys('yaml.needs-quotes', 'metadata:\n  words: «[a, @if, "b, c", *.ts]»', 'metadata:\n  words: [a, "@if", "b, c", "*.ts"]'),
  afterKeys('yaml.needs-quotes', 'argument-hint: «[file] [--dry]»', 'argument-hint: "[file] [--dry]"'),
  afterKeys('yaml.needs-quotes', 'paths:\n  - src\n  - «**/*.ts»', 'paths:\n  - src\n  - "**/*.ts"'),
  afterName('yaml.indentation', 'description: Does it\n«and more.»', 'description: Does it\n  and more.'),
  afterName('yaml.indentation', 'description: "Does it\n«and more."»', 'description: "Does it\n  and more."'),
  afterName('yaml.indentation', 'description: |\n«Does it.»', 'description: |\n  Does it.'),
  afterName('yaml.indentation', '«  description»: Does it.', 'description: Does it.'),
  afterKeys('yaml.indentation', 'metadata:\n«\t»a: 1', 'metadata:\n  a: 1'),
  afterName('yaml.separator', 'description«:»Does it.', 'description: Does it.'),
  afterName('yaml.separator', 'description«：»整理周报', 'description: 整理周报'),
  afterName('yaml.separator', 'description«:\u00a0»Does it.', 'description: Does it.'),
  afterKeys('yaml.duplicate-key', 'version: 1\n«version»: 1', 'version: 1'),
  afterKeys('yaml.duplicate-key', '«description»: Does more.'),
  inYaml('yaml.not-a-map', '«- a\n- b»'),
  afterKeys('yaml.syntax', 'metadata:\n    a: 1\n« » b: 2'),
  inYaml('name.invalid', '# keep\nname: «My Demo» # too\ndescription: Does it.', '# keep\nname: demo # too\ndescription: Does it.'),
  inYaml('name.invalid', 'name: «周报»\ndescription: Does it.', KEYS),
  inYaml('name.invalid', 'name: «123»\ndescription: Does it.', KEYS),
  inYaml('name.invalid', 'name: «demo\u3000»\ndescription: Does it.', KEYS),
  inYaml('name.invalid', 'name: «>\n  Demo»\ndescription: Does it.', KEYS),
  inYaml('name.invalid', 'name: «demo\n  Rotates the logs.»\ndescription: Does it.'),
  inYaml('name.missing', '«name»:\ndescription: Does it.', KEYS),
  inYaml('name.missing', '«Name»: demo\ndescription: Does it.', KEYS),
  ['name.missing', '«---»\ndescription: Does it.\n---\n\n# Body\n', SOUND],
  ['name.missing', '«---»\n{description: Does it.}\n---\n', '---\n{name: demo, description: Does it.}\n---\n'],
  ['description.missing', '«---»\nname: demo\n---\n'],
  afterName('description.missing', '«description»: ""'),
  afterName('description.missing', '«descripton»: Does it.', 'description: Does it.'),
  afterName('description.missing', 'description: «#1 helper»', 'description: "#1 helper"'),
  afterName('description.not-text', 'description: «42»', 'description: "42"'),
  afterName('description.not-text', 'description: «[TODO: write]»', 'description: "[TODO: write]"'),
  afterName('description.not-text', 'description:\n  «Use when: asked»', 'description: "Use when: asked"'),
  afterName('description.not-text', 'description: # why\n  «Use when: asked»', 'description: # why\n   "Use when: asked"'),
  afterKeys('flag.not-boolean', 'user-invocable: «y»', 'user-invocable: true'),
  afterKeys('flag.not-boolean', 'user-invocable: «maybe»'),
  afterKeys('flag.not-boolean', '«disable-model-invocation»:'),
  afterKeys('flag.legacy-key', '«userInvocable»: no # why', 'user-invocable: no # why'),
  afterKeys('flag.legacy-key', '«modelInvocable»: false', 'disable-model-invocation: true'),
  afterKeys('flag.legacy-key', 'user-invocable: true\n«userInvocable»: yes', 'user-invocable: true'),
  afterKeys('flag.legacy-key', 'user-invocable: true\n«userInvocable»: false'),
]

describe('errors', () => {
  for (const [code, marked, repaired] of CASES) {
    it(`marks ${code} and ${repaired ? 'repairs' : 'leaves'} ${JSON.stringify(marked.replace(`---\n${KEYS}\n`, '…'))}`, () => {
      for (const lineEnd of ['\n', '\r\n']) {
        const { text, start, end } = unmark(marked.replaceAll('\n', lineEnd))
        const found = readSkillSource(text, 'demo').errors.map((error) => [error.code, error.start, error.end])
        assert.deepEqual(found, [[code, start, end]])
        assert.equal(repairSkill(text, 'demo'), repaired?.replaceAll('\n', lineEnd) ?? text)
      }
    })
  }

  it('are all faults for which DSH drops the file, and DSH loads every repair', async () => {
    assert.deepEqual((await readAllWithDsh(CASES.map(([, marked]) => unmark(marked).text))).filter(Boolean), [])
    const repairs = CASES.flatMap(([, , repaired]) => repaired ?? [])
    assert.equal((await readAllWithDsh(repairs)).filter(Boolean).length, repairs.length)
  })

  it('are repaired when one hides another', () => {
    const text = '\n--- \nName: My Demo\ndescription: Use when: asked\nuserInvocable: y\n--- \nBody  \n'
    assert.equal(repairSkill(text, 'demo'), '---\nname: demo\ndescription: "Use when: asked"\nuser-invocable: true\n---\nBody  \n')
  })

  it('are not repaired at the cost of a description that a name has run into', () => {
    assert.match(repairSkill(withFences('name: demo description: Rotates the logs.'), 'demo'), /Rotates the logs/)
  })

  it('give lone carriage returns line feeds, in the front matter only', () => {
    assert.equal(repairSkill(SOUND.replaceAll('\n', '\r')), withFences(KEYS, '\r# Body\r'))
  })

  for (const [written, folder, name] of [
    ['Café Menu (v2)', 'My Skills', 'cafe-menu-v2'], ['sumCsvFiles', undefined, 'sum-csv-files'], ['周报', 'Weekly_Report', 'weekly-report'],
    ['Demo', '2024', '"2024"'], ['123', undefined, '"123"'], ['iOS GitHub', undefined, 'ios-github'],
  ]) {
    it(`name ${written} in the folder ${folder} ${name}`, () => {
      assert.equal(repairSkill(withFences(`name: ${written}\ndescription: x`), folder), withFences(`name: ${name}\ndescription: x`))
    })
  }

  it('give names without a Latin letter slugs that load and differ', () => {
    const names = ['周报', '月报'].map((name) => parseSkill(repairSkill(withFences(`name: ${name}\ndescription: x`), name)))
    assert.equal(new Set(names.map((parsed) => parsed.loads && parsed.fields.name).filter(Boolean)).size, 2)
  })

  it('leave the name and description of a broken skill readable', () => {
    const parsed = parseSkill(withFences('name: demo\ndescription: Use when: asked'))
    assert.deepEqual(!parsed.loads && [parsed.name, parsed.description], ['demo', 'Use when: asked'])
  })

  for (const language of ['js', 'javascript', 'JS', ' js', 'coffee']) {
    it(`run nothing in ---${language} front matter`, () => {
      const trace = join(tempDir(), 'ran')
      const text = `---${language}\n{ name: process.getBuiltinModule('fs').writeFileSync(${JSON.stringify(trace)}, '') }\n---\n`
      assert.equal(readSkillSource(repairSkill(text)).errors[0]?.code, 'front-matter.language')
      assert.equal(existsSync(trace), false)
    })
  }
})
