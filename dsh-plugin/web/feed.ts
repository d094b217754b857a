import type { ServerResponse } from 'node:http'
import type { Runtime } from '../runtime/runtime.ts'
import type { ServedLine } from './protocol.ts'

const SETTLE_MS = 30

interface Listener {
  read(): Promise<ServedLine>
  sent?: string
}

/** Sends each open page its line whenever that changes. With no page open it does nothing. */
export class Feed {
  private readonly runtime: Runtime
  private readonly listeners = new Map<ServerResponse, Listener>()
  private timer: NodeJS.Timeout | undefined
  private sending: Promise<unknown> = Promise.resolve()

  constructor(runtime: Runtime) {
    this.runtime = runtime
  }

  add(response: ServerResponse, read: Listener['read']): void {
    if (response.closed) return
    this.listeners.set(response, { read })
    response.once('close', () => this.listeners.delete(response))
    this.refresh()
  }

  refresh(): void {
    if (this.listeners.size === 0) return
    this.timer ??= setTimeout(() => {
      this.sending = this.sending.then(() => this.runtime.guardAsync('updating the composer line', () => this.send()))
    }, SETTLE_MS)
  }

  close(): void {
    clearTimeout(this.timer)
    for (const response of this.listeners.keys()) response.end()
    this.listeners.clear()
  }

  private async send(): Promise<void> {
    this.timer = undefined
    for (const [response, listener] of this.listeners) {
      const line = JSON.stringify(await listener.read())
      if (line !== listener.sent && !response.writableEnded) response.write(`data: ${line}\n\n`)
      listener.sent = line
    }
  }
}
