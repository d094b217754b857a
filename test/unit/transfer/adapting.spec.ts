import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { acceptCandidate } from '../../../core/features/review/accept.ts'
import { importFrom } from '../../../core/features/transfer/import-skills.ts'
import { parseSkill } from '../../../core/text/front-matter/skill-file.ts'
import { cliJson, runCli } from '../../support/cli.ts'
import { createDesk, read, snapshot } from '../../support/desk.ts'
import { TestRepository } from '../../support/git.ts'
import { skillText, writeFile } from '../../support/home.ts'
import { folderOf } from './sources.ts'

const PLUGIN = {
  'kit/.claude-plugin/plugin.json': '{}',
  'kit/bin/tool.sh': 'ls',
  'kit/scripts/lint.sh': 'ls',
  'kit/skills/_shared/style.md': 'Style.',
  'kit/skills/_shared/my notes.md': 'Notes.',
  'kit/skills/demo/scripts/go.py': 'print(1)',
  'kit/skills/other/SKILL.md': skillText('other-name'),
  'kit/skills/other/references/a.md': 'A.',
  'docs/plan.md': 'Plan.',
}

/** A body as the author wrote it, as it arrives, and the shared files that come with it. */
const BODIES: [before: string, after?: string, shared?: string[]][] = [
  ['See [style](../_shared/style.md#tone).', 'See [style](upstream/_shared/style.md#tone).', ['upstream/_shared/style.md']],
  ['[a](../_shared/my%20notes.md) [b](<../_shared/my notes.md>)', '[a](upstream/_shared/my%20notes.md) [b](<upstream/_shared/my notes.md>)', ['upstream/_shared/my notes.md']],
  ['先读../_shared/style.md再写。', '先读upstream/_shared/style.md再写。', ['upstream/_shared/style.md']],
  ['Read `../_shared/*.md`.', 'Read `upstream/_shared/*.md`.', ['upstream/_shared/my notes.md', 'upstream/_shared/style.md']],
  ['Read <skill-dir>/../_shared/style.md.', 'Read <skill-dir>/upstream/_shared/style.md.', ['upstream/_shared/style.md']],
  ['Run `${CLAUDE_PLUGIN_ROOT}/bin/tool.sh` and `scripts/lint.sh`.', 'Run `upstream/bin/tool.sh` and `upstream/scripts/lint.sh`.', ['upstream/bin/tool.sh', 'upstream/scripts/lint.sh']],
  ['python "${CLAUDE_PLUGIN_ROOT}/skills/demo/scripts/go.py"', 'python "scripts/go.py"'],
  ['python ${CLAUDE_SKILL_DIR}/scripts/go.py {baseDir}/out.json; cd $CLAUDE_SKILL_DIR', 'python scripts/go.py out.json; cd <skill-base-directory>'],
  ['.claude/skills/demo/scripts/go.py, ~/.codex/skills/demo/scripts/go.py, kit/skills/demo/scripts/go.py.', 'scripts/go.py, scripts/go.py, scripts/go.py.'],
  ['"$CLAUDE_PROJECT_DIR"/.claude/skills/demo/scripts/go.py $CLAUDE_PROJECT_DIR/src', 'scripts/go.py <project-directory>/src'],
  ['Read ~/.claude/skills/other/references/a.md.', 'Read upstream/other/references/a.md.', ['upstream/other/references/a.md']],
  ['Then [it](../other/SKILL.md), or /kit:other.', 'Then [it](../other-name/SKILL.md), or /other-name.'],
  ['Fix $ARGUMENTS.\nNow: !`date`', 'Fix <arguments given by the user>.\nNow: run this first, and use its output: `date`'],
  ['Run `scripts/go.py` or ./scripts/go.py, and edit `docs/plan.md`, `../gone.md` and https://example.com/../_shared/style.md.'],
  ['[go](scripts/%67o.py)'],
  ['Install: cp -r demo ~/.claude/skills/demo/ and read ~/.claude/skills/unknown/a.md.'],
]

