import * as z from 'zod/mini'
import { Refusal } from '../../base/refusal.ts'
import { readRecord } from '../../library/skills/records.ts'
import type { Root } from '../../library/skills/roots.ts'
import { type Desk, statePath } from '../../store/desk.ts'
import { transact } from '../../store/journal/transaction.ts'
import { readState, writeState } from '../../store/state-file.ts'
import { findReasonNotToDraft } from './allowance.ts'
import type { Drafter, DraftResult } from './drafter.ts'
import { draftEvolution } from './evolve.ts'
import { BadReply } from './reply.ts'
import { suggestEvolutions, type Suggestion } from './suggestions.ts'

/** The suggestions that the model has been asked about. */
const Considered = z.strictObject({ keys: z.array(z.string()) })

/** Drafts the first suggested evolution for the skills in `roots`. The model is asked about each suggestion only once. */
export async function draftSuggested(drafter: Drafter, roots: Root[]): Promise<DraftResult | undefined> {
  const { desk, options } = drafter
  const suggestions = await suggestEvolutions(desk, await drafter.skillsIn(roots))
  const considered = readConsidered(desk)
  const suggestion = suggestions.find((each) => !considered.includes(keyOf(desk, each)))
  if (!suggestion || (await findReasonNotToDraft(desk, options, true))) return undefined
  const remember = (): Promise<void> =>
    transact(desk, () => writeState(desk, consideredPath(desk), { keys: [...readConsidered(desk), keyOf(desk, suggestion)] }))
  try {
    const { kind, skills, ...grounds } = suggestion
    const result = await draftEvolution(drafter, { kind, skills, grounds })
    await remember()
    return result
  } catch (error) {
    // If the model could not be reached, the suggestion is tried again later.
    if (error instanceof BadReply || error instanceof Refusal) await remember()
    throw error
  }
}

function keyOf(desk: Desk, { kind, skills }: Suggestion): string {
  return [kind, ...skills.map(({ path }) => readRecord(desk, path).id).sort()].join(' ')
}

function readConsidered(desk: Desk): string[] {
  return readState(desk, consideredPath(desk), Considered)?.keys ?? []
}

function consideredPath(desk: Desk): string {
  return statePath(desk, 'drafting', 'considered.json')
}
