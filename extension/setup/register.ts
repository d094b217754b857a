import * as vscode from 'vscode'
import { messageOf } from '../../core/refusal.ts'
import type { Context } from '../shell/context.ts'

const commands = (): Promise<typeof import('./commands.ts')> => import('./commands.ts')

export function registerSetup(context: Context): void {
  const { model, documents, log } = context
  const report = documents.define('doctor', async () => (await commands()).renderReport(context))

  async function showConnection(): Promise<void> {
    const { isConnected } = await import('../../core/connect/connection.ts')
    await vscode.commands.executeCommand('setContext', 'skillDesk.connected', isConnected(context.desk))
    report.refresh()
  }

  const inBackground = (work: () => Promise<void>) => (): void =>
    void work().catch((error: unknown) => log.warn(messageOf(error)))
  const followConnection = inBackground(showConnection)
  const followHome = inBackground(async () => {
    await model.ready
    await showConnection()
    await (await commands()).updateOlderPlugin(context)
    await (await commands()).warnOfOldSessions(context)
  })

  for (const name of ['connect', 'disconnect', 'takeOverInjector', 'mendSessions'] as const) {
    context.command(name, async () => {
      await (await commands())[name](context)
      await showConnection()
    })
  }
  context.command('doctor', async () => (await commands()).doctor(context, report))

  // The CLI and `dsh plugin` change the connection too, mostly while another window has the focus.
  context.own(
    model.onDidChangeDesk(followHome),
    model.onDidChange((part) => part === 'plugins' && followConnection()),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && followConnection()),
  )
  followHome()
}
