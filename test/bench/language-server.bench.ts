import { join } from 'node:path'
import { type CodeAction, type CompletionList, type Hover, Range, type WorkspaceEdit } from 'vscode-languageserver'
import { CHECK_LIBRARY_COMMAND } from '../../language-server/lsp/protocol.ts'
import { LIBRARY_SIZES, measure, megabytes, ms, summarize, type Table, timeOnce, withCorpus } from '../support/bench.ts'
import { writeCorpusSkills, type WrittenSkill } from '../support/corpus.ts'
import { createHome, type TestHome, writeFile } from '../support/home.ts'
import { LspClient } from '../support/lsp.ts'
import { metered } from '../support/meter.ts'

const SKILLS_TYPED_IN = 50
const KEYSTROKES_EACH = 20
const REQUESTS_EACH = 50

type Row = Table['rows'][number]

/** Typing starts at once, while the server is still reading the library. */
async function typing(client: LspClient, skills: WrittenSkill[], start: number): Promise<Row> {
  const samples: number[] = []
  let first: number | undefined
  for (let index = 0; index < SKILLS_TYPED_IN; index++) {
    const document = await client.open(skills[Math.floor(index * skills.length / SKILLS_TYPED_IN)]!.path)
    await client.published(document.uri, 1)
    first ??= performance.now() - start
    for (let stroke = 0; stroke < KEYSTROKES_EACH; stroke++) {
      const position = stroke % 2 ? document.document.positionAt(Infinity) : document.after('\ndescription')
      samples.push(await timeOnce(() => document.change(stroke % 2 ? 'x' : ' ', Range.create(position, position))))
    }
    await document.notify('didClose')
  }
  const { median, p95 } = summarize(samples)
  return { 'Start to first diagnostics': ms(first!), 'Keystroke, median': ms(median), 'Keystroke, p95': ms(p95) }
}

/** On a real skill that also names another skill and a resource, and has a broken link. */
async function requests(client: LspClient, home: TestHome, [own, other]: WrittenSkill[]): Promise<Row> {
  writeFile(join(home.userRoot, own!.name, 'notes/guide.md'), '# Guide')
  const text = `${own!.text}\n\nThen /${other!.name} and [it](notes/guide.md), not [this](Notes/guide.md).\n`
  const document = await client.open(writeFile(own!.path, text))
  const p95 = async <T>(method: string, at: string, isRight: (answer: T) => unknown, more = {}): Promise<string> => {
    const position = document.after(at)
    const timing = await measure(async () => {
      const answer = await document.ask<T>(method, { position, range: Range.create(position, position), ...more })
      if (!answer || !isRight(answer)) throw new Error(`${method} gave ${JSON.stringify(answer)}`)
    }, { runs: REQUESTS_EACH })
    return ms(timing.p95)
  }
  return {
    'Complete /name': await p95<CompletionList>('completion', '\nThen /', ({ items }) => items.length),
    'Hover on /name': await p95<Hover>('hover', '\nThen /', ({ contents }) => contents),
    'Hover on the description': await p95<Hover>('hover', '\ndescription', ({ contents }) => contents),
    'Code actions': await p95<CodeAction[]>('codeAction', '[this](N', (actions) => actions.length, { context: { diagnostics: [] } }),
    'Rename a resource': await p95<WorkspaceEdit>('rename', '[it](n', (edit) => edit.documentChanges, { newName: 'guide.md' }),
    'Rename the skill, once': ms(await timeOnce(() => document.ask('rename', { position: document.after('\nname: '), newName: 'renamed-in-bench' }))),
  }
}

export default withCorpus('The language server', async () => {
  const typed: Row[] = []
  const asked: Row[] = []
  for (const size of LIBRARY_SIZES) {
    const home = metered(createHome())
    const skills = writeCorpusSkills(home.userRoot, size)
    const start = performance.now()
    const client = await LspClient.start(home)
    const keystrokes = await typing(client, skills, start)
    const library = await timeOnce(() => client.connection.sendRequest('workspace/executeCommand', { command: CHECK_LIBRARY_COMMAND }))
    asked.push({ Skills: size, ...await requests(client, home, skills) })
    await client.stop()
    typed.push({ 'Skills': size, ...keystrokes, 'Check Library': ms(library), 'Peak memory': megabytes(home.usage().peakBytes) })
  }
  return [
    { title: 'The language server, over stdio', rows: typed, note: `${KEYSTROKES_EACH} keystrokes in each of ${SKILLS_TYPED_IN} skills, until their diagnostics arrive.` },
    { title: "The language server's requests", rows: asked, note: `p95 of ${REQUESTS_EACH} round trips each.` },
  ]
})
