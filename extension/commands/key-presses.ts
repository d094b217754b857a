import { setTimeout as sleep } from 'node:timers/promises'
import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { showWarning } from '../dialogs/notifications.ts'
import { isRepeat, REPEATS_WITHIN_MS, SERIES_PAUSE_MS } from './held-key.ts'

const NOTICE_MS = 3000
/** If a key follows another within this time, the person has not seen the result of the first key. */
const REACTION_MS = 400

/** Runs decision keys, such as Accept, in the order pressed. Each waits until the previous one has opened the next candidate. */
export class KeyPresses {
  private series = { key: '', times: [-Infinity], fromRest: true }
  private queue: Promise<unknown> = Promise.resolve()
  /** Set when a press decides nothing. Presses that closely follow it were meant for later candidates, so they are dropped. */
  private failedPress: { at: number; isReported: boolean } | undefined

  /** `act` returns whether it succeeded. */
  press(key: string, act: () => Promise<boolean>): Promise<void> {
    const at = performance.now()
    const pauseMs = at - this.series.times.at(-1)!
    const isDeliberate = this.isDeliberate(key, at, pauseMs)
    const result = this.queue.then(async () => {
      if (!(await isDeliberate)) {
        this.failedPress = { at, isReported: false }
        return void vscode.window.setStatusBarMessage(t('A key that is held down decides once.'), NOTICE_MS)
      }
      if (this.failedPress && (at < this.failedPress.at || pauseMs < REACTION_MS)) return this.drop(this.failedPress)
      let succeeded = false
      try {
        succeeded = await act()
      } finally {
        this.failedPress = succeeded ? undefined : { at: performance.now(), isReported: false }
      }
    })
    this.queue = result.catch(() => undefined)
    return result
  }

  private async isDeliberate(key: string, at: number, pauseMs: number): Promise<boolean> {
    const fromRest = pauseMs > SERIES_PAUSE_MS
    if (key !== this.series.key || fromRest) this.series = { key, times: [], fromRest }
    const { series } = this
    const index = series.times.push(at) - 1
    if (index === 0) return true
    await sleep(REPEATS_WITHIN_MS)
    // This round trip to the window ensures that every press sent so far has arrived.
    await vscode.commands.executeCommand('noop')
    return !isRepeat(series.times, index, series.fromRest)
  }

  private drop(failedPress: { isReported: boolean }): void {
    if (!failedPress.isReported)
      showWarning(t('One key press had no effect, so the keys that you pressed right after it were ignored.'))
    failedPress.isReported = true
  }
}
