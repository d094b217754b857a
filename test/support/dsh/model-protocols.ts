// DSH 0.1 and the fallback endpoint speak chat completions, and DSH 0.2 speaks Messages. Tests see both as chat completions.
import type { ChatBody } from './model-request.ts'
import type { Reply } from './model.ts'

export interface Protocol {
  asChat(body: never): ChatBody
  /** The server-sent events of a streamed reply. */
  events(reply: Reply, callId: string): string[]
}

interface Block {
  type: string
  text?: string
  content?: Block[]
  tool?: { name: string }
}

interface MessagesBody {
  model: string
  system?: string
  messages: { role: string; content: Block[] }[]
  tools?: { name: string; description: string; input_schema: unknown; defer_loading?: boolean }[]
}

const USAGE = { prompt_tokens: 100, completion_tokens: 10 }

export function chatCompletion({ text, reasoning, tool, args = {}, finish }: Reply, id: string) {
  const calls = tool ? [{ index: 0, id, type: 'function', function: { name: tool, arguments: JSON.stringify(args) } }] : undefined
  const message = { role: 'assistant', content: text, reasoning_content: reasoning, tool_calls: calls }
  return { choices: [{ index: 0, message, finish_reason: finish === undefined ? (tool ? 'tool_calls' : 'stop') : finish }], usage: USAGE }
}

export const CHAT: Protocol = {
  asChat: (body) => body,
  events(reply, id) {
    const { message, ...end } = chatCompletion(reply, id).choices[0]!
    const last = end.finish_reason === null ? [] : [{ choices: [{ ...end, delta: {} }], usage: USAGE }]
    const chunks = [{ choices: [{ index: 0, delta: message }] }, ...last]
    return [...chunks.map((chunk) => JSON.stringify(chunk)), '[DONE]'].map((data) => `data: ${data}`)
  },
}

/** Messages joins neighbouring user messages and tool results. Tests want them apart. */
function parted({ role, content }: MessagesBody['messages'][number]): ChatBody['messages'] {
  if (role === 'assistant') return [{ role, content }]
  return content.flatMap((block) => {
    if (block.tool) return []
    return block.type === 'tool_result' ? { role: 'tool', content: block.content } : { role, content: [block] }
  })
}

/** A tool that came or went during the session stays declared, and the history says whether it is there. */
function toolsNow({ tools, messages }: MessagesBody): ChatBody['tools'] {
  const changes = messages.flatMap(({ content }) => content).filter(({ tool }) => tool)
  return tools?.flatMap(({ input_schema: parameters, defer_loading: comesLater, ...tool }) => {
    const last = changes.findLast((change) => change.tool?.name === tool.name)
    return (last ? last.type === 'tool_addition' : !comesLater) ? { function: { ...tool, parameters } } : []
  })
}

export const MESSAGES: Protocol = {
  asChat(body: MessagesBody) {
    const { system, messages, ...rest } = body
    return { ...rest, messages: [...(system ? [{ role: 'system', content: system }] : []), ...messages.flatMap(parted)], tools: toolsNow(body) }
  },
  events({ text, reasoning, tool, args = {}, finish }, id) {
    const blocks = [
      ...(reasoning ? [{ type: 'thinking', thinking: reasoning }] : []),
      ...(text ? [{ type: 'text', text }] : []),
      ...(tool ? [{ type: 'tool_use', id, name: tool, input: args }] : []),
    ]
    const reason = finish === undefined ? (tool ? 'tool_use' : 'end_turn') : finish === 'length' ? 'max_tokens' : finish
    return [
      { type: 'message_start', message: { usage: { input_tokens: USAGE.prompt_tokens } } },
      ...blocks.flatMap((block, index) => [{ type: 'content_block_start', index, content_block: block }, { type: 'content_block_stop', index }]),
      { type: 'message_delta', delta: { stop_reason: reason }, usage: { output_tokens: USAGE.completion_tokens } },
      { type: 'message_stop' },
    ].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}`)
  },
}
