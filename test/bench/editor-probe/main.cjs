// A second extension that shares Skill Desk's host, starts it, and reports on it through the file in EDITOR_PROBE_REPORT.
/* global require, exports, process, setInterval */
/* eslint-disable @typescript-eslint/no-require-imports -- the extension host loads CommonJS */
const { writeFileSync } = require('node:fs')
const { monitorEventLoopDelay } = require('node:perf_hooks')
const { setTimeout: sleep } = require('node:timers/promises')
const vscode = require('vscode')

// Extensions that wait for the end of start-up also wait for this, so Skill Desk starts alone, in a calm host.
exports.activate = async () => {
  // It would otherwise load, and block the host, when the first candidate opens.
  await vscode.extensions.getExtension('vscode.markdown-language-features').activate()
  await sleep(3000)
  const rssBefore = process.memoryUsage.rss()
  const startedAt = Date.now()
  await vscode.extensions.getExtension('skill-desk.dsh-skill-desk').activate()
  const activationMs = Date.now() - startedAt
  const stalls = monitorEventLoopDelay({ resolution: 1 })
  stalls.enable()
  await vscode.commands.executeCommand('workbench.view.extension.skillDesk')
  let rss = 0
  setInterval(() => {
    rss = Math.max(rss, process.memoryUsage.rss())
    writeFileSync(process.env.EDITOR_PROBE_REPORT, JSON.stringify({ at: Date.now(), startedAt, activationMs, stallMs: stalls.max / 1e6, rssBefore, rss }))
  }, 250)
  await sleep(3000)
}
