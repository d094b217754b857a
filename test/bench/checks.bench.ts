import { basename, join } from 'node:path'
import { compare, LIBRARY_SIZES, measure, megabytes, ms, ratio, type Table, timeOnce, withCorpus } from '../support/bench.ts'
import { CLI_PATH, runCli } from '../support/cli.ts'
import { corpusSkills, writeCorpusSkills } from '../support/corpus.ts'
import { createHome, type TestHome, writeFile } from '../support/home.ts'
import { metered } from '../support/meter.ts'
import { startProcess } from '../support/process.ts'
import { projectPath } from '../support/project.ts'

const RIVAL_PATH = projectPath('node_modules/skill-check/bin/skill-check.js')
/** To compare on another Node as well: BENCH_NODE=/usr/bin/node */
const NODES = [process.execPath, ...(process.env.BENCH_NODE ? [process.env.BENCH_NODE] : [])]
const SKILLS_AS_FOUND = 1000

type Row = Table['rows'][number]

/** Runs the CLI, and fails unless it printed `proof`. */
async function run(home: TestHome, args: string[], proof: RegExp): Promise<void> {
  const { stdout, stderr } = await runCli(home, args)
  if (!proof.test(stdout)) throw new Error(`${args.join(' ')} did not print ${proof}: ${stderr}${stdout.slice(-500)}`)
}

async function coldCheck(home: TestHome, size: number, label: string | number): Promise<Row[]> {
  const measured = metered(home)
  await run(measured, ['check'], new RegExp(` of ${size} skills`))
  const rows: Row[] = []
  for (const node of NODES) {
    const start = async (args: string[], proof: RegExp): Promise<string> => {
      const { stdout, stderr } = await startProcess(node, args, { cwd: home.dshHome, env: home.env }).exit
      if (!proof.test(stdout)) throw new Error(`${args[0]} did not print ${proof}: ${stderr}${stdout.slice(0, 500)}`)
      return stdout
    }
    const { ours, rival } = await compare({
      ours: () => start([CLI_PATH, 'check', home.userRoot], new RegExp(` of ${size} skills`)),
      rival: () => start([RIVAL_PATH, 'check', home.userRoot, '--no-security-scan', '--no-installs'], /SKILL\.md/),
    }, { runs: size > 1000 ? 3 : 9 })
    rows.push({
      'Skills': label,
      'Node': (await start(['--version'], /^v/)).trim(),
      'skill-desk check': ms(ours.median),
      'skill-check 1.2.0': ms(rival.median),
      'Faster by': ratio(rival.median / ours.median),
      'Our peak memory': node === process.execPath ? megabytes(measured.usage().peakBytes) : '',
    })
  }
  return rows
}

/** Broken ones too, each with the files beside it. The corpus has only their names, so they are empty. */
function writeSkillsAsFound(root: string, count: number): void {
  const all = corpusSkills()
  const taken = new Set<string>()
  for (let index = 0; index < count; index++) {
    const { dir, text, files } = all[Math.floor(index * all.length / count) % all.length]!
    const wanted = basename(dir).replace(/^\.*/, '') || 'skill'
    const folder = taken.has(wanted) ? `${wanted}-${index}` : wanted
    taken.add(folder)
    for (const file of files) writeFile(join(root, folder, file), '')
    writeFile(join(root, folder, 'SKILL.md'), text)
  }
}

async function otherVerbs(home: TestHome, size: number): Promise<Row> {
  const connect = await timeOnce(() => run(home, ['connect'], /^Connected/))
  const doctor = await measure(() => run(home, ['doctor'], new RegExp(`${size} loaded`)), { runs: 3 })
  const disconnect = await timeOnce(() => run(home, ['disconnect'], /Disconnected/))
  const damaged = metered(createHome())
  for (const [index, { path, text }] of writeCorpusSkills(damaged.userRoot, size).entries()) {
    if (index % 10 === 0) writeFile(path, text.replace('---', '--- '))
  }
  const fix = await timeOnce(() => run(damaged, ['check', '--fix'], new RegExp(`^Fixed [^]*DSH loads ${size} of ${size} `)))
  return {
    'Skills': size,
    'check --fix': ms(fix),
    'Its peak memory': megabytes(damaged.usage().peakBytes),
    'doctor': ms(doctor.median),
    'connect': ms(connect),
    'disconnect': ms(disconnect),
  }
}

export default withCorpus('Checks', async () => {
  const cold: Row[] = []
  const verbs: Row[] = []
  for (const size of LIBRARY_SIZES) {
    const home = createHome()
    writeCorpusSkills(home.userRoot, size)
    cold.push(...await coldCheck(home, size, size))
    verbs.push(await otherVerbs(home, size))
  }
  const home = createHome()
  writeSkillsAsFound(home.userRoot, SKILLS_AS_FOUND)
  cold.push(...await coldCheck(home, SKILLS_AS_FOUND, `${SKILLS_AS_FOUND} as found`))
  return [
    {
      title: 'Checking a library from a cold start',
      rows: cold,
      note: 'Whole processes, taking turns. skill-check runs without its security scan. "As found" has the broken skills too, and the files beside each.',
    },
    { title: 'Repair and set-up, by the CLI', rows: verbs, note: 'Whole processes. One skill in ten needs a repair, which is journaled.' },
  ]
})
