import * as vscode from 'vscode'
import { requirePending } from '../../core/library/candidate.ts'
import { requireSkill } from '../../core/library/skills/skill.ts'
import type { Context } from '../commands/context.ts'
import { moveSkills } from '../shelves/move.ts'
import type { Row } from './row.ts'

const ROWS_TYPE = 'application/vnd.code.tree.skilldesk.skills'

/** A skill that is dropped on a shelf moves there, and a candidate is accepted there. */
export function dragAndDrop(context: Context): vscode.TreeDragAndDropController<Row> {
  return {
    dragMimeTypes: [],
    dropMimeTypes: [ROWS_TYPE],
    handleDrag: (rows, transfer) => transfer.set(ROWS_TYPE, new vscode.DataTransferItem(rows)),
    handleDrop: (target, transfer) =>
      context.guard(async () => {
        const rows: unknown = transfer.get(ROWS_TYPE)?.value
        // Rows from another window arrive as text.
        if (target && Array.isArray(rows)) await drop(context, rows as Row[], target)
      }),
  }
}

async function drop(context: Context, rows: Row[], { id, destination }: Row): Promise<void> {
  if (!destination && id !== 'session' && id !== 'session/hint') return
  const candidates = rows.flatMap(({ candidateId }) =>
    candidateId === undefined ? [] : requirePending(context.desk, candidateId),
  )
  // A skill's row has its own shelf as its destination.
  const skills = rows
    .filter((row) => JSON.stringify(row.destination) !== JSON.stringify(destination))
    .flatMap(({ path }) => (path === undefined ? [] : requireSkill(context.desk, path)))
  if (candidates.length) {
    const { acceptAll, keepForSession } = await import('../review/accept.ts')
    await (destination ? acceptAll(context, candidates, () => ({ destination })) : keepForSession(context, candidates))
  }
  if (skills.length === 0) return
  await (destination
    ? moveSkills(context, skills, destination)
    : vscode.commands.executeCommand('skillDesk.moveToSession', skills[0], skills))
}
