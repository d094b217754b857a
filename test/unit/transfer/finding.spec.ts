import assert from 'node:assert/strict'
import { join } from 'node:path'
import { importFrom } from '../../../core/features/transfer/import-skills.ts'
import { createDesk } from '../../support/desk.ts'
import { TestRepository } from '../../support/git.ts'
import { skillText } from '../../support/home.ts'
import { folderOf, zipOf } from './sources.ts'

const at = (paths: string[], name: string, parts?) => Object.fromEntries(paths.map((path) => [`${path}/SKILL.md`, skillText(name, parts)]))
const older = { description: 'An older text.', body: 'Old steps.' }

/** The files, and each result as `name path`, or as its outcome and path. */
const CASES: [string, Record<string, string>, string[]][] = [
  ['every skill of a pack with one at its top', { 'SKILL.md': skillText('pack'), ...at(['a'], 'a'), ...at(['skills/docs'], 'docs') }, ['pack SKILL.md', 'a a/SKILL.md', 'docs skills/docs/SKILL.md']],
  ['no sample or test case inside a skill', { ...at(['demo'], 'demo'), ...at(['demo/evals/files/x', 'demo/examples/x', 'demo/assets'], 'x'), 'demo/part/SKILL.md': '# Notes' }, ['demo demo/SKILL.md']],
  ['the original beside its backups', { ...at(['.demo-backup', 'archive/demo', 'demo copy', 'demo.bak'], 'demo', older), ...at(['demo'], 'demo') }, ['demo demo/SKILL.md']],
  ['a skill about backups', { ...at(['db'], 'db'), ...at(['db-backup'], 'db-backup'), ...at(['db-es'], 'db-es') }, ['db-backup db-backup/SKILL.md', 'db-es db-es/SKILL.md', 'db db/SKILL.md']],
  ['the original among mirrors', { ...at(['.agents/skills/x', '.cursor/skills/x', 'dist/skills/x'], 'x', older), ...at(['.pi/skills/x'], 'pi-x'), ...at(['skills/tools/x'], 'x') }, ['x skills/tools/x/SKILL.md']],
  ['one of the mirrors, if there is no other', { ...at(['.aider/skills/x', '.cursor/skills/x'], 'x', older), ...at(['.claude/skills/x'], 'x') }, ['x .claude/skills/x/SKILL.md']],
  ['the original among translations', { ...at(['docs/ja-JP/skills/x', 'zh/x'], 'x', older), ...at(['skills/i18n/x-de'], 'x-de'), ...at(['skills/x'], 'x') }, ['x skills/x/SKILL.md']],
  ['both of two namesakes', { ...at(['plugins/slack/skills/configure'], 'configure'), ...at(['plugins/jira/skills/configure'], 'configure', { body: 'Other.' }) }, ['jira-configure plugins/jira/skills/configure/SKILL.md', 'slack-configure plugins/slack/skills/configure/SKILL.md']],
  ['namesakes below one examples folder', { ...at(['examples/a/run'], 'run'), ...at(['examples/b/run'], 'run', older) }, ['a-run examples/a/run/SKILL.md', 'b-run examples/b/run/SKILL.md']],
  ['no skill that its author has retired', { ...at(['skills/deprecated/a'], 'a'), ...at(['skills/b'], 'b') }, ['b skills/b/SKILL.md', 'skipped skills/deprecated/a/SKILL.md']],
  ['a name with a namespace whole', at(['video/web'], 'video/web'), ['video-web video/web/SKILL.md']],
  ['no test data and no template', { ...at(['skills/test'], 'test'), ...at(['template'], 'blank'), ...at(['tests/fixtures/x'], 'x') }, ['test skills/test/SKILL.md', 'skipped template/SKILL.md', 'skipped tests/fixtures/x/SKILL.md']],
  ['no other Markdown with a name and a description', {
    'README.md': '# Pack', 'DESIGN.md': skillText('design'), 'notes.md': skillText('roadmap'), 'agents/reviewer.md': skillText('reviewer'), 'commands/ship.md': skillText('ship'),
    'docs/intro.md': skillText('intro'), 'helper.md': '---\nname: helper\ndescription: Helps.\ntools: Read\n---\n', 'skills/flat.md': skillText('flat'),
  }, ['flat skills/flat.md']],
]

