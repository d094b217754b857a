import assert from 'node:assert/strict'
import { join } from 'node:path'
import {
  type CodeAction, type CompletionList, type DocumentLink, type DocumentSymbol, type Hover, type Location, type MarkupContent, Range, type TextEdit,
} from 'vscode-languageserver'
import { skillText, writeFile, writeSkill } from '../../support/home.ts'
import { type OpenDocument, uriOf } from '../../support/lsp.ts'
import { useServer } from './session.ts'

const FILES = { 'references/my guide.md': '# Guide\n\n## Set up\n\nInstall it.\n', 'scripts/run.py': 'print("```")\n', 'LICENSE': 'MIT' }

describe('language server: editing', () => {
  const session = useServer({ hasClientCommands: true })
  before(() => void writeSkill(session.home.userRoot, 'deploy', { description: 'Ships it. [x](command:evil) <b>' }))

  describe('code actions', () => {
    const actionsOn = (document: OpenDocument, line: number, only?: string[]) =>
      document.ask<CodeAction[]>('codeAction', { range: Range.create(line, 0, line, 99), context: { diagnostics: [], only } })
    const result = (document: OpenDocument, action: CodeAction | undefined) => document.with(action!.edit!.changes![document.uri]!)

    it('fix one error, or all that hide behind one another', async () => {
      const document = await session.openText('fixed', '---\r\nname: My Skill\r\ndescription: a: b\r\n---\r\nBody: as it was\r\n')
      const [single] = await actionsOn(document, 2, ['quickfix'])
      assert.equal(single!.isPreferred, true)
      assert.equal(result(document, single), '---\r\nname: My Skill\r\ndescription: "a: b"\r\n---\r\nBody: as it was\r\n')
      const all = await actionsOn(document, 4, ['source.fixAll'])
      assert.deepEqual(all.map((action) => result(document, action)), ['---\r\nname: fixed\r\ndescription: "a: b"\r\n---\r\nBody: as it was\r\n'])
    })

    it('offer a warning\'s remedy and its switch, and keep both out of Fix All', async () => {
      const document = await session.openText('cut', '---\nname: cut\ndescription: Post to #ops\n---\n')
      const [quote, off, ...rest] = await actionsOn(document, 2)
      assert.equal(result(document, quote), '---\nname: cut\ndescription: "Post to #ops"\n---\n')
      assert.deepEqual([off!.command!.command, off!.command!.arguments, rest], ['skillDesk.ignoreCheck', ['value.cut'], []])
    })
  })

  describe('completion', () => {
    const HEAD = '---\nname: offers\ndescription: d\n'
    const cases: [text: string, inserted: string[]][] = [
      [`${HEAD}us‸\n---\n`, ['whenToUse: ', 'disable-model-invocation: ', 'user-invocable: ', 'metadata: ']],
      ['---\n‸', ['name: ', 'description: ', 'whenToUse: ', 'disable-model-invocation: ', 'user-invocable: ', 'metadata: ']],
      ['---\nname: ‸\n---\n', ['offers']],
      [`${HEAD}user-invocable: f‸\n---\n`, ['true', 'false']],
      ['---\nname: offers\ndescription: some ‸\n---\n', []],
      [`${HEAD}metadata:\n  ‸\n---\n`, ['inputs: ']],
      [`${HEAD}metadata:\n  inputs:\n    ‸\n---\n`, ['- name: ', '- description: ', '- type: ', '- default: ', '- required: ']],
      [`${HEAD}metadata:\n  inputs:\n    - type: number\n    - name: a\n      ‸\n      default: 1\n---\n`, ['description: ', 'type: ', 'required: ']],
      [`${HEAD}metadata:\n  inputs:\n  - name: a\n    type: ‸\n---\n`, ['string', 'number', 'boolean']],
      [`${HEAD}metadata:\n  other:\n    ‸\n---\n`, []],
      [`${HEAD}---\n[a](‸)`, ['LICENSE', 'references/', 'scripts/']],
      [`${HEAD}---\n[a](./references/‸)`, ['my%20guide.md']],
      [`${HEAD}---\nRun \`scripts/r‸\``, ['run.py']],
      [`${HEAD}---\n\`\`\`\npython {baseDir}/scripts/‸\n\`\`\``, ['run.py']],
      [`${HEAD}---\n[a](references/my%20guide.md#‸)`, ['guide', 'set-up']],
      [`${HEAD}---\n## 第一步\n[a](#‸)`, ['第一步']],
      [`${HEAD}---\nThen /dep‸`, ['deploy']],
      [`${HEAD}---\nPlain prose (‸`, []],
    ]
    let document: OpenDocument
    before(async () => void (document = await session.openSkill('offers', '', FILES)))

    for (const [marked, inserted] of cases) {
      it(`offers [${inserted}] at ${JSON.stringify(marked.replace(HEAD, '…'))}`, async () => {
        await document.change(marked.replace('‸', ''))
        const { items } = await document.ask<CompletionList>('completion', { position: document.document.positionAt(marked.indexOf('‸')) })
        assert.deepEqual(items.map(({ textEdit }) => (textEdit as TextEdit).newText), inserted)
      })
    }
  })

  describe('hover', () => {
    const hover = async (document: OpenDocument, text: string) =>
      ((await document.ask<Hover | null>('hover', { position: document.after(text) }))?.contents as MarkupContent | undefined)?.value

    it('explains DSH\'s keys and a recipe\'s, and no others', async () => {
      const document = await session.openText('keys', '---\nname: keys\ndescription: d\nconstructor: x\nmetadata:\n  inputs:\n    - name: a\n---\n')
      assert.match((await hover(document, '\nna'))!, /runs the skill as `\/name`/)
      assert.match((await hover(document, '- na'))!, /appears in the prompt/)
      assert.equal(await hover(document, 'construc'), undefined)
    })

    it('shows the catalog line as the model gets it, with a cost that is right for Chinese', async () => {
      const description = `把本周的工作记录整理成周报，${'并按项目汇总进展和风险。'.repeat(50)}`
      const text = (await hover(await session.openText('weekly', skillText('weekly', { description })), '把本周'))!
      assert.ok(text.includes(`\n- \`weekly\`: ${description.slice(0, 497)}...\n`))
      const tokens = Number(/About (\d+) tokens/.exec(text)![1])
      assert.ok(tokens > 250 && tokens < 400, `${tokens} tokens; characters ÷ 4 would give 127`)
    })

    it('previews a resource and another skill, with their text inert', async () => {
      const document = await session.openSkill('previews', 'Run `scripts/run.py`, [then](references/my%20guide.md#set-up) /deploy.', FILES)
      assert.ok((await hover(document, 'scripts/r'))!.includes('````py\nprint("```")\n````'))
      assert.ok((await hover(document, '#set'))!.includes('```md\n## Set up\n\nInstall it.\n```'))
      assert.ok((await hover(document, '/dep'))!.startsWith('```text\n- `deploy`: Ships it. [x](command:evil) &lt;b&gt;\n```'))
    })
  })

  describe('links and definitions', () => {
    it('lead to resources in links, inline code and fences, and to other skills', async () => {
      const body = [
        '# Top', '[a](<references/my guide.md#set-up>) [b](#top) [c](gone.md) [d](https://example.com/LICENSE)',
        '`references/my guide.md`, `LICENSE`, `Cargo.toml`, 详见scripts/run.py。', '```sh', 'python ${CLAUDE_SKILL_DIR}/scripts/run.py /opt/scripts/run.py', '```',
        'Then `/deploy`, not /deploy/x, a/deploy or /nothing.',
      ].join('\n')
      const document = await session.openSkill('linked', body, FILES)
      const beside = (path: string) => uriOf(join(session.home.userRoot, path))
      assert.deepEqual((await document.ask<DocumentLink[]>('documentLink')).map(({ range, target }) => [document.textAt(range), target]), [
        ['references/my guide.md#set-up', `${beside('linked/references/my guide.md')}#L3`],
        ['#top', `${document.uri}#L6`],
        ['references/my guide.md', beside('linked/references/my guide.md')],
        ['LICENSE', beside('linked/LICENSE')],
        ['scripts/run.py', beside('linked/scripts/run.py')],
        ['scripts/run.py', beside('linked/scripts/run.py')],
        ['/deploy', beside('deploy/SKILL.md')],
      ])
      const definition = (text: string) => document.ask<Location | null>('definition', { position: document.after(text) })
      assert.deepEqual(await definition('#set'), { uri: beside('linked/references/my guide.md'), range: Range.create(2, 0, 2, 0) })
      assert.equal((await definition('`/dep'))!.uri, beside('deploy/SKILL.md'))
      assert.equal(await definition('Cargo'), null)
    })

    it('lead to the folder next door in a repository of skills', async () => {
      const neighbour = writeSkill(join(session.home.workspace, 'pack'), 'deploy')
      const document = await session.client.open(writeFile(join(session.home.workspace, 'pack/build/SKILL.md'), skillText('build', { body: '/deploy' })))
      assert.deepEqual((await document.ask<DocumentLink[]>('documentLink')).map(({ target }) => target), [uriOf(neighbour)])
    })
  })

  it('outlines the keys and the nested headings, but not comments in code', async () => {
    const document = await session.openSkill('outlined', '# One\n## The [`two`](#one)\n```sh\n# comment\n```\nThree\n-----\n# Four\n\n=====\n=====')
    const names = (symbols: DocumentSymbol[]): unknown[] => symbols.map(({ name, children }) => (children?.length ? [name, names(children)] : name))
    assert.deepEqual(names(await document.ask('documentSymbol')), [['Front matter', ['name', 'description']], ['One', ['The two', 'Three']], 'Four'])
  })
})
