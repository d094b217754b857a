import { statSync } from 'node:fs'
import { join } from 'node:path'
import { LIBRARY_SIZES, megabytes, ms, timeOnce, withCorpus } from '../support/bench.ts'
import { cliJson } from '../support/cli.ts'
import { writeCorpusSkills } from '../support/corpus.ts'
import { createHome } from '../support/home.ts'

export default withCorpus('Import and export', async () => {
  const rows = []
  for (const size of LIBRARY_SIZES) {
    const [from, to] = [createHome(), createHome()]
    const archive = join(from.dir, 'skills.zip')
    writeCorpusSkills(from.userRoot, size)
    const exporting = await timeOnce(() => cliJson(from, ['export', archive]))
    let outcome = ''
    const importing = await timeOnce(async () => {
      outcome = await cliJson<{ outcome: string }[]>(to, ['import', archive])
        .then((results) => `${results.filter(({ outcome }) => outcome === 'filed').length} filed`, (error) => /100 MB/.test(error.message) ? 'refused: over 100 MB' : Promise.reject(error))
    })
    rows.push({ skills: size, zip: megabytes(statSync(archive).size), export: ms(exporting), import: ms(importing), outcome })
  }
  return [{ title: 'Import and export, by the CLI', rows, note: 'One run each, whole process.' }]
})
