// A second extension that shares Skill Desk's host, starts it, and logs what the host does to the file in EDITOR_PROBE_LOG.
/* global require, exports, process, setInterval, performance */
/* eslint-disable @typescript-eslint/no-require-imports -- the extension host loads CommonJS */
const { appendFileSync, existsSync, writeFileSync } = require('node:fs')
const { Session } = require('node:inspector/promises')
const { setTimeout: sleep } = require('node:timers/promises')
const vscode = require('vscode')

const SHORTEST_BLOCK_MS = 10
const { EDITOR_PROBE_LOG, EDITOR_PROBE_PROFILE } = process.env

const log = (line) => appendFileSync(EDITOR_PROBE_LOG, `${JSON.stringify({ at: Date.now(), ...line })}\n`)

function cpuMs() {
  const { user, system } = process.threadCpuUsage()
  return (user + system) / 1000
}

/** A block is the gap between two ticks of a fast timer. Its CPU time leaves out what a busy machine adds. */
function logBlocks() {
  let last = { wall: performance.now(), cpu: cpuMs() }
  setInterval(() => {
    const now = { wall: performance.now(), cpu: cpuMs() }
    if (now.wall - last.wall >= SHORTEST_BLOCK_MS) log({ blockMs: now.wall - last.wall, blockCpuMs: now.cpu - last.cpu })
    last = now
  }, 2)
}

/** Profiles until the benchmark makes the file `<log>.end`. */
async function profile() {
  const session = new Session()
  session.connect()
  await session.post('Profiler.enable')
  await session.post('Profiler.start')
  void (async () => {
    while (!existsSync(`${EDITOR_PROBE_LOG}.end`)) await sleep(200)
    const { profile } = await session.post('Profiler.stop')
    writeFileSync(EDITOR_PROBE_PROFILE, JSON.stringify(profile))
    log({ isProfiled: true })
  })()
}

// Extensions that wait for the end of start-up also wait for this, so Skill Desk starts alone, in a calm host.
exports.activate = async () => {
  // It would otherwise load, and block the host, when the first candidate opens.
  await vscode.extensions.getExtension('vscode.markdown-language-features').activate()
  if (EDITOR_PROBE_PROFILE) await profile()
  await sleep(2000)
  logBlocks()
  setInterval(() => log({ rss: process.memoryUsage.rss() }), 100)
  const before = { startedAt: Date.now(), rssBefore: process.memoryUsage.rss() }
  const cpuBefore = cpuMs()
  // The baseline runs without it.
  await vscode.extensions.getExtension('skill-desk.dsh-skill-desk')?.activate()
  log({ ...before, activationCpuMs: cpuMs() - cpuBefore })
  await vscode.commands.executeCommand('workbench.view.extension.skillDesk').then(undefined, () => undefined)
  await sleep(3000)
}
