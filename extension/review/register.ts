import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { Refusal } from '../../core/base/refusal.ts'
import type { Candidate } from '../../core/library/candidate.ts'
import type { Context } from '../commands/context.ts'
import { candidatesFrom, openOptionsOf } from '../commands/subject.ts'
import { CandidateView } from './candidate-view.ts'
import { followActiveTab } from './context-keys.ts'
import { isSecondClick } from './double-click.ts'
import { registerLenses } from './lenses.ts'
import { followSaves } from './on-screen.ts'
import { isPrivateFirst } from './private-first.ts'
import { activeCandidate, followQueue, stepThroughQueue } from './queue.ts'
import { type CandidateFile, defineReviewDocuments, showCandidate, showCandidateFile, showSettled } from './show.ts'
import { registerSourceTurn } from './source-turn.ts'

const loadAccept = (): Promise<typeof import('./accept.ts')> => import('./accept.ts')
const loadReject = (): Promise<typeof import('./reject.ts')> => import('./reject.ts')

export function registerReview(context: Context): void {
  const decisions: Record<string, (candidates: Candidate[]) => Promise<void>> = {
    accept: async (candidates) => (await loadAccept()).acceptAll(context, candidates),
    keepForSession: async (candidates) => (await loadAccept()).keepForSession(context, candidates),
    acceptForProject: async (candidates) => (await loadAccept()).acceptForProject(context, candidates),
    acceptForUser: async (candidates) =>
      (await loadAccept()).acceptAll(context, candidates, () => ({ destination: { shelf: 'user' } })),
    acceptAndInject: async (candidates) => (await loadAccept()).acceptAndInject(context, candidates),
    reject: async (candidates) => (await loadReject()).rejectAll(context, candidates),
    rejectWithReason: async (candidates) => (await loadReject()).rejectWithReason(context, candidates),
  }
  for (const [name, decide] of Object.entries(decisions)) {
    context.command(name, async (...args) => {
      if ((args[0] as { byKey?: boolean } | undefined)?.byKey) await context.keys.press(name, () => decideOnActive(context, name))
      else if (!isSecondClick(name, args)) await decide(await candidatesFrom(context, args))
    })
  }
  context.command('diff', async (...args) => {
    const [candidate] = await candidatesFrom(context, args)
    await (candidate.settled ? showSettled(context, candidate) : showCandidate(context, candidate, openOptionsOf(args)))
  })
  context.command('showCandidateFile', (file) => showCandidateFile(context, file as CandidateFile))
  context.command('reviewNext', () => stepThroughQueue(context, 1))
  context.command('reviewPrevious', () => stepThroughQueue(context, -1))
  context.command('showRejected', async () => (await loadReject()).showRejected(context))
  context.command('restoreCandidate', async (...args) =>
    (await loadReject()).restore(context, (await candidatesFrom(context, args))[0]),
  )

  defineReviewDocuments(context)
  registerLenses(context)
  registerSourceTurn(context)
  new CandidateView(context)
  followSaves(context)
  followQueue(context)
  followActiveTab(context)
}

/** Runs a decision key on the open candidate; Accept's key runs the default action. Returns whether the command succeeded. */
async function decideOnActive(context: Context, name: string): Promise<boolean> {
  const candidate = activeCandidate(context)
  if (!candidate) throw new Refusal('not-found', t('No candidate is open.'))
  const command = name === 'accept' && isPrivateFirst(candidate) ? 'keepForSession' : name
  return (await vscode.commands.executeCommand(`skillDesk.${command}`, { candidateId: candidate.id })) !== undefined
}
