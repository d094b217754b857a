import assert from 'node:assert/strict'
import { cpSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { Refusal } from '../../core/base/refusal.ts'
import { listDamagedFiles } from '../../core/store/damaged.ts'
import { UsageError } from '../../cli/verbs/command.ts'
import { runVerb } from '../../cli/table.ts'
import { createDesk, read, snapshot } from '../support/desk.ts'
import { writeFile } from '../support/home.ts'
import { projectPath } from '../support/project.ts'
import { fuzz } from './fuzz.ts'

const FIXTURE = projectPath('test/fixtures/released-homes/0.1.0')
const PENDING = '3413c78db5'
const FILES = Object.keys(snapshot(join(FIXTURE, 'skill-desk'))).filter((file) => /\.jsonl?$/.test(file))
const VALUES = [undefined, null, true, 0, -1, 1.5, 1e21, '', 'x', '../x', '__proto__', '0'.repeat(64), [], [null], {}, { path: 1 }]
const COMMANDS = [
  'list', 'list --rejected', `show ${PENDING}`, `diff ${PENDING}`, `accept ${PENDING}`, `reject ${PENDING}`, 'undo', 'undo 3', 'undo 5', 'history',
  'history deploy', 'history deploy 1 2', 'restore deploy 1', 'restore 4ae51c2d14', 'activity', 'inject list', 'inject add scratch',
  'inject mode each-prompt', 'tool list', 'tool reject shout', 'search deploy', 'doctor', 'purge old --yes', 'draft session-1',
].map((line) => line.split(' '))

/** `text` with one of its values replaced or taken out, as by a hand that keeps to JSON. */
function withValue(text, pick, value) {
  let count = 0
  JSON.parse(text, (_key, item) => (count++, item))
  let left = pick % count
  return JSON.stringify(JSON.parse(text, (_key, item) => (left-- === 0 ? value : item)), null, 2) ?? ''
}

function edit(text, { isLog, pick, value, cuts }) {
  if (cuts) return text.slice(0, pick % text.length)
  return isLog ? text.replace(/^.+$/gm, (line) => withValue(line, pick, value).replaceAll('\n', '')) : withValue(text, pick, value)
}

/** Runs `work` on a copy of the released home, with the workspace as the working folder so that a stray write would land there. */
async function inReleasedHome(work) {
  const { home, desk } = createDesk()
  cpSync(FIXTURE, home.dshHome, { recursive: true })
  const run = ([name, ...words]) => runVerb(name, words, { desk, cwd: home.workspace }).then(
    () => true,
    (error) => (error instanceof Refusal || error instanceof UsageError || error.code === 'ENAMETOOLONG' ? false : Promise.reject(error)),
  )
  const cwd = process.cwd()
  process.chdir(home.workspace)
  try {
    return await work({ home, desk, run })
  } finally {
    process.chdir(cwd)
    rmSync(home.dir, { recursive: true })
  }
}

describe('state edited by hand', () => {
  fuzz('makes no verb crash or write astray, and what is set aside is the edited file, whole', {
    inputs: fc.record({
      file: fc.constantFrom(...FILES),
      pick: fc.noBias(fc.nat(9999)),
      value: fc.constantFrom(...VALUES),
      cuts: fc.constantFrom(false, false, false, true),
      commands: fc.array(fc.constantFrom(...COMMANDS), { minLength: 6, maxLength: 10 }),
    }),
    runs: 25,
    holds: ({ file, commands, ...slip }) => inReleasedHome(async ({ home, desk, run }) => {
      const path = join(home.stateDir, file)
      const edited = edit(read(path), { ...slip, isLog: file.endsWith('.jsonl') })
      writeFile(path, edited)
      for (const command of commands) await run(command)
      for (const damaged of listDamagedFiles(desk)) assert.equal(read(damaged), edited)
      assert.deepEqual(readdirSync(home.workspace), ['.git'])
    }),
  })
})

describe('a command line', () => {
  const words = [
    PENDING, '3413', 'deploy', 'old', 'shout', 'add', 'remove', 'mode', 'list', 'inspect', 'approve', '1', '2', '0', '-1', '99999999999999999999', '', ' ', '.',
    './x', 'a/b', 'x.md', '%', '技能', 'con', 'x'.repeat(300), '__proto__', 'constructor', '--json', '--yes', '--session', '--project', '--reason', '--unlisted', '--limit', '--',
  ]
  fuzz('gets an answer, a refusal or its usage', {
    inputs: fc.array(fc.tuple(
      fc.constantFrom('show', 'diff', 'accept', 'reject', 'draft', 'revise', 'undo', 'history', 'restore', 'purge', 'inject', 'tool', 'search'),
      fc.array(fc.constantFrom(...words), { maxLength: 3 }),
    ), { minLength: 30, maxLength: 30 }),
    runs: 10,
    holds: (lines) => inReleasedHome(async ({ run }) => {
      let answered = false
      for (const line of lines) answered = await run(line.flat()) || answered
      return answered
    }),
  })
})
