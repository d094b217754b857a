import * as vscode from 'vscode'
import type { Candidate } from '../../core/review/candidate.ts'
import { candidateHasCode } from '../../core/tool-skills/tool-state.ts'
import type { Context } from '../shell/context.ts'
import { DOCUMENT_SCHEME } from '../shell/documents.ts'
import { isRepeat } from '../shell/repeats.ts'
import { candidatesFrom, openOptionsOf } from '../shell/subject.ts'
import { activeTab, onDidChangeTabs, setContextKey, urisOf } from '../shell/tabs.ts'
import { acceptAll, acceptForProject, keepForSession } from './accept.ts'
import { BesideDiff } from './beside-diff.ts'
import { registerLenses } from './lenses.ts'
import { followSaves } from './on-screen.ts'
import { isPrivateFirst } from './private-first.ts'
import { activeCandidate, followQueue, stepThroughQueue } from './queue.ts'
import { rejectAll, rejectWithReason, restore, showRejected } from './reject.ts'
import { defineReviewDocuments, showCandidate, showSettled } from './show.ts'
import { registerSourceTurn } from './source-turn.ts'

export function registerReview(context: Context): void {
  const decisions: Record<string, (context: Context, candidates: Candidate[]) => Promise<void>> = {
    accept: acceptAll,
    keepForSession,
    acceptForProject,
    reject: rejectAll,
    rejectWithReason,
  }
  for (const [name, decide] of Object.entries(decisions)) {
    context.command(name, async (...args) => isRepeat(args) || decide(context, await candidatesFrom(context, args)))
  }
  context.command('diff', async (...args) => {
    const [candidate] = await candidatesFrom(context, args)
    await (candidate.settled ? showSettled(context, candidate) : showCandidate(context, candidate, openOptionsOf(args)))
  })
  context.command('showCandidateFile', (path) =>
    vscode.commands.executeCommand('vscode.open', vscode.Uri.file(String(path)), {
      viewColumn: vscode.ViewColumn.Beside,
      preview: true,
    }),
  )
  context.command('reviewNext', () => stepThroughQueue(context, 1))
  context.command('reviewPrevious', () => stepThroughQueue(context, -1))
  context.command('showRejected', () => showRejected(context))
  context.command('restoreCandidate', async (...args) => restore(context, (await candidatesFrom(context, args))[0]))

  defineReviewDocuments(context)
  registerLenses(context)
  registerSourceTurn(context)
  new BesideDiff(context)
  followSaves(context)
  followQueue(context)
  followActiveTab(context)
}

/** Tells the manifest what the active tab shows: `candidate`, or the kind of our read-only document in it. */
function followActiveTab(context: Context): void {
  const update = (): void => {
    const candidate = activeCandidate(context)
    const document = urisOf(activeTab()).find(({ scheme }) => scheme === DOCUMENT_SCHEME)
    setContextKey('showing', candidate ? 'candidate' : (document?.authority ?? ''))
    setContextKey('hasCode', candidate !== undefined && candidateHasCode(context.desk, candidate))
    setContextKey('privateFirst', candidate !== undefined && isPrivateFirst(candidate))
  }
  context.own(
    onDidChangeTabs(update),
    context.model.onDidChange((part) => part === 'pending' && update()),
    vscode.workspace.onDidChangeConfiguration(update),
  )
  update()
}
