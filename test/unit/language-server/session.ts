import assert from 'node:assert/strict'
import { join } from 'node:path'
import { createHome, skillText, type TestHome, writeFile } from '../../support/home.ts'
import { LspClient, type OpenDocument } from '../../support/lsp.ts'

export interface Session {
  home: TestHome
  client: LspClient
  /** Writes a skill on the user shelf, with files beside it, and opens it. */
  openSkill(name: string, body: string, files?: Record<string, string>): Promise<OpenDocument>
  /** Writes any text as the SKILL.md of `folder` on the user shelf, and opens it. */
  openText(folder: string, text: string): Promise<OpenDocument>
}

/** One server for the tests of the enclosing `describe`, in a home with a space and Chinese in its path. */
export function useServer(options?: unknown): Session {
  const session = {
    openText: (folder, text) => session.client.open(writeFile(join(session.home.userRoot, folder, 'SKILL.md'), text)),
    openSkill(name, body, files = {}) {
      for (const [path, content] of Object.entries(files)) writeFile(join(session.home.userRoot, name, path), content)
      return session.openText(name, skillText(name, { body }))
    },
  } as Session
  before(async () => {
    session.home = createHome('技能 desk-')
    session.client = await LspClient.start(session.home, options)
  })
  after(async () => {
    assert.equal(await session.client.stop(), 0)
    assert.deepEqual(session.client.errors, [])
  })
  return session
}
