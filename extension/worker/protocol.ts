import type { RefusalCode } from '../../core/base/refusal.ts'
import type { Options } from '../../core/library/options/options.ts'
import type { Desk } from '../../core/store/desk.ts'

/** What the window is looking at. Every job brings it along, so the worker may be ended and started anew at any time. */
export interface JobScope {
  desk: Desk
  /** The open folders. */
  cwds: string[]
  options: Options
  /** Differs once a skill or candidate has changed. */
  version: number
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
