import { noteProjects } from '../core/library/skills/projects.ts'
import type { Desk } from '../core/store/desk.ts'
import { openDesk } from '../core/store/journal/transaction.ts'

/** What every verb that uses the state does first. It is a file of its own so that other verbs need not load it. */
export async function openState(desk: Desk, cwd: string): Promise<void> {
  await openDesk(desk)
  await noteProjects(desk, [cwd])
}
