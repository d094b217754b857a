import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { Refusal } from '../../core/base/refusal.ts'
import { describeSourceTurn } from '../../core/features/learning/index.ts'
import { requireCandidate } from '../../core/library/candidate.ts'
import type { Context } from '../commands/context.ts'
import { candidatesFrom } from '../commands/subject.ts'

export function registerSourceTurn(context: Context): void {
  const turns = context.documents.define('turn', ({ candidateId, turnIndex }: { candidateId: string; turnIndex: string }) => {
    const evidence = requireCandidate(context.desk, candidateId).evidence[Number(turnIndex)]
    return evidence ? describeSourceTurn(context.desk, evidence) : ''
  })
  context.command('showSourceTurn', async (...args) => {
    const [{ id: candidateId, name, evidence }] = await candidatesFrom(context, args)
    if (evidence.length === 0) throw new Refusal('not-found', t('{0} did not come from a DSH turn.', name))
    const turnIndex = String((args[0] as { turnIndex?: number } | undefined)?.turnIndex ?? 0)
    const uri = turns.uri(`${t('Source turn of {0}', name)}.txt`, { candidateId, turnIndex })
    await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true, preview: true })
  })
}
