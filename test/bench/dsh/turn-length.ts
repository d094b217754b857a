import { join } from 'node:path'
import { megabytes, ms, type Table } from '../../support/bench.ts'
import { corpusSkills } from '../../support/corpus.ts'
import type { ScriptedModel } from '../../support/dsh/model.ts'
import { WebDsh } from '../../support/dsh/web.ts'
import { createHome, writeFile } from '../../support/home.ts'
import { ownTimeOf, peakMemory, probePatches } from '../../support/dsh/probe.ts'

export const FILE_CHARS = 2000

/** A turn that reads `steps` files, from its prompt to its drafting request, after a short one that warms DSH up. */
export async function measureTurnLength(model: ScriptedModel, steps: number): Promise<Table['rows'][number]> {
  const home = createHome()
  const reads = corpusSkills().filter(({ text }) => text.length >= FILE_CHARS).slice(0, steps).map(({ text }, at) => ({
    tool: 'read', args: { file_path: writeFile(join(home.workspace, `${at}.md`), text.slice(0, FILE_CHARS).toWellFormed()) },
  }))
  const dsh = await WebDsh.start({ home, model, patches: probePatches(home) })
  const draftFrom = async (calls: typeof reads): Promise<number> => {
    model.reset()
    const requests = await (await dsh.createSession()).prompt('Read the notes', calls)
    return (await model.waitForRequest('one-off')).at - requests.at(-1)!.at
  }
  try {
    await draftFrom(reads.slice(0, 5))
    const session = await dsh.createSession()
    let delay = 0
    const own = await ownTimeOf(home, session, async () => (delay = await draftFrom(reads)))
    return { steps, 'own time, whole turn': ms(own), 'last request to drafting request': ms(delay), 'peak memory': megabytes(await peakMemory(session)) }
  } finally {
    await dsh.stop()
  }
}
