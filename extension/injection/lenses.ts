import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { describeState } from '../../core/features/offering/index.ts'
import type { Context } from '../commands/context.ts'
import { plainLabel } from '../dialogs/plain-text.ts'
import { pathOf } from '../editor/path-of.ts'
import { isTrusted } from '../editor/workspace.ts'
import { injectionOf } from './state.ts'

/** The toggle at the top of every skill that can be injected. */
export function showLenses(context: Context): void {
  const changed = new vscode.EventEmitter<void>()
  context.own(
    changed,
    injectionOf(context).onDidChange(() => changed.fire()),
    context.model.onDidChange((field) => (field === 'library' || field === 'isConnected') && changed.fire()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => changed.fire()),
    vscode.languages.registerCodeLensProvider(
      { scheme: 'file', pattern: '**/*.md' },
      {
        onDidChangeCodeLenses: changed.event,
        provideCodeLenses: ({ uri }) =>
          commandsFor(context, pathOf(uri)).map((command) => new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), command)),
      },
    ),
  )
}

function commandsFor(context: Context, path: string): vscode.Command[] {
  const injection = injectionOf(context)
  const selected = injection.skillAt(path)
  const lens = (title: string, name: string, tooltip?: string): vscode.Command => ({
    title,
    tooltip,
    command: `skillDesk.${name}`,
    arguments: [{ path }],
  })
  if (selected) {
    return [
      context.model.isConnected
        ? lens(`$(check) ${plainLabel(t('Injected: {0}', describeState(selected)))}`, 'chooseInjected', selected.reason)
        : lens(`$(debug-disconnect) ${t('Selected, but not connected: Connect to DSH')}`, 'connect'),
      ...(selected.cause === 'changed' ? [lens(`$(diff) ${t('Review Change')}`, 'reviewInjectedChange', selected.reason)] : []),
      lens(t('Stop Injecting'), 'stopInjecting'),
    ]
  }
  const skill = context.model.library.skills.find((each) => each.path === path)
  if (!skill?.fields || !isTrusted(skill)) return []
  const shadowed = injection.report.skills.find(({ impostor }) => impostor === path)
  if (!shadowed) return [lens(t('Inject'), 'inject', t('Give this skill to every DSH session in full.'))]
  return [
    lens(`$(warning) ${t('Not injected: you chose another skill of this name')}`, 'chooseInjected', shadowed.reason),
    lens(t('Inject This One Instead'), 'inject'),
  ]
}
