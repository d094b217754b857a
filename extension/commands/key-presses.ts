import { setTimeout as sleep } from 'node:timers/promises'
import * as vscode from 'vscode'
import { t } from '../../core/base/messages.ts'
import { showWarning } from '../dialogs/notifications.ts'
import { isRepeat, REPEATS_WITHIN_MS, SERIES_PAUSE_MS } from './held-key.ts'

const NOTICE_MS = 3000
/** A key that follows another this soon was pressed without a look at what came of that one. */
const UNSEEING_MS = 400

/** Runs the keys that decide something in the order in which they were pressed, each after the one before has opened the next candidate. */
export class KeyPresses {
  private series = { key: '', times: [-Infinity], fromRest: true }
  private queue: Promise<unknown> = Promise.resolve()
  /** Set by a press that decided nothing. The keys after it were meant for later candidates, until the person has had time to see that. */
  private miss: { at: number; isTold: boolean } | undefined

  /** `act` answers whether it went through. */
  press(key: string, act: () => Promise<boolean>): Promise<void> {
    const at = performance.now()
    const pauseMs = at - this.series.times.at(-1)!
    const isOwnPress = this.isOwnPress(key, at, pauseMs)
    const turn = this.queue.then(async () => {
      if (!(await isOwnPress)) {
        this.miss = { at, isTold: false }
        return void vscode.window.setStatusBarMessage(t('A key that is held down decides once.'), NOTICE_MS)
      }
      if (this.miss && (at < this.miss.at || pauseMs < UNSEEING_MS)) return this.drop(this.miss)
      let wentThrough = false
      try {
        wentThrough = await act()
      } finally {
        this.miss = wentThrough ? undefined : { at: performance.now(), isTold: false }
      }
    })
    this.queue = turn.catch(() => undefined)
    return turn
  }

  private async isOwnPress(key: string, at: number, pauseMs: number): Promise<boolean> {
    const fromRest = pauseMs > SERIES_PAUSE_MS
    if (key !== this.series.key || fromRest) this.series = { key, times: [], fromRest }
    const { series } = this
    const index = series.times.push(at) - 1
    if (index === 0) return true
    await sleep(REPEATS_WITHIN_MS)
    // The window's answer comes after every press that it has sent so far.
    await vscode.commands.executeCommand('noop')
    return !isRepeat(series.times, index, series.fromRest)
  }

  private drop(miss: { isTold: boolean }): void {
    if (!miss.isTold) showWarning(t('One key decided nothing, so neither did those that you pressed right after it.'))
    miss.isTold = true
  }
}
