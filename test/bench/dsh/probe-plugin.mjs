// A second plugin, for stock DSH too. `/probe start`, `/probe stop <file>` sample the main thread; `/probe memory` gives the peak in bytes.
import { writeFileSync } from 'node:fs'
import { Session } from 'node:inspector/promises'
import process from 'node:process'

const peakMemory = () => String(process.resourceUsage().maxRSS * 1024)

export function apply(ctx, { memoryFile }) {
  process.once('exit', () => writeFileSync(memoryFile, peakMemory()))
  const inspector = new Session()
  async function handler({ rawInput }) {
    const [, verb, file] = /(\w+) ?(.*)/.exec(rawInput)
    if (verb === 'start') {
      inspector.connect()
      await inspector.post('Profiler.enable')
      await inspector.post('Profiler.setSamplingInterval', { interval: 250 })
      await inspector.post('Profiler.start')
    } else if (verb === 'stop') {
      writeFileSync(file, JSON.stringify((await inspector.post('Profiler.stop')).profile))
      inspector.disconnect()
    }
    return { kind: 'success', text: peakMemory() }
  }
  ctx.inject(['commands'], ({ commands }) => void commands.register({ name: 'probe', description: 'Measures DSH', input: { hint: 'verb' }, handler }))
}
