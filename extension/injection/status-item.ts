import * as vscode from 'vscode'
import { describeMode, describeState, needsAttention, statusLine } from '../../core/injection/describe.ts'
import { type InjectionReport } from '../../core/injection/report.ts'
import { t } from '../../core/messages.ts'
import type { Context } from '../shell/context.ts'
import { plainLabel, plainMarkdown } from '../shell/plain-text.ts'
import { injectionOf } from './state.ts'

const LINKED_COMMANDS = ['skillDesk.previewModelView', 'skillDesk.reviewNext']

export function showStatusItem(context: Context): void {
  const { model } = context
  const injection = injectionOf(context)
  const item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Left)
  item.name = 'Skill Desk'
  item.command = 'skillDesk.chooseInjected'

  const update = (): void => {
    const { report } = injection
    const line = statusLine(report, model.pending.length).join(' · ')
    item.text = `$(${needsAttention(report) ? 'warning' : 'book'}) ${plainLabel(line)}`
    item.accessibilityInformation = { label: `Skill Desk: ${line}`, role: 'button' }
    item.tooltip = tooltipOf(report, model.pending.length, model.plugins.length > 0)
  }
  update()
  item.show()
  context.own(
    item,
    injection.onDidChange(update),
    model.onDidChange((part) => (part === 'pending' || part === 'plugins') && update()),
  )
}

function tooltipOf({ mode, skills, tokens }: InjectionReport, pending: number, isRunning: boolean): vscode.MarkdownString {
  const rows = skills.map((skill) =>
    [
      `- **${plainMarkdown(skill.name)}** · ${plainMarkdown(describeState(skill))}`,
      ...(skill.reason ? [plainMarkdown(skill.reason)] : []),
    ].join('  \n  '),
  )
  const links = [
    `[${plainMarkdown(t('Preview What the Model Sees'))}](command:skillDesk.previewModelView)`,
    ...(pending > 0 ? [`[${plainMarkdown(t('Review {0} pending', pending))}](command:skillDesk.reviewNext)`] : []),
  ]
  const tooltip = new vscode.MarkdownString(
    [
      '**Skill Desk**',
      ...(skills.length > 0
        ? [rows.join('\n'), `${plainMarkdown(t('About {0} tokens in all.', tokens))} ${plainMarkdown(describeMode(mode))}`]
        : [plainMarkdown(t('No skill is injected. Click to choose the skills that every DSH session gets.'))]),
      plainMarkdown(isRunning ? t('DSH is running with the plugin.') : t('No DSH with the plugin is running.')),
      links.join(' · '),
    ].join('\n\n'),
  )
  tooltip.isTrusted = { enabledCommands: LINKED_COMMANDS }
  return tooltip
}