describe('making imported skills work in DSH', () => {
  let home, desk
  beforeEach(() => ({ home, desk } = createDesk()))
  const accepted = async (source: string, name = 'demo') => {
    const result = (await importFrom(desk, source)).find((each) => each.name === name)
    await acceptCandidate(desk, result.id)
    return { ...result, files: snapshot(join(home.userRoot, name)), parsed: parseSkill(read(join(home.userRoot, name, 'SKILL.md'))) }
  }
  const gapsOf = ({ adaptations }) => adaptations.filter(({ after, kind }) => after === '' && kind !== 'shared-file').map(({ kind, before, file }) => `${kind} ${before || file}`)

  for (const [before, after = before, shared = []] of BODIES) {
    it(`${after === before ? 'leaves' : 'translates'} ${JSON.stringify(before)}`, async () => {
      for (const lineEnd of ['\n', '\r\n']) {
        ;({ home, desk } = createDesk())
        const { files } = await accepted(folderOf({ ...PLUGIN, 'kit/skills/demo/SKILL.md': skillText('demo', { body: before }).replaceAll('\n', lineEnd) }))
        assert.equal(files['SKILL.md'], skillText('demo', { body: after }).replaceAll('\n', lineEnd))
        assert.deepEqual(Object.keys(files), ['SKILL.md', 'scripts/go.py', ...shared])
      }
    })
  }

  it('follows the links of reference files and of shared files', async () => {
    const { files } = await accepted(folderOf({
      'demo/SKILL.md': skillText('demo'), 'demo/references/a.md': '[s](../../shared/a.md)', 'shared/a.md': '[b](b.md) [back](../demo/references/a.md)', 'shared/b.md': '[a](a.md)', 'shared/c.md': '',
    }))
    assert.deepEqual(files, {
      'SKILL.md': skillText('demo'), 'references/a.md': '[s](../upstream/shared/a.md)', 'upstream/shared/a.md': '[b](b.md) [back](../../references/a.md)', 'upstream/shared/b.md': '[a](a.md)',
    })
  })

  it('gives a flat skill a folder for the file that it links to', async () => {
    const { files } = await accepted(folderOf({ 'skills/demo.md': skillText('demo', { body: '[a](a.txt)' }), 'skills/a.txt': 'A.' }))
    assert.deepEqual(files, { 'SKILL.md': skillText('demo', { body: '[a](upstream/a.txt)' }), 'upstream/a.txt': 'A.' })
  })

  it('brings what scripts load, so that they run from the shelf', async () => {
    await accepted(new TestRepository({
      'skills/demo/SKILL.md': skillText('demo', { body: 'Run ${CLAUDE_PLUGIN_ROOT}/scripts/a.sh, ${CLAUDE_PLUGIN_ROOT}/scripts/b.py and scripts/own.js.' }),
      'skills/demo/scripts/own.js': "console.log(require('../../../lib/name'))", 'lib/name.js': "module.exports = require('./word.json')", 'lib/word.json': '"js"',
      'scripts/a.sh': 'DIR=$(dirname "$0")\n. "$DIR/../lib/say.sh"', 'lib/say.sh': 'echo sh', 'scripts/b.py': 'from parts.word import word\nprint(word)', 'scripts/parts/word.py': 'word = "py"',
    }).url)
    const run = (program: string, file: string) => execFileSync(program, [join(home.userRoot, 'demo', file)], { encoding: 'utf8', cwd: home.workspace }).trim()
    assert.deepEqual([run(process.execPath, 'scripts/own.js'), run('sh', 'upstream/scripts/a.sh')], ['js', 'sh'])
    assert.equal(read(join(home.userRoot, 'demo/upstream/scripts/parts/word.py')), 'word = "py"')
  })

  it('leaves a project’s own scripts, and a skill’s test cases, as they are', async () => {
    const files = { 'SKILL.md': skillText('demo', { body: 'Run `scripts/build.sh`.' }), 'evals/case.md': '[a](../../../../scripts/build.sh) ${CLAUDE_SKILL_DIR}/x' }
    const source = folderOf({ ...Object.fromEntries(Object.entries(files).map(([path, text]) => [`.claude/skills/demo/${path}`, text])), 'scripts/build.sh': 'make' })
    assert.deepEqual((await accepted(source)).files, files)
  })

  it('finds shared files around one folder of a clone, but no private file', async () => {
    const body = '../_shared/style.md ../../.env ../_shared/leak.md ../../../diary.md'
    const source = folderOf({ 'clone/.git/HEAD': '', 'clone/.env': 'mine', 'clone/skills/_shared/style.md': 'Style.', 'clone/skills/demo/SKILL.md': skillText('demo', { body }), 'diary.md': 'mine' })
    symlinkSync(join(source, 'diary.md'), join(source, 'clone/skills/_shared/leak.md'))
    const result = await accepted(join(source, 'clone/skills/demo'))
    assert.deepEqual(Object.keys(result.files), ['SKILL.md', 'upstream/_shared/style.md'])
    assert.deepEqual(gapsOf(result), ['left-behind .env', 'left-behind skills/_shared/leak.md'])
    assert.ok(!Object.values(snapshot(home.stateDir)).includes('mine'))
  })

  it('takes nothing from around a folder that is in no repository', async () => {
    const source = folderOf({ 'demo/SKILL.md': skillText('demo', { body: '[a](../tax.md)' }), 'tax.md': 'mine' })
    assert.deepEqual(Object.keys((await accepted(join(source, 'demo'))).files), ['SKILL.md'])
  })

  it('names what it cannot bring or translate', async () => {
    const many = Object.fromEntries(Array.from({ length: 301 }, (_, index) => [`data/${index}.txt`, '']))
    const result = await accepted(folderOf({
      ...many, 'other/SKILL.md': skillText('other'), 'demo/a.md': '../other/SKILL.md', 'demo/model.bin': 'version https://git-lfs.github.com/spec/v1\n', 'demo/run.sh': 'cat ~/.claude/skills/demo/model.bin',
      'demo/SKILL.md': '---\nname: demo\ndescription: Does it.\nhooks:\n  Stop: []\n---\n../data/ data/1.txt ../other/SKILL.md ${CLAUDE_PLUGIN_ROOT}/gone.sh ${CLAUDE_PLUGIN_DATA}\n',
    }))
    assert.deepEqual(gapsOf(result), [
      'untranslated hooks', 'left-behind data', 'not-taken data/1.txt', 'needs-skill other', 'untranslated ${CLAUDE_PLUGIN_ROOT}/gone.sh', 'untranslated ${CLAUDE_PLUGIN_DATA}',
      'stored-elsewhere model.bin', 'untranslated ~/.claude/skills/demo/model.bin',
    ])
  })

  it('leaves the examples in a skill about writing plugins', async () => {
    const text = skillText('demo', { description: 'Use to create a plugin.', body: 'In Claude Code, write ${CLAUDE_PLUGIN_ROOT}/x.sh and $ARGUMENTS.' })
    const { files, adaptations } = await accepted(folderOf({ 'demo/SKILL.md': text }))
    assert.deepEqual([files['SKILL.md'], adaptations], [text, []])
  })

  for (const [keys, settings, modelInvocable] of [
    ['', 'policy:\n  allow_implicit_invocation: false', false], ['', 'policy: { allow_implicit_invocation: true }', true], ['', '# allow_implicit_invocation: false\n[', true],
    ['disable_model_invocation: true\n', '', false], ['inclusion: manual\n', '', false], ['disable-model-invocation: false\n', 'policy:\n  allow_implicit_invocation: false', true],
  ] as const) {
    it(`${modelInvocable ? 'lets' : 'does not let'} the model load a skill with ${JSON.stringify(keys + settings)}`, async () => {
      const { parsed } = await accepted(folderOf({ 'demo/SKILL.md': `---\nname: demo\ndescription: Deploys.\n${keys}---\n`, 'demo/agents/openai.yaml': settings }))
      assert.equal(parsed.fields.modelInvocable, modelInvocable)
    })
  }

  it('keeps a name that had to change findable', async () => {
    const { parsed } = await accepted(folderOf({ 'weekly/SKILL.md': '---\nname: 周报助手\ndescription: Sums up the week.\n---\n' }), 'weekly')
    assert.equal(parsed.fields.description, '周报助手: Sums up the week.')
    assert.match((await runCli(home, ['search', '周报助手'])).stdout, /weekly/)
  })

  it('gives each change with its reason in the diff, and the accepted skill passes the checks', async () => {
    const source = folderOf({ ...PLUGIN, 'kit/skills/demo/agents/openai.yaml': 'policy:\n  allow_implicit_invocation: false' })
    writeFile(join(source, 'kit/skills/demo/SKILL.md'), '---\nname: demo\ndescription: Use when: asked\n---\n[s](../_shared/style.md)\n${CLAUDE_SKILL_DIR}/scripts/go.py $ARGUMENTS\n')
    const [{ id }] = await cliJson(home, ['import', source, 'demo'])
    assert.deepEqual((await runCli(home, ['diff', id])).stdout.match(/(?<=^Changed on import: ).*/gm), [
      'SKILL.md:3: "description: Use when: asked" became "description: "Use when: asked"". DSH would have dropped the skill, or cut its description.',
      'SKILL.md:4: Added "disable-model-invocation: true". The author let only you start this skill, with "allow_implicit_invocation: false", which DSH does not read.',
      'SKILL.md:6: "../_shared/style.md" became "upstream/_shared/style.md". This is where the file is once the skill is on a shelf.',
      'SKILL.md:7: "${CLAUDE_SKILL_DIR}/scripts/go.py" became "scripts/go.py". DSH does not fill in this variable.',
      'SKILL.md:7: "$ARGUMENTS" became "<arguments given by the user>". DSH does not fill in this variable.',
      'upstream/_shared/style.md: Copied from kit/skills/_shared/style.md, because the skill needs it and it lies outside the skill’s folder.',
    ])
    await cliJson(home, ['accept', id])
    assert.deepEqual((await cliJson(home, ['check'])).flatMap(({ diagnostics }) => diagnostics), [])
  })

  it('gets through the worst texts that are within the limit', async () => {
    const pieces = ['a/', '../', '../s.md ', '$ARGUMENTS ', '${CLAUDE_SKILL_DIR}/a ', 'a:b ', 'a-', '](<a b>)', '周']
    const files = pieces.map((piece, index) => [`s${index}/SKILL.md`, skillText(`s${index}`, { body: piece.repeat(500_000 / piece.length) })])
    const results = await importFrom(desk, folderOf({ ...Object.fromEntries(files), 's.md': '' }))
    assert.deepEqual(results.map(({ outcome }) => outcome), pieces.map(() => 'filed'))
  })
})
