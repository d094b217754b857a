import { copyFileSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Page } from 'playwright-core'
import { readIfPresent } from '../../../core/store/files.ts'
import { type EditorOptions, remoteAddress, startEditor } from '../../support/editor/editor.ts'
import { processRunning } from '../../support/editor/processes.ts'
import { writeFile } from '../../support/home.ts'
import { waitFor } from '../../support/wait.ts'

/** What follows an action, such as a rescan, counts with it. */
const AFTERMATH_MS = 400

type Line = { at: number } & Partial<Record<'blockMs' | 'blockCpuMs' | 'rss' | 'startedAt' | 'rssBefore' | 'activationCpuMs' | 'isProfiled', number>>

/** What the extension host did during one step. */
export interface HostLoad {
  blockMs: number
  blockCpuMs: number
  rss: number
}

export interface ProbedEditor {
  page: Page
  activation: Required<Pick<Line, 'at' | 'startedAt' | 'rssBefore' | 'activationCpuMs'>>
  /** By name, in order. */
  steps: Map<string, HostLoad>
  /** Everything since the last step, or since just before activation, counts towards this one. */
  step<T>(name: string, work: () => Promise<T>): Promise<T>
  /** The most memory that the extension's worker has held so far. Only Linux tells. */
  workerPeak(): number
  stop(): Promise<void>
}

/** An editor with the probe in its extension host. With BENCH_PROFILES, that folder gets the host's CPU profile. */
export async function startProbedEditor(label: string, options: EditorOptions): Promise<ProbedEditor> {
  const log = writeFile(join(options.home.dir, 'probe.jsonl'), '')
  const profile = process.env.BENCH_PROFILES && resolve(process.env.BENCH_PROFILES, `editor-${label}.cpuprofile`)
  const lines = (): Line[] => readFileSync(log, 'utf8').split('\n').slice(0, -1).map((line) => JSON.parse(line) as Line)
  const editor = await startEditor({
    ...options,
    env: { EDITOR_PROBE_LOG: log, EDITOR_PROBE_PROFILE: profile },
    async beforeLoad(page, address) {
      address.searchParams.set('payload', JSON.stringify([['extensionDevelopmentPath', remoteAddress(address, join(import.meta.dirname, 'probe'))]]))
      await options.beforeLoad?.(page, address)
    },
  })
  editor.page.setDefaultTimeout(300_000)
  const activation = await waitFor('the probe', () => lines().find(({ startedAt }) => startedAt)) as ProbedEditor['activation']
  const steps = new Map<string, HostLoad>()
  let since = activation.startedAt
  return {
    page: editor.page, activation, steps,
    async step(name, work) {
      const result = await work()
      await sleep(AFTERMATH_MS)
      const during = lines().filter(({ at }) => at > since)
      const most = (key: keyof HostLoad): number => Math.max(0, ...during.map((line) => line[key] ?? 0))
      steps.set(name, { blockMs: most('blockMs'), blockCpuMs: most('blockCpuMs'), rss: most('rss') })
      since = during.at(-1)?.at ?? since
      return result
    },
    workerPeak() {
      const status = readIfPresent(`/proc/${processRunning(editor, 'worker.cjs')}/status`)
      return 1024 * Number(/VmHWM:\s*(\d+)/.exec(String(status))?.[1])
    },
    async stop() {
      if (profile) {
        writeFile(`${log}.end`, '')
        await waitFor('the profile', () => lines().some(({ isProfiled }) => isProfiled))
        copyFileSync(log, `${profile}.jsonl`)
      }
      await editor.stop()
    },
  }
}
