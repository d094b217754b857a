// node package-entry.mjs <folder> <file of queries>: uses the package as a user's script does, and prints what each call cost as JSON.
import { readFileSync } from 'node:fs'
import { performance } from 'node:perf_hooks'
import process from 'node:process'

const [folder, queryFile] = process.argv.slice(2)
const queries = JSON.parse(readFileSync(queryFile, 'utf8'))
const times = {}

async function timed(name, work) {
  const start = performance.now()
  const result = await work()
  times[name] = [...(times[name] ?? []), performance.now() - start]
  return result
}

const { buildIndex, discoverSkills, searchSkills } = await timed('import', () => import('dsh-skill-desk'))
const readIndex = async () => {
  const skills = await timed('discover', () => discoverSkills([folder]))
  return timed('build', () => buildIndex(skills))
}
const index = await readIndex()
for (const query of queries) await timed('search', () => searchSkills(index, query))
const memory = process.resourceUsage().maxRSS * 1024
await readIndex()
process.stdout.write(JSON.stringify({ times, memory }))
