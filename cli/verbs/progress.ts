export interface Progress {
  /** Aborted by Ctrl-C, or by a request to terminate. */
  signal: AbortSignal
  onProgress(this: void, done: number, total: number): void
}

/** Runs long work that can be interrupted. The count of what is done goes to stderr, and only if that is a terminal. */
export async function withTerminalProgress<T>(title: string, work: (progress: Progress) => Promise<T>): Promise<T> {
  const controller = new AbortController()
  const abort = (): void => controller.abort(new Error('Cancelled.'))
  const show = (text: string): void => void (process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`))
  process.once('SIGINT', abort).once('SIGTERM', abort)
  try {
    return await work({ signal: controller.signal, onProgress: (done, total) => show(`${title}: ${done} of ${total}`) })
  } finally {
    process.off('SIGINT', abort).off('SIGTERM', abort)
    show('')
  }
}
