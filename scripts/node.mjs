// node scripts/node.mjs <script> [argument…]: runs a script on a Node that is new enough for DSH and for TypeScript files.
// It is plain JavaScript, since it starts on the machine's own Node.
import { spawn, spawnSync } from 'node:child_process'
import console from 'node:console'
import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import process from 'node:process'

const FETCHED_VERSION = '22.22.3'
const folder = join(import.meta.dirname, '../.cache', `node-${FETCHED_VERSION}`)
const installed = join(folder, 'package')

/** In order of preference. npm's `node` package is not from Node's makers. */
const SOURCES = [
  {
    name: 'conda-forge',
    command: ['micromamba', 'create', '-qy', '-p', installed, '--override-channels', '-c', 'conda-forge'],
    wanted: `nodejs=${FETCHED_VERSION}`,
    executable: join(installed, 'bin/node'),
  },
  {
    name: 'npm',
    command: ['npm', 'install', '--prefix', installed, '--ignore-scripts', '--loglevel=error'],
    wanted: `${npmPackage()}@${FETCHED_VERSION}`,
    executable: join(installed, 'node_modules', npmPackage(), 'bin/node'),
  },
]

/** What the `node` package would fetch in its install script. */
function npmPackage() {
  const { platform, arch } = process
  return `${platform === 'darwin' && arch === 'arm64' ? 'node-bin' : 'node'}-${platform}-${arch}`
}

/** DSH's own range is `^22.19 || >=24`. */
function isNewEnough(version) {
  const [major, minor] = version.split('.').map(Number)
  return major >= 24 || (major === 22 && minor >= 19)
}

/** The link stands alone in its folder, so that the machine's own npm stays in use. It also marks the install as whole. */
function fetchNode() {
  const link = join(folder, 'bin/node')
  if (existsSync(link)) return link
  for (const { name, command, wanted, executable } of SOURCES) {
    rmSync(folder, { recursive: true, force: true })
    mkdirSync(dirname(link), { recursive: true })
    const { status } = spawnSync(command[0], [...command.slice(1), wanted], { stdio: ['ignore', 2, 2] })
    if (status !== 0) continue
    symlinkSync(executable, link)
    console.error(`Node ${process.versions.node} is too old for DSH, so Node ${FETCHED_VERSION} from ${name} is now in .cache.`)
    return link
  }
  console.error('DSH needs Node 22.19 or newer, and none could be fetched. Install one and try again.')
  process.exit(1)
}

const node = isNewEnough(process.versions.node) ? process.execPath : fetchNode()
const env = { ...process.env, PATH: [dirname(node), process.env.PATH].join(delimiter) }
const script = spawn(node, process.argv.slice(2), { env, stdio: 'inherit' })
// The script has things to clean up, so this process outlasts it.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => script.kill(signal))
script.on('exit', (code) => process.exit(code ?? 1))