const summaryOf = (results) => results.map(({ outcome, name, path }) => `${outcome === 'filed' ? name : outcome} ${path}`)

describe('finding the skills that the author meant', () => {
  let desk
  beforeEach(() => ({ desk } = createDesk()))

  for (const [what, files, expected] of CASES) {
    it(`takes ${what}, from a folder, a zip and a repository alike`, async () => {
      for (const source of [folderOf(files), await zipOf(Object.entries(files)), new TestRepository(files).url])
        assert.deepEqual(summaryOf(await importFrom(createDesk().desk, source)), expected)
    })
  }

  it('keeps the skills of a pack out of the skill at its top, and a skill’s test cases in it', async () => {
    const [top, inner] = await importFrom(desk, folderOf({ 'SKILL.md': skillText('pack'), 'notes.md': '', ...at(['a'], 'a'), 'a/evals/evals.json': '{}', 'a/evals/files/x/SKILL.md': skillText('x') }))
    assert.deepEqual([top.resources, inner.resources], [['notes.md'], ['evals/evals.json', 'evals/files/x/SKILL.md']])
  })

  it('takes a translation or test data that is asked for by its path', async () => {
    const source = folderOf({ ...at(['skills/x'], 'x'), ...at(['zh/x'], 'x', older), ...at(['tests/y'], 'y') })
    assert.deepEqual(summaryOf(await importFrom(desk, source, { names: ['zh/x'] })), ['x zh/x/SKILL.md'])
    assert.deepEqual(summaryOf(await importFrom(desk, join(source, 'tests/y'))), ['y SKILL.md'])
  })

  it('takes a repository that is one skill without its plumbing', async () => {
    const { url } = new TestRepository({ 'SKILL.md': skillText('demo'), 'a.md': '', '.github/workflows/ci.yml': '', '.claude/skills/demo': { link: '../..' } })
    assert.deepEqual((await importFrom(desk, url)).map(({ resources }) => resources), [['a.md']])
  })

  it('follows the links of an archive and a repository that stay inside it', async () => {
    const links = { 'demo/run': 'scripts/run.sh', 'demo/shared': '../common', '.claude/skills': '..', '.cursor/skills/demo': '../../demo' }
    const files = { 'demo/SKILL.md': skillText('demo'), 'demo/scripts/run.sh': 'ls', 'common/a.md': 'A' }
    const zip = await zipOf([...Object.entries(files), ...Object.entries(links).map(([path, target]) => [path, target, 0o120777])])
    const repository = new TestRepository({ ...files, ...Object.fromEntries(Object.entries(links).map(([path, link]) => [path, { link }])) })
    for (const source of [zip, repository.url]) {
      const results = await importFrom(createDesk().desk, source)
      assert.deepEqual(results.map(({ path, resources }) => [path, resources]), [['demo/SKILL.md', ['run', 'scripts/run.sh', 'shared/a.md']]])
    }
  })

  for (const [link, message] of [['../../etc/passwd', /leads outside/], ['/etc/passwd', /leads outside/], ['gone', /leads nowhere/], ['link', /loops/], ['.', /loops/]] as const) {
    it(`refuses only the skill of a repository that has a link to ${link}`, async () => {
      const [refused, filed] = await importFrom(desk, new TestRepository({ ...at(['a'], 'a'), 'a/link': { link }, ...at(['b'], 'b') }).url)
      assert.match(refused.message, message)
      assert.equal(filed.outcome, 'filed')
    })
  }
})
