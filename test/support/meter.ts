import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { tempDir, type TestHome, writeFile } from './home.ts'

export interface Usage {
  peakBytes: number
  /** Processor time, which a busy machine does not stretch as it does the clock's. */
  cpuMs: number
}

/** The same home, in which each Node process says at its exit what it used. `usage` gives the last one's. */
export function metered(home: TestHome): TestHome & { usage(): Usage } {
  const report = join(tempDir(), 'usage.json')
  // On Linux maxRSS starts from the size of the parent, so the kernel's own figure is read there.
  const hook = writeFile(`${report}.cjs`, `
    const fs = require('node:fs')
    process.on('exit', () => {
      const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage()
      const peak = process.platform === 'linux' ? /VmHWM:\\s+(\\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))[1] : maxRSS
      fs.writeFileSync(${JSON.stringify(report)}, JSON.stringify({ peakBytes: peak * 1024, cpuMs: (userCPUTime + systemCPUTime) / 1000 }))
    })`)
  const env = { ...home.env, NODE_OPTIONS: `--require ${JSON.stringify(hook)}` }
  return { ...home, env, usage: () => JSON.parse(readFileSync(report, 'utf8')) as Usage }
}
