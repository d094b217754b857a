import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { Refusal } from '../../core/base/refusal.ts'
import { plainMessage } from './plain-text.ts'

/** A button runs a command, so that its errors are reported like those of any other command. */
export interface NotificationButton {
  title: string
  command: string
  arguments?: unknown[]
}

type ShownButton = Pick<NotificationButton, 'title'> & Partial<NotificationButton>

const ONE_LINE_BYTES = 50

export function connectButton(): NotificationButton {
  return { title: t('Connect to DSH'), command: 'skillDesk.connect' }
}

export function showInfo(message: string, ...buttons: NotificationButton[]): void {
  void vscode.window.showInformationMessage(plainMessage(message), ...buttonsFor(message, buttons)).then(runButton)
}

export function showWarning(message: string, ...buttons: NotificationButton[]): void {
  void vscode.window.showWarningMessage(plainMessage(message), ...buttonsFor(message, buttons)).then(runButton)
}

export function showFault(message: string, log: vscode.LogOutputChannel): void {
  void vscode.window
    .showErrorMessage(plainMessage(t('Skill Desk ran into a fault: {0}', message)), t('Show Log'))
    .then((chosen) => chosen && log.show())
}

/** Asks a modal question. Returns whether the person chose `action`. */
export async function confirm(question: string, detail: string, action: string): Promise<boolean> {
  return (
    (await vscode.window.showWarningMessage(plainMessage(question), { modal: true, detail: plainMessage(detail) }, action)) ===
    action
  )
}

/** Runs `share`. If it is refused because of a possible secret, asks the person and retries with `allowSecrets`. */
export async function askingAboutSecrets<T>(action: string, share: (allowSecrets: boolean) => Promise<T>): Promise<T> {
  try {
    return await share(false)
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== 'holds-secret') throw error
    if (!(await confirm(t('Share what looks like a secret?'), error.message, action))) throw new vscode.CancellationError()
    return share(true)
  }
}

/** The person's answer to a prompt. Dismissing the prompt ends the command quietly. */
export async function orCancel<T>(prompt: Thenable<T | undefined>): Promise<T> {
  const answer = await prompt
  if (answer === undefined) throw new vscode.CancellationError()
  return answer
}

/** VS Code cuts a notification to one line unless it has a button. */
function buttonsFor(message: string, buttons: NotificationButton[]): ShownButton[] {
  return buttons.length === 0 && Buffer.byteLength(message) > ONE_LINE_BYTES ? [{ title: t('OK') }] : buttons
}

function runButton(button: ShownButton | undefined): void {
  if (button?.command !== undefined) void vscode.commands.executeCommand(button.command, ...(button.arguments ?? []))
}
