import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import type { Model } from '../model/model.ts'
import { ERROR_COLOR, icon, type Row, WARNING_COLOR } from './row.ts'

export interface Problem {
  message: string
  severity: 'error' | 'warning'
  /** What a click on its row, or the button of its notification, does. */
  command: vscode.Command
}

/** Lists the problems that do not belong to one skill. */
export function listProblems({ faults, library, damaged, options }: Model): Problem[] {
  const doctor = { title: t('Run Doctor'), command: 'skillDesk.doctor' }
  const errors = [...new Set(faults.values()), ...library.faults.map(({ message }) => message)]
  return [
    ...errors.map((message): Problem => ({ message, severity: 'error', command: doctor })),
    ...damaged.map((path): Problem => ({
      message: t('A damaged state file was set aside as {0}. Delete it once you have looked at it.', path),
      severity: 'warning',
      command: { title: t('Open File'), command: 'vscode.open', arguments: [vscode.Uri.file(path)] },
    })),
    ...options.problems.map(({ message }): Problem => ({ message, severity: 'warning', command: doctor })),
  ]
}

export function problemRow({ message, severity, command }: Problem): Row {
  return {
    id: `problem/${message}`,
    item: () => ({ label: message, command, iconPath: icon(severity, severity === 'error' ? ERROR_COLOR : WARNING_COLOR) }),
    tooltip: () => ['Skill Desk', message],
  }
}
