import { LIBRARY_SIZES, type Table, withCorpus } from '../support/bench.ts'
import { writeCorpusSkills } from '../support/corpus.ts'
import { ScriptedModel } from '../support/dsh/model.ts'
import { createHome } from '../support/home.ts'
import { measureHeadless } from './dsh/headless.ts'
import { FILE_CHARS, measureTurnLength } from './dsh/turn-length.ts'
import { measureBesideStock, measureFeatures, TURNS } from './dsh/web.ts'

const table = (title: string, note: string): Table => ({ title, rows: [], note })

export default withCorpus('Inside DSH', async () => {
  const headless = table('A headless turn that loads a skill, from start to exit', 'Medians, taking turns, with a scripted model that answers at once.')
  const web = table('Turns in DSH Web', 'Medians of five warm turns. A step runs from one request to the next. Memory is the whole process’s.')
  const own = table(
    'The plugin’s own time a request, warm',
    `The mean over ${TURNS} turns of shell calls, by a sampling profiler, for all that the plugin does during and after them.`,
  )
  const actions = table('Actions in DSH Web', 'With 20 candidates pending. Commands include the round trip to DSH, and tools a whole step.')
  const length = table('A turn ten times as long, in DSH Web', `Each step reads ${FILE_CHARS} characters of a real skill. Memory is the whole process’s, with the profiler.`)

  const model = await ScriptedModel.start()
  for (const size of LIBRARY_SIZES) {
    const home = createHome()
    const skills = writeCorpusSkills(home.userRoot, size)
    const { name } = skills.find(({ text }) => !text.includes('disable-model-invocation'))!
    headless.rows.push(await measureHeadless(home, model, size, name))
    web.rows.push(await measureBesideStock({ home, model, skills, name }))
    const features = await measureFeatures({ home, model, skills, name })
    own.rows.push(features.own)
    actions.rows.push(features.actions)
  }
  for (const steps of [20, 200]) length.rows.push(await measureTurnLength(model, steps))
  model.stop()
  return [headless, web, own, actions, length]
})
