import { t } from '../../core/base/messages.ts'
import type { Context } from '../commands/context.ts'
import { connectButton, showInfo } from '../dialogs/notifications.ts'

/** Tells the person if no DSH is running that could take their request. */
export function sayIfWaiting({ model }: Context): void {
  if (model.plugins.length > 0) return
  const buttons = model.isConnected ? [] : [connectButton()]
  showInfo(t('The request is waiting for DSH. It starts as soon as a DSH with the plugin runs.'), ...buttons)
}
