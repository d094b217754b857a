import * as vscode from 'vscode'
import type { SubjectName } from '../../core/features/evidence/index.ts'
import type { Context } from '../commands/context.ts'
import { skillsFrom } from '../commands/subject.ts'
import { DOCUMENT_SCHEME } from '../editor/documents.ts'
import { registerEvidenceLenses } from './lenses.ts'
import { evidenceSubjectFrom } from './subject.ts'
import { registerTesting } from './testing.ts'

const loadTrials = (): Promise<typeof import('./start-trial.ts')> => import('./start-trial.ts')
const loadReports = (): Promise<typeof import('./reports.ts')> => import('./reports.ts')

export function registerEvidence(context: Context): void {
  const subject = (args: unknown[]): Promise<SubjectName> => evidenceSubjectFrom(context, args)
  context.command('test', async (...args) => (await loadTrials()).testAndShow(context, await subject(args), 'tasks'))
  context.command('testTriggers', async (...args) => (await loadTrials()).testAndShow(context, await subject(args), 'triggers'))
  context.command('tuneDescription', async (...args) => (await loadTrials()).tune(context, await subject(args)))
  context.command('showTriggers', async (...args) => (await import('./triggers.ts')).showTriggers(context, await subject(args)))
  context.command('showTrial', async (...args) => {
    const { trialId } = (args[0] ?? {}) as { trialId?: string }
    await (await loadReports()).showTrial(context, await subject(args), trialId)
  })
  context.command('compareRuns', async (pair) => (await loadReports()).compareRuns(context, pair as never))
  context.command('showOutcomes', async (...args) => (await loadReports()).showOutcomes((await skillsFrom(context, args))[0]))
  context.command('showTurnOfUse', async (use) => (await loadReports()).showTurnOfUse(use as never))

  const kinds = (['trial-plan', 'trial', 'trial-run', 'outcomes', 'turn-of-use'] as const).map((kind) =>
    context.documents.define(kind, async (params) => (await loadReports()).render(context, kind, params)),
  )
  context.own(
    context.model.onDidChange(
      (field) => ['outcomes', 'skillTrials', 'notes'].includes(field) && kinds.forEach((kind) => kind.refresh()),
    ),
    // The watchers do not see into a skill's subfolders, where its cases and scripts are.
    vscode.workspace.onDidSaveTextDocument(() => void context.model.refresh('skillTrials', 'suspects')),
    vscode.languages.registerCodeLensProvider(
      { scheme: DOCUMENT_SCHEME },
      {
        provideCodeLenses: async (document) =>
          ['trial', 'outcomes'].includes(document.uri.authority) ? (await loadReports()).lensesOn(context, document.uri) : [],
      },
    ),
    vscode.languages.registerHoverProvider(
      { scheme: 'file', pattern: '**/*.md' },
      {
        provideHover: async (document, position) =>
          (await import('./triggers.ts')).hoverOnDescription(context, document, position),
      },
    ),
  )
  registerEvidenceLenses(context)
  registerTesting(context)
}
