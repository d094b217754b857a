import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import {
  describeMode,
  describeNotConnected,
  describeState,
  type InjectionReport,
  needsAttention,
  statusLine,
} from '../../core/features/offering/index.ts'
import type { Context } from '../commands/context.ts'
import { joinFacts } from '../dialogs/labels.ts'
import { plainLabel, plainMarkdown } from '../dialogs/plain-text.ts'
import type { Model } from '../model/model.ts'
import { injectionOf } from './state.ts'

const LINKED_COMMANDS = ['skillDesk.connect', 'skillDesk.previewModelView', 'skillDesk.reviewNext']

export function showStatusItem(context: Context): void {
  const { model } = context
  const injection = injectionOf(context)
  const item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Left)
  item.name = 'Skill Desk'
  item.command = 'skillDesk.chooseInjected'

  const update = (): void => {
    const { report } = injection
    const line = joinFacts(!model.isConnected && t('Not connected'), ...statusLine(report, model.pending.length))
    const icon = !model.isConnected ? 'debug-disconnect' : needsAttention(report) ? 'warning' : 'book'
    item.text = `$(${icon}) ${plainLabel(line)}`
    item.accessibilityInformation = { label: `Skill Desk: ${line}`, role: 'button' }
    item.tooltip = tooltipOf(report, model)
  }
  update()
  item.show()
  context.own(
    item,
    injection.onDidChange(update),
    model.onDidChange((field) => (field === 'pending' || field === 'plugins' || field === 'isConnected') && update()),
  )
}

function tooltipOf({ mode, skills, tokens }: InjectionReport, model: Model): vscode.MarkdownString {
  const { isConnected } = model
  const pending = model.pending.length
  const running = model.plugins.length > 0 ? t('DSH is running with the plugin.') : t('No DSH with the plugin is running.')
  const rows = skills.map((skill) =>
    [
      `- **${plainMarkdown(skill.name)}** · ${plainMarkdown(describeState(skill))}`,
      ...(skill.reason ? [plainMarkdown(skill.reason)] : []),
    ].join('  \n  '),
  )
  const links = [
    ...(isConnected ? [] : [`[${plainMarkdown(t('Connect to DSH'))}](command:skillDesk.connect)`]),
    `[${plainMarkdown(t('Preview What the Model Sees'))}](command:skillDesk.previewModelView)`,
    ...(pending > 0 ? [`[${plainMarkdown(t('Review {0} pending', pending))}](command:skillDesk.reviewNext)`] : []),
  ]
  const tooltip = new vscode.MarkdownString(
    [
      '**Skill Desk**',
      ...(skills.length > 0
        ? [
            rows.join('\n'),
            `${plainMarkdown(t('About {0} tokens in all.', tokens))} ${isConnected ? plainMarkdown(describeMode(mode)) : ''}`,
          ]
        : [plainMarkdown(t('No skill is injected. Click to choose the skills that every DSH session gets.'))]),
      plainMarkdown(isConnected ? running : describeNotConnected()),
      links.join(' · '),
    ].join('\n\n'),
  )
  tooltip.isTrusted = { enabledCommands: LINKED_COMMANDS }
  return tooltip
}
