import { t } from '../../core/base/messages.ts'
import type { Context } from '../commands/context.ts'
import { type NotificationButton, showWarning } from '../dialogs/notifications.ts'
import { SaveApprovals } from './approve-on-save.ts'
import { injectionOf } from './state.ts'

const WARNED_KEY = 'injection.told'

/** Warns once if a selected skill has changed or a workspace file has taken its name. The status bar keeps showing it. */
export function showNotices(context: Context): void {
  const { workspaceState } = context.extension
  const injection = injectionOf(context)
  const warned = new Set(workspaceState.get<string[]>(WARNED_KEY, []))

  function warnOnce(key: string, message: string, button: NotificationButton): void {
    if (warned.has(key)) return
    void workspaceState.update(WARNED_KEY, [...warned.add(key)].slice(-100))
    showWarning(message, button)
  }

  const review = (path: string): NotificationButton => ({
    title: t('Review Change'),
    command: 'skillDesk.reviewInjectedChange',
    arguments: [{ path }],
  })
  const saves = new SaveApprovals(context, (path) => {
    const { name, approved } = injection.skillAt(path) ?? { name: path }
    warnOnce(
      `unseen ${approved}`,
      t('{0} is saved but not approved: it has a change on lines that were never on your screen.', name),
      review(path),
    )
  })

  context.own(
    injection.onDidChange(() => {
      for (const { name, path, cause, approved, impostor } of injection.report.skills) {
        if (cause === 'changed' && path !== undefined && !saves.isEditedHere(path)) {
          warnOnce(
            `changed ${approved}`,
            t('The injected skill {0} has changed on disk. The text that you approved stays in use.', name),
            review(path),
          )
        }
        if (impostor !== undefined) {
          const message = t('A workspace file tried to take the place of the injected skill {0}. It is not injected.', name)
          warnOnce(`impostor ${impostor}`, message, {
            title: t('Open File'),
            command: 'skillDesk.open',
            arguments: [{ path: impostor }],
          })
        }
      }
    }),
  )
}
