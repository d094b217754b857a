import { spawnSync } from 'node:child_process'
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { LIBRARY_SIZES, megabytes, ms, type Table, timeOnce, withCorpus } from '../support/bench.ts'
import { cliJson } from '../support/cli.ts'
import { writeCorpusSkills } from '../support/corpus.ts'
import { createHome } from '../support/home.ts'
import { metered } from '../support/meter.ts'

async function yardstick(command: string, args: string[], cwd: string): Promise<string> {
  let status: number | null = null
  const time = await timeOnce(() => ({ status } = spawnSync(command, args, { cwd })))
  return status === 0 ? ms(time) : 'not run'
}

export default withCorpus('Import and export', async () => {
  const exports: Table['rows'] = []
  const imports: Table['rows'] = []
  for (const size of LIBRARY_SIZES) {
    const from = metered(createHome())
    const archive = join(from.dir, 'skills.zip')
    writeCorpusSkills(from.userRoot, size)
    exports.push({
      'Skills': size,
      'skill-desk export': ms(await timeOnce(() => cliJson(from, ['export', archive, '--allow-secrets']))),
      'Peak memory': megabytes(from.usage().peakBytes),
      'Archive': megabytes(statSync(archive).size),
      'zip -r': await yardstick('zip', ['-qr', join(from.dir, 'yardstick.zip'), 'skills'], from.dshHome),
    })

    const peaks: number[] = []
    const importing = async (source: string): Promise<string> => {
      const to = metered(createHome())
      const time = await timeOnce(async () => {
        const filed = (await cliJson<{ outcome: string }[]>(to, ['import', source])).filter(({ outcome }) => outcome === 'filed')
        if (filed.length !== size) throw new Error(`Only ${filed.length} of ${size} skills were filed.`)
      })
      peaks.push(to.usage().peakBytes)
      return ms(time)
    }
    imports.push({
      'Skills': size,
      'From a zip': await importing(archive),
      'From a folder': await importing(from.userRoot),
      'Peak memory': megabytes(Math.max(...peaks)),
      'unzip': await yardstick('unzip', ['-q', archive], from.workspace),
    })
  }
  return [
    { title: 'Export, by the CLI', rows: exports, note: 'One run each, whole process. zip only packs: it reads no skill and looks for no secret.' },
    { title: 'Import, by the CLI', rows: imports, note: 'One run each, whole process. unzip only unpacks: it checks no skill and files no candidate.' },
  ]
})
