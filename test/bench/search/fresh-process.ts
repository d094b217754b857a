// Run with DSH_HOME set: indexes its user root as the editor and the plugin do, searches, and prints what that cost as JSON.
import { appendFileSync } from 'node:fs'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { setTimeout as delay } from 'node:timers/promises'
import { catalogFor } from '../../../core/features/offering/catalog/catalog.ts'
import { makeOffer, scanOrigins } from '../../../core/features/offering/catalog/offer.ts'
import { userRoot } from '../../../core/library/skills/roots.ts'
import { scanLibrary } from '../../../core/library/skills/scan.ts'
import { resolveOptions } from '../../../core/library/options/options.ts'
import { indexLibrary } from '../../../core/library/search/library-index.ts'
import { withExperience } from '../../../core/library/search/experience.ts'
import { englishFor } from '../../../core/text/ranking/dictionary.ts'
import { overlappingPairs } from '../../../core/text/ranking/overlap.ts'
import { searchSkills } from '../../../core/text/ranking/search.ts'
import { locateDesk } from '../../../core/store/desk.ts'
import { measure, timeOnce } from '../../support/bench.ts'
import { answerableQueries } from '../../support/retrieval.ts'

const desk = locateDesk()
const queries = answerableQueries().map(({ query }) => query)
const scan = async () => (await scanLibrary([userRoot(desk)])).skills
let skills = await scan()

const stalls = monitorEventLoopDelay({ resolution: 1 })
stalls.enable()
await delay(5)
const open = await timeOnce(() => indexLibrary(desk, skills))
await delay(5)
stalls.disable()

const index = await indexLibrary(desk, skills)
const dictionary = await timeOnce(() => englishFor('词典'))
const search = await measure((run) => searchSkills(index, queries[run]!), { runs: queries.length - 20, warmUps: 20 })
const indexMemory = process.resourceUsage().maxRSS * 1024
const options = resolveOptions().values
const turn = await measure(async (run) => {
  const offer = makeOffer(await scanOrigins(desk, options, {}), options)
  await catalogFor(queries[run]!, offer.skills, async () => withExperience(desk, await indexLibrary(desk, offer.skills)), options)
}, { runs: 20 })
const pairs = await timeOnce(() => overlappingPairs(index))
appendFileSync(skills[0]!.path, '\nOne more step.\n')
await delay(50)
skills = await scan()
const edit = await timeOnce(() => indexLibrary(desk, skills))

const costs = { open, dictionary, stall: stalls.max / 1e6, search: search.p95, turn: turn.median, edit, pairs, indexMemory, memory: process.resourceUsage().maxRSS * 1024 }
export type Costs = typeof costs
console.log(JSON.stringify(costs))
