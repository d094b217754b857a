import { type ChildProcess, fork } from 'node:child_process'
import { t } from '../../core/base/messages.ts'
import { Refusal } from '../../core/base/refusal.ts'
import type { TransferOptions } from '../../core/features/transfer/index.ts'
import type { Jobs } from './jobs.ts'
import type { FromWorker, JobScope, ToWorker } from './protocol.ts'

const IDLE_MS = 5 * 60_000

export type ResultOf<Job extends keyof Jobs> = Awaited<ReturnType<Jobs[Job]>>
type Outcome = Exclude<FromWorker, { type: 'progress' }>

export interface WorkerSetting {
  /** The bundle of `main.ts`. */
  entry: string
  translations: Record<string, string> | undefined
  scope: () => JobScope
  log: (text: string) => void
}

/**
 * Runs work that grows with the library in a separate process, because all extensions share the host's thread and memory. The
 * process starts with the first job and exits when idle, which frees the memory of the search index.
 */
export class Worker {
  private readonly setting: WorkerSetting
  private readonly running = new Map<number, { end: (outcome: Outcome) => void; onProgress: TransferOptions['onProgress'] }>()
  private child: ChildProcess | undefined
  private idleTimer: NodeJS.Timeout | undefined
  private lastId = 0

  constructor(setting: WorkerSetting) {
    this.setting = setting
  }

  /** Throws a `Refusal` if the job refuses. After an abort it waits for the job to stop, so that nothing is written later. */
  async run<Job extends keyof Jobs>(
    job: Job,
    input: Parameters<Jobs[Job]>[1],
    { signal, onProgress }: TransferOptions = {},
  ): Promise<ResultOf<Job>> {
    signal?.throwIfAborted()
    const id = ++this.lastId
    const child = (this.child ??= this.start())
    const cancel = (): void => send(child, { type: 'cancel', id })
    clearTimeout(this.idleTimer)
    signal?.addEventListener('abort', cancel)
    const outcome = await new Promise<Outcome>((end) => {
      this.running.set(id, { end, onProgress })
      send(child, { type: 'start', id, job, input, scope: this.setting.scope() })
    })
    signal?.removeEventListener('abort', cancel)
    this.running.delete(id)
    if (this.running.size === 0) this.idleTimer = setTimeout(() => this.dispose(), IDLE_MS).unref()

    if (outcome.type === 'done') return outcome.result as ResultOf<Job>
    signal?.throwIfAborted()
    throw outcome.type === 'refused' ? new Refusal(outcome.code, outcome.message) : outcome.error
  }

  dispose(): void {
    if (this.child?.connected) this.child.disconnect()
    this.reset(new DOMException('The worker was ended.', 'AbortError'))
  }

  private start(): ChildProcess {
    const { entry, translations, log } = this.setting
    const child = fork(entry, {
      // The host's own flags may name a debugging port.
      execArgv: [],
      // On the desktop the executable is Electron, which must be told to act as Node.
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    })
    const onEnd = (cause: unknown): void => {
      if (this.child === child) this.reset(new Error(t('Its background process ended unexpectedly. Try again.'), { cause }))
    }
    child.on('error', onEnd).on('exit', onEnd)
    child.stderr?.on('data', (chunk) => log(String(chunk)))
    child.on('message', (message: FromWorker) => {
      const job = this.running.get(message.id)
      if (message.type === 'progress') job?.onProgress?.(message.done, message.total)
      else job?.end(message)
    })
    if (translations) send(child, { type: 'translations', contents: translations })
    return child
  }

  /** Fails the running jobs. The next job starts a new process. */
  private reset(error: Error): void {
    this.child = undefined
    clearTimeout(this.idleTimer)
    for (const [id, { end }] of this.running) end({ type: 'failed', id, error })
  }
}

function send(child: ChildProcess, message: ToWorker): void {
  if (child.connected) child.send(message)
}
