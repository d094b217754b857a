import fc from 'fast-check'
import { Range } from 'vscode-languageserver'
import type { OpenDocument } from '../support/lsp.ts'
import { useServer } from '../unit/language-server/session.ts'
import { fuzz } from './fuzz.ts'
import { mutatedSkill } from './mutations.ts'

describe('the language server', () => {
  const session = useServer()
  let document: OpenDocument
  before(async () => { document = await session.openSkill('mutated', '', { 'b.md': '# c', 'd/e.py': '' }) })

  fuzz('answers every request anywhere in a skill', {
    inputs: fc.tuple(mutatedSkill, fc.noBias(fc.nat(999))),
    runs: 250,
    async holds([text, at]) {
      await document.change(text)
      const position = document.document.positionAt(at % (text.length + 1))
      const params = { position, range: Range.create(0, 0, 99, 0), context: { diagnostics: [] } }
      const requests = ['completion', 'hover', 'definition', 'documentLink', 'documentSymbol', 'codeAction', 'prepareRename']
      await Promise.all(requests.map((method) => document.ask(method, params)))
    },
  })
})
