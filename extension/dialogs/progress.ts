import { t } from '../../core/base/messages.ts'
import { withProgress } from './notifications.ts'

export interface CountedProgress {
  signal: AbortSignal
  onProgress(this: void, done: number, total: number): void
}

/** Shows how many of a known number of things are done, with a Cancel button. */
export function withCountedProgress<T>(title: string, work: (progress: CountedProgress) => Promise<T>): Promise<T> {
  return withProgress(title, (signal, progress) => {
    let shown = -1
    const onProgress = (done: number, total: number): void => {
      const percent = Math.floor((100 * done) / total)
      if (percent <= shown) return
      progress.report({ increment: percent - Math.max(shown, 0), message: t('{0} of {1}', done, total) })
      shown = percent
    }
    return work({ signal, onProgress })
  })
}
