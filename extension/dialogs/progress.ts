import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { plainMessage } from './plain-text.ts'

export interface CountedProgress {
  signal: AbortSignal
  onProgress(this: void, done: number, total: number): void
}

/**
 * Quicker work gets no notification. VS Code shows at most three within 800 ms, even if they have closed again,
 * so those of quick steps would hide the one with the result.
 */
const QUIET_MS = 500

/** Runs `work`. If it takes a while, shows how much of it is done, with a Cancel button that aborts `signal`. */
export async function withProgress<T>(title: string, work: (progress: CountedProgress) => Promise<T>): Promise<T> {
  const controller = new AbortController()
  let notification: vscode.Progress<{ message: string; increment: number }> | undefined
  let [done, total, shownPercent] = [0, 0, -1]

  function report(): void {
    const percent = total > 0 ? Math.floor((100 * done) / total) : -1
    if (!notification || percent <= shownPercent) return
    notification.report({ increment: percent - Math.max(shownPercent, 0), message: t('{0} of {1}', done, total) })
    shownPercent = percent
  }

  function onProgress(nowDone: number, nowTotal: number): void {
    done = nowDone
    total = nowTotal
    report()
  }

  const result = work({ signal: controller.signal, onProgress })
  const options = { location: vscode.ProgressLocation.Notification, title: plainMessage(title), cancellable: true }
  const timer = setTimeout(() => {
    void vscode.window.withProgress(options, (progress, token) => {
      token.onCancellationRequested(() => controller.abort())
      notification = progress
      report()
      return Promise.allSettled([result])
    })
  }, QUIET_MS)
  return result.finally(() => clearTimeout(timer))
}
