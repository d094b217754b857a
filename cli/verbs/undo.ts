import { Refusal } from '../../core/base/refusal.ts'
import { EditedSince, undo as undoEntry } from '../../core/features/upkeep/index.ts'
import { historyNumberFrom } from './arguments.ts'
import type { Invocation, Output } from './command.ts'

export async function undo({ desk, switches, args: [number] }: Invocation): Promise<Output> {
  const { id, action, subject } = await undoEntry(desk, number === undefined ? undefined : historyNumberFrom(number), {
    force: switches.has('force'),
  }).catch((error: unknown) => {
    if (!(error instanceof EditedSince)) throw error
    throw new Refusal('changed', `${error.message} Add --force to undo anyway. The later edits then stay in the history.`)
  })
  return { text: `Undid change ${id}: ${action} ${subject}`, data: { change: id, action, subject } }
}
