import { createInterface } from 'node:readline'
import type { HeadlessOptions } from './headless.ts'
import { launchDsh } from './launch.ts'

/** One prompt through DSH 0.2's `sdk` profile, which is then ended as the makers' Python client ends it: asked, then told. */
export async function runThroughSdk(options: HeadlessOptions): Promise<void> {
  const { model, home, prompt, steps = [] } = options
  model.script(prompt, steps)
  const dsh = launchDsh('sdk', [], options, 'pipe')
  const lines = createInterface(dsh.child.stdout!)[Symbol.asyncIterator]()
  async function call(method: string, params?: object): Promise<void> {
    dsh.child.stdin!.write(`${JSON.stringify({ jsonrpc: '2.0', id: method, method, params })}\n`)
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const { id, error } = JSON.parse(line.value)
      if (error) throw new Error(`${method} failed: ${error.message}`)
      if (id === method) return
    }
    throw new Error(`DSH ended during ${method}:\n${dsh.output()}`)
  }
  const sessionId = crypto.randomUUID()
  await call('initialize', { cwd: home.workspace, provider: 'deepseek-official', model: 'deepseek-flash' })
  await call('session/prompt', { sessionId, contentBlocks: [{ type: 'text', text: prompt }] })
  await call('session/wait', { sessionId })
  await call('shutdown')
  await dsh.stop()
}
