import { existsSync, readFileSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { build, type Plugin } from 'esbuild'
import { createHome, type TestHome, writeFile } from '../home.ts'
import { projectPath } from '../project.ts'
import type { HostJob } from './host-job.ts'
import type { Selection } from './run-mocha.ts'
import { BROKEN, type Tally } from './tally.ts'

/** One run of specs inside an extension host, whichever editor provides it. */
export interface HostRun {
  home: TestHome
  /** The `extensionTestsPath`. */
  mainPath: string
  env: Record<string, string>
  /** Prints what the specs have reported since the last call. */
  printProgress(): void
  tally(): Tally
}

/** A bundle would otherwise lose the folder that each test file lives in. */
const keepDirname: Plugin = {
  name: 'keep-dirname',
  setup(bundler) {
    bundler.onLoad({ filter: /[\\/]test[\\/].*\.ts$/ }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8')).replaceAll('import.meta.dirname', JSON.stringify(dirname(path))),
      loader: 'ts',
    }))
  },
}

/** The extension host gives `vscode` to CommonJS only, and only to files inside the extension's folder. */
async function bundleForHost(name: string, contents: string): Promise<string> {
  const outfile = projectPath('dist/test', `${name}.cjs`)
  await build({
    stdin: { contents, resolveDir: projectPath() },
    outfile,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    external: ['vscode', 'mocha'],
    define: { 'console.log': 'globalThis.hostLog' },
    plugins: [keepDirname],
    logLevel: 'error',
  })
  return outfile
}

export async function prepareHostRun({ files, grep }: Selection): Promise<HostRun> {
  const home = createHome()
  const specs = await bundleForHost('specs', files.map((file) => `import ${JSON.stringify(file)}`).join('\n'))
  const logPath = writeFile(join(home.dir, 'host.log'), '')
  const job: HostJob = { files: [specs], grep, homeDir: home.dir, logPath, tallyPath: join(home.dir, 'tally.json') }
  const corpus = process.env.SKILL_CORPUS ?? ''
  let printed = 0
  return {
    home,
    mainPath: await bundleForHost('main', `export * from ${JSON.stringify(join(import.meta.dirname, 'host-main.ts'))}`),
    env: { ...home.env, SKILL_CORPUS: corpus, HOST_TEST_JOB: JSON.stringify(job) },
    printProgress() {
      const log = readFileSync(logPath)
      process.stdout.write(log.subarray(printed))
      printed = log.length
    },
    tally: () => (existsSync(job.tallyPath) ? JSON.parse(readFileSync(job.tallyPath, 'utf8')) as Tally : BROKEN),
  }
}
