import { withCorpus } from '../support/bench.ts'
import { ScriptedModel } from '../support/dsh/model.ts'
import { measureAge, measureMemoryOfSessions, measureStalls, REVIEWS } from './dsh/footprint.ts'

export default withCorpus('What DSH gives up', async () => {
  const model = await ScriptedModel.start()
  const year = `A year is 39 MB of uses, and ${REVIEWS} each of rejected candidates and journal entries.`
  const tables = [
    { title: 'The longest stall of DSH Web’s event loop', rows: await measureStalls(model), note: `During a turn and its draft, whoever holds the loop. ${year}` },
    { title: 'Memory kept for each session that searches 2,000 skills', rows: [await measureMemoryOfSessions(model)], note: 'The heap after a collection, over 16 sessions.' },
    { title: 'A headless turn that loads a skill and is drafted from', rows: await measureAge(model), note: 'Medians of seven, taking turns.' },
  ]
  model.stop()
  return tables
})
