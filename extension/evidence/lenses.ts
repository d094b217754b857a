import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { describeVerdict, type SubjectName, verdictLabel } from '../../core/features/evidence/index.ts'
import { lineOfDescription } from '../../core/features/review/index.ts'
import { describeSuspicion } from '../../core/library/activity/suspects.ts'
import { wentBadly } from '../../core/library/activity/use-outcomes.ts'
import type { Context } from '../commands/context.ts'
import type { ModelField } from '../model/fields.ts'
import { subjectOfFile } from './subject.ts'

const FIELDS: ModelField[] = ['library', 'sessions', 'outcomes', 'suspects', 'skillTrials', 'notes']

/** The evidence on a skill or candidate, above its description. */
export function registerEvidenceLenses(context: Context): void {
  const changed = new vscode.EventEmitter<void>()
  const provideCodeLenses = (document: vscode.TextDocument): vscode.CodeLens[] => {
    const name = subjectOfFile(context, document.uri)
    const line = name && lineOfDescription(document.getText())
    if (!name || line === undefined) return []
    return commandsFor(context, name).map((command) => new vscode.CodeLens(new vscode.Range(line, 0, line, 0), command))
  }
  context.own(
    changed,
    context.model.onDidChange((field) => FIELDS.includes(field) && changed.fire()),
    vscode.languages.registerCodeLensProvider(
      { scheme: 'file', pattern: '**/*.md' },
      { provideCodeLenses, onDidChangeCodeLenses: changed.event },
    ),
  )
}

function commandsFor({ model }: Context, name: SubjectName): vscode.Command[] {
  const lens = (title: string, command: string, tooltip?: string, more = {}): vscode.Command => ({
    title,
    tooltip,
    command: `skillDesk.${command}`,
    arguments: [{ ...name, ...more }],
  })
  const { path } = name
  const suspicion = path === undefined ? undefined : model.suspects.get(path)
  const outcomes = path === undefined ? [] : (model.outcomes.get(model.recordOf(path).id) ?? [])
  const uses = t('Uses: {0}, of which {1} went badly', outcomes.length, outcomes.filter(wentBadly).length)
  return [
    ...(suspicion
      ? [lens(`$(warning) ${t('Suspect')}`, 'showOutcomes', describeSuspicion(suspicion)), lens(t('Repair'), 'repair')]
      : []),
    ...(outcomes.length > 0 ? [lens(uses, 'showOutcomes')] : []),
    lens(t('Triggers'), 'showTriggers', t('See which requests would list it, or try one.')),
    lens(t('Test'), 'test', t('Run its cases in DSH with and without it.')),
    ...model
      .trialsOf(name)
      .map((trial) => lens(`$(beaker) ${verdictLabel(trial)}`, 'showTrial', describeVerdict(trial), { trialId: trial.id })),
  ]
}
