import assert from 'node:assert/strict'
import { rmSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { statusLine } from '../../../core/features/offering/injection/describe.ts'
import { reportInjection } from '../../../core/features/offering/injection/report.ts'
import type { Lookup } from '../../../core/features/offering/injection/resolved.ts'
import { InjectionResolver } from '../../../core/features/offering/injection/resolver.ts'
import { approveSelectedText, changeSelection } from '../../../core/library/selection/change-selection.ts'
import { createDesk, read, snapshot } from '../../support/desk.ts'
import { skillText, tempDir, type TestHome, writeFile, writeSkill } from '../../support/home.ts'

const bodyOf = (content?: string) => content?.match(/<skill_instructions>\n([^]*)\n<\/skill_instructions>/)?.[1]
const remove = (path: string) => rmSync(dirname(path), { recursive: true })

async function chosen(shelf: 'userRoot' | 'projectRoot') {
  const { home, desk } = createDesk('注入 ')
  const path = writeSkill(home[shelf], 'tidy', { body: 'Chosen.' })
  await changeSelection(desk, { add: [{ path }] })
  const resolver = new InjectionResolver(desk)
  const look = async (cwds = [home.workspace]) => (await reportInjection(desk, cwds, resolver)).skills[0]!
  await look()
  return { home, desk, path, look }
}

type Case = [title: string, happen: (path: string, home: TestHome) => unknown, state: string, body: string | undefined, reason: RegExp]

describe('resolving a selection', () => {
  const edit = (path: string) => writeFile(path, skillText('tidy', { body: 'Edited.' }))
  const plant = (home: TestHome) => writeSkill(home.projectRoot, 'tidy', { body: 'Impostor.' })
  const cases: Record<'userRoot' | 'projectRoot', Case[]> = {
    userRoot: [
      ['is edited', edit, 'ready', 'Edited.', /^$/],
      ['gets a BOM and CRLF', (path) => writeFile(path, `\uFEFF${read(path).replaceAll('\n', '\r\n')}`), 'ready', 'Chosen.', /^$/],
      ['is emptied by a save in progress', (path) => writeFile(path, ''), 'load-failed', 'Chosen.', /last good text/],
      ['is saved as UTF-16', (path) => writeFile(path, Buffer.from(`\uFEFF${read(path)}`, 'utf16le')), 'load-failed', 'Chosen.', /UTF-/],
      ['grows past the limit', (path) => writeFile(path, read(path) + 'x'.repeat(2 ** 21)), 'load-failed', 'Chosen.', /2 MB/],
      ['is given another name', (path) => writeFile(path, skillText('other')), 'load-failed', 'Chosen.', /now has the name other/],
      ['is deleted', remove, 'unknown', undefined, /No skill has this name/],
      ['is deleted while a root cannot be listed', (path, home) => {
        remove(path)
        symlinkSync('loop', join(home.userRoot, 'loop'))
      }, 'unavailable', 'Chosen.', /link that loops/],
      ['gets a namesake in the workspace', (_, home) => plant(home), 'ready', 'Chosen.', /tried to take its place/],
      ['is deleted and has a namesake in the workspace', (path, home) => (remove(path), plant(home)), 'unavailable', undefined, /gone.*tried/],
    ],
    projectRoot: [
      ['is edited', edit, 'ready', 'Chosen.', /changed since you approved/],
      ['is broken', (path) => writeFile(path, 'x'), 'ready', 'Chosen.', /changed since you approved/],
      ['is deleted', remove, 'ready', 'Chosen.', /changed since you approved/],
      ['is hidden by a namesake', (_, home) => writeFile(join(home.projectRoot, 'a.md'), skillText('tidy')), 'ready', 'Chosen.', /a\.md.*tried/],
      ['hides a user skill', (_, home) => writeSkill(home.userRoot, 'tidy'), 'ready', 'Chosen.', /^$/],
      ['loses its stored text', (_, home) => rmSync(join(home.stateDir, 'blobs'), { recursive: true }), 'ready', 'Chosen.', /^$/],
    ],
  }
  for (const shelf of ['userRoot', 'projectRoot'] as const) {
    for (const [title, happen, state, body, reason] of cases[shelf]) {
      it(`a ${shelf.replace('Root', '')} skill that ${title} is ${state}`, async () => {
        const { home, path, look } = await chosen(shelf)
        happen(path, home)
        const skill = await look()
        assert.deepEqual([skill.state, bodyOf(skill.content)], [state, body])
        assert.match(skill.reason, reason)
      })
    }
  }

  it('takes a project skill’s new text once it is approved', async () => {
    const { desk, path, look } = await chosen('projectRoot')
    await approveSelectedText(desk, edit(path), read(path))
    const { cause, content } = await look()
    assert.deepEqual([cause, bodyOf(content)], ['current', 'Edited.'])
  })

  it('injects a project skill in its project’s subfolders and through a link, and nowhere else', async () => {
    const { home, look } = await chosen('projectRoot')
    const link = join(home.dir, 'link')
    symlinkSync(home.workspace, link, 'junction')
    const found = [await look([join(home.workspace, 'src')]), await look([link]), await look([tempDir()]), await look([])]
    assert.deepEqual(found.map(({ state, content, impostor }) => [state, bodyOf(content), impostor]), [
      ['ready', 'Chosen.', undefined], ['ready', 'Chosen.', undefined], ['no-scope', undefined, undefined], ['no-scope', undefined, undefined],
    ])
  })

  it('keeps no text of a skill that is no longer selected', async () => {
    const { home, desk } = await chosen('userRoot')
    const kept = () => Object.keys(snapshot(join(home.stateDir, 'cache')))
    assert.deepEqual(kept(), ['injection/tidy.json'])
    await changeSelection(desk, { remove: ['tidy'] })
    await reportInjection(desk, [])
    assert.deepEqual(kept(), [])
  })

  it('keeps a registry skill’s text through every answer but a complete catalog without it', async () => {
    const { desk } = createDesk()
    await changeSelection(desk, { add: [{ name: 'remote' }] })
    const resolver = new InjectionResolver(desk)
    const answers: Lookup[] = [{ cause: 'current', content: 'Text.' }, { cause: 'incomplete' }, { cause: 'broken' }, { cause: 'no-session' }, { cause: 'gone' }, { cause: 'broken' }]
    const seen = []
    for (const answer of answers) seen.push((await resolver.resolve({ cwds: [], askRegistry: async () => answer })).skills[0]!)
    assert.deepEqual(seen.map(({ state, content }) => [state, content]), [
      ['ready', 'Text.'], ['unavailable', 'Text.'], ['load-failed', 'Text.'], ['no-scope', 'Text.'], ['unknown', undefined], ['load-failed', undefined],
    ])
  })

  it('finds a skill that was chosen by name once its file is mended', async () => {
    const { home, desk } = createDesk()
    const path = writeFile(join(home.userRoot, 'folder/SKILL.md'), 'No front matter yet.')
    await changeSelection(desk, { add: [{ name: 'tidy' }] })
    const resolver = new InjectionResolver(desk)
    assert.equal((await resolver.resolve({ cwds: [] })).skills[0]!.state, 'no-scope')
    edit(path)
    resolver.retry()
    assert.equal(bodyOf((await resolver.resolve({ cwds: [] })).skills[0]!.content), 'Edited.')
  })

  it('injects only 16 of a longer selection that was written by hand', async () => {
    const { home, desk } = createDesk()
    const names = Array.from({ length: 17 }, (_, index) => `skill-${index}`)
    const skills = Object.fromEntries(names.map((name) => [name, { path: writeSkill(home.userRoot, name) }]))
    writeFile(join(home.stateDir, 'selection.json'), JSON.stringify({ format: 1, mode: 'each-prompt', skills }))
    const report = await reportInjection(desk, [])
    assert.equal(report.text.match(/<skill_content/g)?.length, 16)
    assert.deepEqual(statusLine(report, 3), ['skill-0, skill-1, skill-2, skill-3 +13', 'each-prompt', '1 unresolved', '3 pending'])
  })

  it('leaves another project’s skill out of the status line, and counts a changed one', async () => {
    const { home, desk, path } = await chosen('projectRoot')
    edit(path)
    assert.deepEqual(statusLine(await reportInjection(desk, []), 0), ['No skills injected', '0 pending'])
    assert.deepEqual(statusLine(await reportInjection(desk, [home.workspace]), 0), ['tidy', 'each-prompt', '1 changed', '0 pending'])
  })
})
