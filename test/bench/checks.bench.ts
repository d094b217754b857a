import { readFileSync } from 'node:fs'
import { Range } from 'vscode-languageserver'
import { CHECK_LIBRARY_COMMAND } from '../../core/checks/protocol.ts'
import { compare, LIBRARY_SIZES, megabytes, ms, ratio, summarize, type Table, timeOnce, withCorpus } from '../support/bench.ts'
import { CLI_PATH } from '../support/cli.ts'
import { createHome, type TestHome } from '../support/home.ts'
import { writeCorpusSkills, type WrittenSkill } from '../support/corpus.ts'
import { LspClient } from '../support/lsp.ts'
import { startProcess } from '../support/process.ts'
import { projectPath } from '../support/project.ts'

const RIVAL_PATH = projectPath('node_modules/skill-check/bin/skill-check.js')
const SKILLS_TYPED_IN = 50
const KEYSTROKES_EACH = 20

type Row = Table['rows'][number]

async function coldCheck(home: TestHome, size: number): Promise<Row> {
  const run = (args: string[], proof: RegExp) => async () => {
    const { stdout, stderr } = await startProcess(process.execPath, args, { cwd: home.dshHome, env: home.env }).exit
    if (!proof.test(stdout)) throw new Error(`${args[0]} did not check the skills: ${stderr}${stdout.slice(0, 500)}`)
  }
  const { ours, rival } = await compare({
    ours: run([CLI_PATH, 'check', home.userRoot], new RegExp(`DSH loads ${size} of ${size} `)),
    rival: run([RIVAL_PATH, 'check', home.userRoot, '--no-security-scan', '--no-installs'], /SKILL\.md/),
  }, { runs: size > 1000 ? 3 : 9 })
  return { 'Skills': size, 'skill-desk check': ms(ours.median), 'skill-check 1.2.0': ms(rival.median), 'Faster by': ratio(rival.median / ours.median) }
}

/** Typing starts at once, while the server is still reading the library. */
async function typing(home: TestHome, skills: WrittenSkill[]): Promise<Row> {
  const start = performance.now()
  const client = await LspClient.start(home)
  const samples: number[] = []
  let first: number | undefined
  for (let index = 0; index < SKILLS_TYPED_IN; index++) {
    const document = await client.open(skills[Math.floor(index * skills.length / SKILLS_TYPED_IN)]!.path)
    await client.published(document.uri, 1)
    first ??= performance.now() - start
    for (let stroke = 0; stroke < KEYSTROKES_EACH; stroke++) {
      const position = stroke % 2 ? document.document.positionAt(Infinity) : document.after('\ndescription')
      samples.push(await timeOnce(() => document.change(stroke % 2 ? 'x' : ' ', Range.create(position, position))))
    }
    await document.notify('didClose')
  }
  const library = await timeOnce(() => client.connection.sendRequest('workspace/executeCommand', { command: CHECK_LIBRARY_COMMAND }))
  const peak = process.platform === 'linux' ? /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${client.child.pid}/status`, 'utf8'))?.[1] : undefined
  await client.stop()
  const { median, p95 } = summarize(samples)
  return {
    'Skills': skills.length,
    'Start to first diagnostics': ms(first!),
    'Keystroke, median': ms(median),
    'Keystroke, p95': ms(p95),
    'Check Library': ms(library),
    'Peak memory': peak ? megabytes(Number(peak) * 1024) : 'not measured',
  }
}

export default withCorpus('Checks', async () => {
  const cold: Row[] = []
  const server: Row[] = []
  for (const size of LIBRARY_SIZES) {
    const home = createHome()
    const skills = writeCorpusSkills(home.userRoot, size)
    cold.push(await coldCheck(home, size))
    server.push(await typing(home, skills))
  }
  return [
    { title: 'Checking a library from a cold start', rows: cold, note: 'Whole processes, taking turns. skill-check runs without its security scan.' },
    { title: 'The language server, over stdio', rows: server, note: `${KEYSTROKES_EACH} keystrokes in each of ${SKILLS_TYPED_IN} skills, until their diagnostics arrive.` },
  ]
})
