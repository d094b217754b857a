import { messageOf } from '../../core/base/refusal.ts'
import type { Context } from '../commands/context.ts'
import { setContextKey } from '../editor/tabs.ts'

const commands = (): Promise<typeof import('./commands.ts')> => import('./commands.ts')

export function registerSetup(context: Context): void {
  const { model, documents, log } = context
  const report = documents.define('doctor', async () => (await commands()).renderReport(context))

  const showConnection = (): void => {
    setContextKey('connected', model.isConnected)
    report.refresh()
  }
  const checkHome = async (): Promise<void> => {
    await model.ready
    showConnection()
    await (await commands()).updateOlderPlugin(context)
    await (await commands()).warnOfOldSessions(context)
  }
  const followHome = (): void => void checkHome().catch((error: unknown) => log.warn(messageOf(error)))

  for (const name of ['connect', 'disconnect', 'takeOverInjector', 'mendSessions'] as const) {
    context.command(name, async () => {
      await (await commands())[name](context)
      await model.refresh('isConnected')
      showConnection()
    })
  }
  context.command('doctor', async () => (await commands()).doctor(context, report))

  context.own(
    model.onDidChangeDesk(followHome),
    model.onDidChange((field) => (field === 'plugins' || field === 'isConnected') && showConnection()),
  )
  followHome()
}
