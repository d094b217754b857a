import assert from 'node:assert/strict'
import { eventsOf, isSamePreset, readLog } from '../../../dsh-plugin/runtime/dsh-versions.ts'
import { readTurns } from '../../../dsh-plugin/runtime/turns.ts'

const text = (value: string) => [{ type: 'text', text: value }]

/** The 0.1 shapes also run in real DSH. The 0.2 shapes are written from its source. */
const VERSIONS = {
  '0.1': {
    dispatch: 'tool/code-dispatch',
    result: (callId: string, isError: boolean) =>
      ({ role: 'user', source: { kind: 'tool', callId }, content: [{ type: 'tool-result', toolCallId: callId, isError, content: text(`out ${callId}`) }] }),
    others: [{ type: 'assistant/chunk', data: {} }, { type: 'user/message', data: { source: { kind: 'plugin' }, content: text('context') } }],
  },
  '0.2': {
    dispatch: 'tool/ptc-dispatch',
    result: (toolCallId: string, isError: boolean) => ({ role: 'tool', toolCallId, isError, content: text(`out ${toolCallId}`) }),
    others: ['system/message', 'developer/message', 'tool/ptc-dispatch-start', 'yet/unknown'].map((type) => ({ type, data: { content: text('context') } })),
  },
}

describe('reading turns from either version of DSH', () => {
  for (const [version, { dispatch, result, others }] of Object.entries(VERSIONS)) {
    it(`gives the same turns for the events of ${version}`, () => {
      const { turns, route } = readTurns([
        { type: 'turn/start', data: { turn: 1 } },
        { type: 'user/message', data: { source: { kind: 'user' }, content: text('Cancelled, with no end') } },
        { type: 'turn/start', data: { turn: 2 } },
        { type: 'user/message', data: { source: { kind: 'user' }, content: [...text('/demo now'), { type: 'image' }] } },
        { type: 'user/message', data: { source: { kind: 'skill-invocation', name: 'demo' }, content: text('Body') } },
        { type: 'user/message', data: { source: { kind: 'skill-desk-picker', summary: 'tidy: It fits.' }, content: text('Body') } },
        { type: 'request/header', data: { header: { config: { provider: 'p', model: 'm', maxTokens: 9 } } } },
        ...others,
        { type: 'tool/call', data: { callId: 'a', name: 'bash', arguments: '{"command":"ls"}' } },
        { type: 'tool/call', data: { callId: 'b', name: 'run_code', arguments: '{broken' } },
        { type: dispatch, data: { name: 'read', arguments: { path: 'x' }, isError: false, content: text('inner') } },
        { type: 'tool/result', data: { message: result('b', true) } },
        { type: 'tool/result', data: { message: result('a', false) } },
        { type: 'tool/result', data: { message: result('a', true) }, surfaceOp: { op: 'replace' } },
        { type: 'assistant/message', data: { message: { content: [{ type: 'reasoning', text: 'Hm' }, ...text('Done.')] } } },
        { type: 'turn/end', data: { turn: 2, reason: { kind: 'completed' } } },
        { type: 'turn/start', data: { turn: 3 } },
        { type: 'turn/end', data: { turn: 3, reason: { kind: 'forked' } } },
      ])
      assert.deepEqual([route, turns.map(({ ending }) => ending)], [{ provider: 'p', model: 'm' }, [undefined, 'completed', 'forked']])
      assert.deepEqual(turns[1], {
        number: 2, request: '/demo now', answer: 'Done.', invoked: ['demo'], picked: ['tidy'], ending: 'completed',
        steps: [
          { tool: 'bash', arguments: { command: 'ls' }, result: 'out a', failed: false, inCode: false },
          { tool: 'run_code', arguments: '{broken', result: 'out b', failed: true, inCode: false },
          { tool: 'read', arguments: { path: 'x' }, result: 'inner', failed: false, inCode: true },
        ],
      })
    })
  }

  it('reads on past events that lack their fields', () => {
    const odd = ['request/header', 'user/message', 'tool/result', 'assistant/message'].flatMap((type) => [{ type, data: {} }, { type, data: null }])
    const { turns, route } = readTurns([{ type: 'turn/start', data: { turn: 1 } }, ...odd, { type: 'turn/end', data: { reason: { kind: 'completed' } } }])
    assert.deepEqual([turns.map(({ ending }) => ending), route], [['completed'], undefined])
  })

  it('reads a recorded session by inspecting it, or by flushing, opening and closing it', async () => {
    const log = { header: { id: 's' }, events: [{ type: 'turn/start', data: { turn: 1 } }] }
    const done: string[] = []
    const flush = async () => void done.push('flush')
    const open = async (id: string, mode: string) => {
      done.push(`open ${id} ${mode}`)
      return { header: log.header, read: async () => log, close: async () => void done.push('close') }
    }
    assert.deepEqual(await readLog({ inspect: async () => ({ meta: log.header, events: log.events }) }, 's', flush), log)
    assert.deepEqual([await readLog({ open }, 's', flush), done], [log, ['flush', 'open s read', 'close']])
    await assert.rejects(readLog(undefined, 's', flush), /keeps no session logs/)
  })

  it('takes a live session’s events from either accessor', () => {
    const events = [{ type: 'turn/start', data: { turn: 1 } }]
    assert.deepEqual([eventsOf({ events }), eventsOf({ snapshotEvents: () => events })], [events, events])
  })

  it('takes the code and ptc presets for one', () => {
    assert.deepEqual([isSamePreset('code', 'ptc'), isSamePreset('ptc', 'code'), isSamePreset('code', 'standard')], [true, true, false])
  })
})
