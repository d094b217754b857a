import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { zstdCompressSync, constants } from 'node:zlib'
import { type TestHome, writeFile } from './home.ts'

export interface LoggedTurn {
  prompt: string
  commands?: string[]
  output?: string
  /** The id of the prompt's message. A fork has its parent's. */
  id?: string
}

const text = (content: string) => [{ type: 'text', text: content }]
/** As DSH's frames do, it declares a window of 2 MB and no size. */
function frame(rows: object[]): Buffer {
  const lines = rows.map((row) => `${JSON.stringify(row)}\n`).join('')
  const compressed = zstdCompressSync(lines, { params: { [constants.ZSTD_c_contentSizeFlag]: 0, [constants.ZSTD_c_checksumFlag]: 1 } })
  return compressed.fill(0x58, 5, 6)
}

/** Writes a session's log in the shape of DSH 0.2, for tests that need more sessions than real DSH can make in time. */
export function writeSessionLog(home: TestHome, turns: LoggedTurn[], { cwd = home.workspace, origin }: { cwd?: string; origin?: string } = {}) {
  const id = `session-${randomUUID()}`
  const frames = turns.flatMap(({ prompt, commands = [], output = 'ok', id: messageId = randomUUID() }, index) => [
    [{ type: 'turn/start', data: { turn: index + 1 } }, { type: 'user/message', data: { id: messageId, source: { kind: 'user' }, content: text(prompt) } }],
    ...commands.flatMap((command, callId) => [
      [{ type: 'tool/call', data: { callId: String(callId), name: 'bash', arguments: JSON.stringify({ command }) } }],
      [{ type: 'tool/result', data: { message: { role: 'tool', toolCallId: String(callId), content: text(output) } } }],
    ]),
    [{ type: 'assistant/message', data: { message: { content: text('Done.') } } }, { type: 'turn/end', data: { reason: { kind: 'completed' } } }],
  ])
  const bytes = Buffer.concat([[{ type: 'session', version: 4, id, cwd, origin }], ...frames].map(frame))
  return { id, bytes, path: writeFile(join(home.dshHome, 'sessions', '--project--', id, 'session.v4.jsonl.zstd'), bytes) }
}
