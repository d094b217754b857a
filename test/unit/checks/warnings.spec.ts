import assert from 'node:assert/strict'
import { readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { checkSkill } from '../../../core/features/checks/check-skill.ts'
import { quoteCutValues } from '../../../core/text/front-matter/cut-values.ts'
import { SEVERITY_OF } from '../../../core/text/front-matter/codes.ts'
import { parseSkill } from '../../../core/text/front-matter/skill-file.ts'
import { fromTemplate, TEMPLATE_KINDS } from '../../../core/features/shelves/templates.ts'
import { applyEdits } from '../../../core/text/text-edits.ts'
import { readInputs } from '../../../core/text/recipes/inputs.ts'
import { faultsOfDraftedTool } from '../../../core/features/tool-skills/drafted-tool.ts'
import { tempDir, writeFile } from '../../support/home.ts'
import { projectPath } from '../../support/project.ts'
import { unmark, withFences } from '../format/marked.ts'

const described = (description: string) => withFences(`name: demo\ndescription: ${description}`)
const withKeys = (keys: string) => described(`Does it.\n${keys}`)
const withInputs = (inputs: string) => withKeys(`metadata:\n  inputs:\n    ${inputs.replaceAll('\n', '\n    ')}`)
const withBody = (body: string) => withFences('name: demo\ndescription: Does it.', `\n${body}\n`)
const x = (count: number) => 'x'.repeat(count)
const MADE_UP_KEY = `sk-${'4f9a1c7e02b85d36'.repeat(2)}`

/** The code, the skill with the finding marked, and the skill after the first remedy. */
const WARNINGS: [code: string, marked: string, mended?: string][] = [
  ['value.cut', described('Post results to «#ops nightly»'), described('"Post results to #ops nightly"')],
  ['value.cut', described('Goes on\n  to issue «# 5»'), described('"Goes on\n  to issue # 5"')],
  ['value.cut', withKeys('metadata:\n  color: «#fff»'), withKeys('metadata:\n  color: "#fff"')],
  ['value.cut', described('«!Important» rule'), described('"!Important rule"')],
  ['description.too-long', described(`${x(497)}«never seen»`)],
  ['description.too-long', described(`"${x(490)} \\"a\\"\\n\\u4e2d «never seen»"`)],
  ['description.too-long', described(`>-\n  ${x(250)}\n\n  ${'周'.repeat(246)}«never\n  seen»`)],
  ['description.too-long', described(`'${x(495)}''s«never seen»'`)],
  ['description.too-long', described(`${x(496)}«😀 never seen»`)],
  ['description.blank', described('«" "»')],
  ['when-to-use.unseen', withKeys('«whenToUse»: At month end.'), described('Does it. At month end.')],
  ['key.near-miss', withKeys('«when_to_use»: x'), withKeys('whenToUse: x')],
  ['key.near-miss', withKeys('«disable_model_invocation»: true'), withKeys('disable-model-invocation: true')],
  ['key.near-miss', withKeys('«user-invokable»: false'), withKeys('user-invocable: false')],
  ['key.wrong-type', withKeys('metadata: «[a]»')],
  ['key.wrong-type', withKeys('whenToUse:\n  «- a»')],
  ['name.folder-mismatch', withFences('name: «other»\ndescription: Does it.'), described('Does it.')],
  ['inputs.invalid', withInputs('«month: text»')],
  ['inputs.invalid', withInputs('- «month»')],
  ['inputs.invalid', withInputs('- «description: no name»')],
  ['inputs.invalid', withInputs('- name: «two words»')],
  ['inputs.invalid', withInputs('- name: a\n- name: «a»')],
  ['inputs.invalid', withInputs('- name: a\n  type: «date»')],
  ['inputs.invalid', withInputs('- name: a\n  type: number\n  default: «ten»')],
  ['inputs.invalid', withInputs('- name: a\n  required: «yes»')],
  ['inputs.invalid', withInputs('- name: a\n  requierd: «true»')],
  ['text.secret', withBody(`export DEEPSEEK_API_KEY=«${MADE_UP_KEY}»`)],
  ['text.invisible', withBody('a«\u200b\u202e»b'), withBody('ab')],
  ['text.invisible', withBody('Fine.«\u{e0072}\u{e006d}»'), withBody('Fine.')],
  ['text.invisible', withBody('😀«\ufe01\ufe0f\u{e0105}»'), withBody('😀')],
  ['text.invisible', withBody('\u{1f3f4}«\u{e0072}\u{e006d}\u{e007f}»')],
  ['text.machine-path', withBody('Read «/Users/ana/notes.md».')],
  ['text.machine-path', withBody('`«C:\\Users\\李明\\Desktop»`')],
  ['text.machine-path', withBody('cd «/mnt/c/Users/ana/x»')],
  ['link.missing', withBody('[a](«references/gone.md»#x "title")')],
  ['link.missing', withBody('- item\n\n    ![a](<«no such.png»>)')],
  ['link.missing', withBody('[a]\n\n[a]: «gone.md»')],
  ['link.missing', withBody('[a](«dangling»)')],
  ['link.no-anchor', withBody('# Here\n[a](«#there»)')],
  ['link.no-anchor', withBody('[a](references/Guide.md«#in-code»)')],
  ['path.wrong-case', withBody('[a](«References/guide.md»)'), withBody('[a](references/Guide.md)')],
  ['path.wrong-case', withBody('Read «FORMS.md».'), withBody('Read forms.md.')],
  ['agent.variable', withBody('Run `«${CLAUDE_SKILL_DIR}/forms.md»`.'), withBody('Run `forms.md`.')],
  ['agent.variable', withBody('[a](«${CLAUDE_SKILL_DIR}/references/gone.md»)'), withBody('[a](references/gone.md)')],
  ['agent.variable', withBody('cat «"$CLAUDE_PLUGIN_ROOT"/skills/demo/forms.md»'), withBody('cat forms.md')],
  ['agent.variable', withBody('cd «${CLAUDE_SKILL_DIR}» && ls'), withBody('cd <skill-base-directory> && ls')],
  ['agent.variable', withBody('Run «${CLAUDE_PLUGIN_ROOT}/bin/tool», or ${CODEX_PLUGIN_ROOT}/bin/tool.')],
  ['agent.variable', withBody('Fix «$ARGUMENTS», then $ARGUMENTS[0].'), withBody('Fix <arguments given by the user>, then <argument 1 given by the user>.')],
  ['agent.variable', withBody('Keep it in «${CLAUDE_PLUGIN_DATA}».')],
  ['agent.folder', withBody('Read «~/.claude/skills/demo/forms.md» and .codex/skills/demo/references/Guide.md.'), withBody('Read forms.md and references/Guide.md.')],
  ['agent.command', withBody('Status: «!»`git status`'), withBody('Status: run this first, and use its output: `git status`')],
  ['agent.manual-only', withKeys('«trigger»: manual'), withKeys('trigger: manual\ndisable-model-invocation: true')],
  ['agent.hooks', withKeys('«hooks»:\n  PreToolUse: []')],
  ['link.missing', withBody('[a](«gone.md»), [b](./gone.md), [c](gone.md#x)')],
  ['link.missing', withBody('[a](«references/gone.md») is `references/gone.md`.')],
  ['link.missing', withBody('[a](«../_shared/a.md»), [b](../_shared/deep/b.md)')],
  ['link.no-anchor', withBody('[a](forms.md«#a»), [b](forms.md#b)')],
  ['path.wrong-case', withBody('Read «FORMS.md», then [it](Forms.md).'), withBody('Read forms.md, then [it](forms.md).')],
  ['text.machine-path', withBody('«/Users/ana/a» and /Users/ana/b')],
  ['mention.missing', withBody('Run `{baseDir}/«scripts/a.py»`, then `{baseDir}/scripts/b.py`.')],
  ['mention.missing', withBody('Read `«references/gone.md»`.')],
  ['mention.missing', withBody('```\ncat {baseDir}/«references/gone.md»\n```')],
]

const SOUND = [
  withKeys('user_invocable: true\nhooks: [useState]'),
  withBody('Example: `references/rotate.md`, or [name](path/to/file.md). Write one, such as `references/finance.md`.'),
  withBody('/home/alice/app, API_KEY = "sk-1234567890abcdef", NEXTAUTH_SECRET=generate-with-openssl-rand-base64-32'),
  withBody('Copy it to ~/.claude/skills/demo/, see ~/.claude/skills/other/forms.md, and avoid `!`, or `x`.\n\n```\n!`date`\n```'),
  withBody('ROOT="${CLAUDE_PLUGIN_ROOT:-.}"; ls ${CLAUDE_PLUGIN_ROOT}/bin; ARGUMENTS=a; echo $ARGUMENTS'),
  withFences('name: demo\ndescription: Use to create a slash command.', '\nIn Claude Code, write $ARGUMENTS, !`date` or ${CLAUDE_PLUGIN_ROOT}/x.sh.\n'),
  described(x(500)),
  described(`${x(600)}\ndisable-model-invocation: true`),
  described('Teaches C# and F#.'),
  described('"Posts to #ops" # a real comment'),
  described('Use when asked for a report.\nwhenToUse: At month end.'),
  withKeys('version: 1 # bump me\nallowed-tools: Bash\nargument-hint: "[file]"\nlicense: MIT\ngame: x\nmodel: fast\npaths: ["*.go"]'),
  withInputs('- name: 月份\n  description: Which one\n  required: true\n- name: limit\n  default: 10'),
  `\ufeff${withBody('⚠️ 1️⃣ 👩🏽‍💻 ❤️‍🔥 🏴󠁧󠁢󠁳󠁣󠁴󠁿 می\u200cخواهم')}`,
  withBody('`/home/user/x`, /Users/<you>/x, /home/runner/work, ~/x, https://example.com/home/ana/x, src/home/ana/x, `API_KEY=your-key`'),
  withBody('Edit `Cargo.toml`, `src/main.rs`, `scripts/build.sh` and `references/{topic}.md`, `references/*.md`, `other/references/a.md`.'),
  withBody('[a](references/Guide.md#第一步-run) [b](./forms.md?raw#L3) [c](references/) [d](../demo/forms.md) [e](references/Guide.md#old)'),
  withBody('[a](https://example.com/x) [b](mailto:a@example.com) [c](url) [d]({link}) [e](/docs/x) [f]({baseDir}/forms.md)'),
  withBody('`[a](gone.md)`\n\n````\n```\n[b](gone.md)\n````\n\n<!--\n\n[c](gone.md)\n-->\n\nText\n\n    [d](gone.md)\n\n\\[e](gone.md)\n\n[^1]: note'),
  withBody('## Same\n## Same\n## _Use_ [`it`](#same-1)\n[a](#use-it)'),
]

describe('warnings and hints', () => {
  const folder = join(tempDir(), 'demo')
  const check = (text: string) => checkSkill(text, { folderName: 'demo', resourceFolders: [folder] }).findings
  before(() => {
    writeFile(join(folder, 'references/Guide.md'), '\ufeff# 第一步: `run`\r\n<a id="old"></a>\r\n```\r\n# In code\r\n```\r\n')
    writeFile(join(folder, 'forms.md'), '')
    symlinkSync('nothing', join(folder, 'dangling'))
  })

  for (const [code, marked, mended] of WARNINGS) {
    it(`marks ${code} at ${JSON.stringify(/«([^]*)»/.exec(marked)![1])}`, () => {
      for (const lineEnd of ['\n', '\r\n']) {
        const { text, start, end } = unmark(marked.replaceAll('\n', lineEnd))
        const findings = check(text)
        assert.deepEqual(findings.map((found) => [found.code, found.start, found.end]), [[code, start, end]])
        assert.equal(parseSkill(text).loads, true)
        assert.equal(findings[0]!.fix, undefined)
        if (mended) assert.equal(applyEdits(text, findings[0]!.choices![0]!.edits), mended.replaceAll('\n', lineEnd))
      }
    })
  }

  for (const text of SOUND) {
    it(`finds nothing in ${JSON.stringify(text.replace(/^.?---\nname: demo\ndescription: (?:Does it.\n(?:---\n\n)?)?/, '').slice(0, 60))}`, () => {
      assert.deepEqual([...check(text), ...check(text.replaceAll('\n', '\r\n'))], [])
    })
  }

  it('gives one hint for a skill that lost its whole references folder', () => {
    const { findings } = checkSkill(withBody('Read `references/a.md`, then `./references/b.md`, and `docs/references/c.md`.'), { resourceFolders: [tempDir()] })
    assert.deepEqual(findings.map(({ code, repeats }) => [code, repeats.length]), [['mention.missing', 1]])
    assert.match(findings[0].message, /no folder "references".* one more place/)
  })

  it('warns that the model may load a skill that is manual in Codex', () => {
    const own = tempDir()
    writeFile(join(own, 'agents/openai.yaml'), 'policy:\r\n  allow_implicit_invocation: false\r\n')
    const text = described('Deploys.')
    const [found] = checkSkill(text, { resourceFolders: [own] }).findings
    const mended = applyEdits(text, found.choices[0].edits)
    assert.deepEqual([found.code, parseSkill(mended).fields.modelInvocable, checkSkill(mended, { resourceFolders: [own] }).findings], ['agent.manual-only', false, []])
  })

  it('never repeats a secret in a message', () => {
    const messages = [withBody(`key: ${MADE_UP_KEY}`), described(`Call it #${MADE_UP_KEY}`), withBody(`[a](${MADE_UP_KEY})`)].flatMap(check).map(({ message }) => message)
    assert.ok(messages.length >= 3)
    assert.deepEqual(messages.filter((message) => message.includes(MADE_UP_KEY.slice(3, 15))), [])
  })

  it('keeps the text of a drafted description that a # would cut', () => {
    assert.equal(quoteCutValues(described('Post to #ops\nversion: 1 #2')), described('"Post to #ops"\nversion: 1 #2'))
  })

  it('each have a row in the manual, and each that is no error a place in the setting', () => {
    const rows = [...readFileSync(projectPath('docs/checks.md'), 'utf8').matchAll(/^\| `([a-z-]+\.[a-z\d-]+)` \|/gm)].map(([, code]) => code)
    assert.deepEqual(rows, Object.keys(SEVERITY_OF))
    const { configuration } = JSON.parse(readFileSync(projectPath('package.json'), 'utf8')).contributes
    const setting = [configuration].flat().map(({ properties }) => properties['skillDesk.checks.ignore']).find(Boolean)
    assert.deepEqual(setting.items.enum, Object.entries(SEVERITY_OF).filter(([, severity]) => severity !== 'error').map(([code]) => code))
  })
})

describe('New Skill templates', () => {
  for (const kind of TEMPLATE_KINDS) {
    it(`${kind} loads without a finding, whatever the description`, async () => {
      const { text, resources } = fromTemplate(kind, 'sum-csv', '汇总: "CSV" #1')
      assert.deepEqual(checkSkill(text, { folderName: 'sum-csv' }).findings, [])
      const parsed = parseSkill(text)
      assert.ok(parsed.loads)
      assert.equal(parsed.fields.description, '汇总: "CSV" #1')
      assert.equal(readInputs(parsed.fields.metadata).inputs.length, kind === 'recipe' ? 2 : 0)
      assert.deepEqual(resources.map(({ path }) => path), kind === 'tool' ? ['plugin.js'] : [])
      for (const { content } of resources) {
        assert.match(content, /name: 'sum_csv'/)
        assert.deepEqual(await faultsOfDraftedTool(content), [])
      }
    })
  }
})
