// The entry of the worker's process. Jobs run side by side.
import { useTranslations } from '../../core/base/messages.ts'
import { Refusal } from '../../core/base/refusal.ts'
import { JOBS, type Jobs } from './jobs.ts'
import type { FromWorker, JobContext, ToWorker } from './protocol.ts'

const running = new Map<number, AbortController>()

function send(message: FromWorker): void {
  if (process.connected) process.send?.(message)
}

async function run({ id, job, input, scope }: Extract<ToWorker, { type: 'start' }>): Promise<void> {
  const controller = new AbortController()
  running.set(id, controller)
  const call: JobContext = {
    ...scope,
    signal: controller.signal,
    onProgress: (done, total) => send({ type: 'progress', id, done, total }),
  }
  try {
    send({ type: 'done', id, result: await JOBS[job as keyof Jobs](call, input as never) })
  } catch (error) {
    send(
      error instanceof Refusal
        ? { type: 'refused', id, code: error.code, message: error.message }
        : { type: 'failed', id, error },
    )
  } finally {
    running.delete(id)
  }
}

process.on('message', (message: ToWorker) => {
  if (message.type === 'translations') useTranslations(message)
  else if (message.type === 'cancel') running.get(message.id)?.abort()
  else void run(message)
})
// A change under the lock is synchronous, so exiting here never interrupts one.
process.on('disconnect', () => process.exit())
