// Puts the skills and candidates that have cases into VS Code's Testing view.
import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import type { Context } from '../commands/context.ts'
import type { ModelField } from '../model/fields.ts'
import type { TestItems } from './test-items.ts'

const FIELDS: ModelField[] = ['library', 'sessions', 'pending', 'skillTrials', 'notes']

export function registerTesting(context: Context): void {
  const controller = vscode.tests.createTestController('skillDesk', 'Skill Desk')
  let items: Promise<TestItems> | undefined
  // Nothing is read until the view is first opened.
  const load = (): Promise<TestItems> =>
    (items ??= import('./test-items.ts').then(({ TestItems }) => new TestItems(context, controller)))
  const refresh = (): Promise<void> => load().then((loaded) => loaded.refresh())
  controller.resolveHandler = async (item) => (item ? (await load()).listCases(item) : refresh())
  controller.refreshHandler = refresh
  for (const [label, kind] of [
    [t('With and without the skill'), 'tasks'],
    [t('Triggers only'), 'triggers'],
  ] as const) {
    const run = async (request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> =>
      (await import('./test-run.ts')).runTests(context, await load(), kind, request, token)
    controller.createRunProfile(label, vscode.TestRunProfileKind.Run, run, kind === 'tasks')
  }
  context.own(
    controller,
    context.model.onDidChange((field) => items && FIELDS.includes(field) && context.guard(refresh)),
    vscode.workspace.onDidSaveTextDocument(({ uri }) => items && uri.path.endsWith('.json') && context.guard(refresh)),
  )
}
