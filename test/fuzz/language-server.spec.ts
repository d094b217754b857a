import assert from 'node:assert/strict'
import fc from 'fast-check'
import { LSPErrorCodes, Position, Range, TextEdit } from 'vscode-languageserver'
import type { OpenDocument } from '../support/lsp.ts'
import { writeSkill } from '../support/home.ts'
import { useServer } from '../unit/language-server/session.ts'
import { fuzz } from './fuzz.ts'
import { mutatedMarkdown, mutatedSkill, RESOURCES } from './mutations.ts'

const REQUESTS = ['completion', 'hover', 'definition', 'documentLink', 'documentSymbol', 'codeAction', 'prepareRename']
const skills = fc.oneof(mutatedSkill, mutatedMarkdown.map((body) => `---\nname: mutated\ndescription: Does it.\n---\n${body}`))

describe('the language server', () => {
  const session = useServer()
  let open: OpenDocument
  before(async () => {
    writeSkill(session.home.userRoot, 'other')
    open = await session.openSkill('mutated', '', { ...RESOURCES, 'b.md': '# c', 'd/e.py': '' })
  })

  const offsetsOf = ({ start, end }: Range) => [open.document.offsetAt(start), open.document.offsetAt(end)] as const

  /** An editor drops a whole answer for one range that is backwards, edits that overlap or a symbol that leaves its parent. */
  function assertWellFormed(answer): void {
    if (typeof answer !== 'object' || answer === null) return
    const uri = answer.uri ?? answer.textDocument?.uri
    if (uri !== undefined && uri !== open.uri) return
    if (Position.is(answer)) assert.deepEqual(open.document.positionAt(open.document.offsetAt(answer)), answer)
    if (Range.is(answer)) assert.ok(offsetsOf(answer)[0] <= offsetsOf(answer)[1])
    if (Array.isArray(answer) && answer.every(TextEdit.is)) open.with(answer)
    if (answer.selectionRange) {
      const [start, end] = offsetsOf(answer.range)
      const inner = [answer.selectionRange, ...answer.children.map(({ range }) => range)].flatMap(offsetsOf)
      assert.ok(answer.name.trim() && inner.every((offset) => start <= offset && offset <= end), JSON.stringify(answer))
    }
    Object.values(answer).forEach(assertWellFormed)
  }

  fuzz('gives a well-formed answer to every request, anywhere in a skill', {
    inputs: fc.tuple(skills, fc.noBias(fc.nat(999))),
    runs: 250,
    async holds([text, at]) {
      const diagnostics = await open.change(text)
      const position = open.document.positionAt(at % (text.length + 1))
      const params = { position, range: Range.create(0, 0, 99, 0), context: { diagnostics: [] } }
      const answers = await Promise.all(REQUESTS.map((method) => open.ask(method, params)))
      // A new name for the skill itself is refused, because the text is not saved.
      const renamed = await open.ask('rename', { position, newName: 'new' }).catch((error) => assert.equal(error.code, LSPErrorCodes.RequestFailed))
      assertWellFormed([diagnostics, ...answers, renamed])
      for (const { textEdit: { range } } of answers[0]?.items ?? []) assert.deepEqual([range.start.line, range.end], [position.line, position])
    },
  })
})
