import * as vscode from 'vscode'
import type { Candidate } from '../../core/library/candidate.ts'

export const PRIVATE_FIRST_SETTING = 'skillDesk.review.privateFirst'

/** Whether Keep for Session is this candidate's default action. */
export function isPrivateFirst({ kind, evidence }: Candidate): boolean {
  return (
    (kind === 'new' || kind === 'update') &&
    evidence.length > 0 &&
    vscode.workspace.getConfiguration().get(PRIVATE_FIRST_SETTING) === true
  )
}
