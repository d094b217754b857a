import { rejectCandidate } from '../../core/features/review/index.ts'
import { candidateFrom, forEachId } from './arguments.ts'
import type { Invocation, Output } from './command.ts'

export function reject(invocation: Invocation): Promise<Output> {
  return forEachId(invocation, rejectOne)
}

async function rejectOne(invocation: Invocation): Promise<Output> {
  const { id, name } = candidateFrom(invocation)
  const entry = await rejectCandidate(invocation.desk, id, invocation.values.reason)
  return { text: `Rejected ${name}. "skill-desk restore ${id}" brings it back.`, data: { id, name, change: entry.id } }
}
