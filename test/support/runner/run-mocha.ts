import { Mocha } from 'mocha'
import defaults from '../../../.mocharc.json' with { type: 'json' }
import type { Tally } from './tally.ts'

export interface Selection {
  files: string[]
  grep?: string
}

/** Runs spec files in this process. */
export async function runMocha({ files, grep }: Selection): Promise<Tally> {
  const mocha = new Mocha({ timeout: defaults.timeout, slow: defaults.slow, forbidOnly: true, grep })
  for (const file of files) mocha.addFile(file)
  await mocha.loadFilesAsync()
  return new Promise((resolve) => {
    const runner = mocha.run((failed) => resolve({ passed: runner.stats?.passes ?? 0, failed, skipped: runner.stats?.pending ?? 0 }))
  })
}
