import assert from 'node:assert/strict'
import { eventsOf, isSamePreset } from '../../../dsh-plugin/dsh-versions/index.ts'
import { readTurns } from '../../../core/library/sessions/turn.ts'

const read = (events) => readTurns({ header: { cwd: '/here' }, events })
const text = (value: string) => [{ type: 'text', text: value }]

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
    it(`gives the same turns for the events of ${version}`, async () => {
      const { turns, route } = await read([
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
        { type: 'assistant/message', data: { message: { content: [{ type: 'reasoning', text: 'Hm' }, ...text('Done.')] }, usage: { inputTokens: 5, cacheReadTokens: 20, outputTokens: 3, reasoningTokens: 2 } } },
        { type: 'turn/end', data: { turn: 2, reason: { kind: 'completed' } } },
        { type: 'turn/start', data: { turn: 3 } },
        { type: 'turn/end', data: { turn: 3, reason: { kind: 'forked' } } },
      ])
      assert.deepEqual([route, turns.map(({ ending }) => ending)], [{ provider: 'p', model: 'm' }, [undefined, 'completed', 'forked']])
      const { context, steps, ...turn } = turns[1]
      assert.deepEqual(context, version === '0.1' ? ['Body', 'context'] : ['Body'])
      assert.deepEqual(JSON.parse(JSON.stringify({ ...turn, steps: steps.map(({ cwd, ...step }) => step) })), {
        number: 2, origin: 'person', cwd: '/here', children: [], request: '/demo now', answer: 'Done.', invoked: ['demo'], picked: ['tidy'], ending: 'completed', tokens: 28,
        steps: [
          { tool: 'bash', arguments: { command: 'ls' }, result: 'out a', failed: false, inCode: false },
          { tool: 'run_code', arguments: '{broken', result: 'out b', failed: true, inCode: false },
          { tool: 'read', arguments: { path: 'x' }, result: 'inner', failed: false, inCode: true },
        ],
      })
    })
  }

  it('reads on past events that lack their fields', async () => {
    const odd = ['request/header', 'user/message', 'tool/result', 'assistant/message'].flatMap((type) => [{ type, data: {} }, { type, data: null }])
    const { turns, route } = await read([{ type: 'turn/start', data: { turn: 1 } }, ...odd, { type: 'turn/end', data: { reason: { kind: 'completed' } } }])
    assert.deepEqual([turns.map(({ ending }) => ending), route], [['completed'], undefined])
  })

  const said = (source: object, words: string) => ({ type: 'user/message', data: { id: words, source, content: text(words) } })
  const CONTEXT = said({ kind: 'runtime-context', form: 'snapshot' }, 'Context')
  const STARTS: [title: string, messages: object[], origin: string, request: string][] = [
    ['a goal’s round', [said({ kind: 'goal' }, '<goal_round>\nObjective: "Say \\"hi\\"\\ntwice"\nRound: 1/9'), CONTEXT], 'goal', 'Say "hi"\ntwice'],
    ['a goal in a frame that we do not know', [said({ kind: 'goal' }, 'Go on with: tidy up')], 'goal', 'Go on with: tidy up'],
    ['a reminder of 0.1', [said({ kind: 'plugin', plugin: 'schedule' }, '[SCHEDULE REMINDER]\nreminder_prompt_json: "Back up"')], 'schedule', 'Back up'],
    ['a batch of reminders', [said({ kind: 'schedule' }, 'reminders_json: [{"reminder_prompt":"A"},{"reminder_prompt":"B"}]')], 'schedule', 'A\n\nB'],
    ['a report', [said({ kind: 'subagent-settled' }, 'Found it'), CONTEXT], 'report', 'Found it'],
    ['a person, after a report that waited', [said({ kind: 'subagent-settled' }, 'Found it'), said({ kind: 'user' }, 'Next')], 'person', 'Next'],
    ['a kind that we do not know', [said({ kind: 'webhook' }, 'Build 7 failed'), CONTEXT], 'other', 'Build 7 failed'],
  ]
  for (const [title, messages, origin, request] of STARTS) {
    it(`takes the request of a turn from ${title}`, async () => {
      const { turns: [turn] } = await read([{ type: 'turn/start', data: { turn: 1 } }, ...messages])
      assert.deepEqual([turn.origin, turn.request], [origin, request])
    })
  }

  it('takes a live session’s events from either accessor', () => {
    const events = [{ type: 'turn/start', data: { turn: 1 } }]
    assert.deepEqual([eventsOf({ events }), eventsOf({ snapshotEvents: () => events })], [events, events])
  })

  it('takes the code and ptc presets for one', () => {
    assert.deepEqual([isSamePreset('code', 'ptc'), isSamePreset('ptc', 'code'), isSamePreset('code', 'standard')], [true, true, false])
  })
})
