import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { compare, megabytes, ms, type Table, timeOnce } from '../../support/bench.ts'
import { runHeadless } from '../../support/dsh/headless.ts'
import { type Answer, load, type ScriptedModel } from '../../support/dsh/model.ts'
import type { TestHome } from '../../support/home.ts'
import { peakMemoryAtExit, probePatches } from '../../support/dsh/probe.ts'

/** One whole headless process that loads a skill, beside stock DSH on the same library. */
export async function measureHeadless(home: TestHome, model: ScriptedModel, skills: number, name: string): Promise<Table['rows'][number]> {
  const turn = async (mount: 'file' | 'none', step: Answer): Promise<number> => {
    model.reset()
    await runHeadless({ home, model, mount, prompt: 'Review my pull request', steps: [step], patches: probePatches(home) })
    return peakMemoryAtExit(home)
  }
  const memory = { ours: 0, stock: 0, cold: 0, searching: 0 }
  const runStock = async () => (memory.stock = await turn('none', { tool: 'skill', args: { name } }))
  // DSH sets up its profile in the first run.
  await runStock()
  rmSync(join(home.stateDir, 'cache'), { recursive: true, force: true })
  const cold = await timeOnce(async () => (memory.cold = await turn('file', load(name))))
  const search = { tool: 'skill_search', args: { query: 'review' } }
  const { ours, stock, searching } = await compare(
    { ours: async () => (memory.ours = await turn('file', load(name))), stock: runStock, searching: async () => (memory.searching = await turn('file', search)) },
    { runs: skills > 1000 ? 1 : skills > 10 ? 3 : 9, warmUps: 0 },
  )
  return {
    skills, 'stock DSH': ms(stock.median), 'Skill Desk': ms(ours.median), 'with no cache yet': ms(cold), 'searching instead': ms(searching.median),
    'peak memory, stock': megabytes(memory.stock), 'peak memory, Skill Desk': megabytes(memory.ours), 'peak memory, no cache yet': megabytes(memory.cold),
    'peak memory, searching': megabytes(memory.searching),
  }
}
