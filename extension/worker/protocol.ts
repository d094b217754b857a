import type { RefusalCode } from '../../core/base/refusal.ts'
import type { Options } from '../../core/library/options/options.ts'
import type { Desk } from '../../core/store/desk.ts'

/** The window's current state. It is sent with every job, so the worker can be stopped and restarted at any time. */
export interface JobScope {
  desk: Desk
  /** The open folders. */
  cwds: string[]
  options: Options
  /** Increases whenever a skill or candidate changes. */
  version: number
}

export interface JobContext extends JobScope {
  signal: AbortSignal
  onProgress: (done: number, total: number) => void
}

export type ToWorker =
  | { type: 'translations'; contents: Record<string, string> }
  | { type: 'start'; id: number; job: string; input: unknown; scope: JobScope }
  | { type: 'cancel'; id: number }

export type FromWorker =
  | { type: 'progress'; id: number; done: number; total: number }
  | { type: 'done'; id: number; result: unknown }
  | { type: 'refused'; id: number; code: RefusalCode; message: string }
  | { type: 'failed'; id: number; error: unknown }
