import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type { Refusal } from '../../core/base/refusal.ts'
import { candidateFile, listPending } from '../../core/library/candidate.ts'
import { type NewCandidate, fileCandidate } from '../../core/features/review/file-candidate.ts'
import { rejectCandidate } from '../../core/features/review/settle.ts'
import { type Desk, locateDesk } from '../../core/store/desk.ts'
import { transact } from '../../core/store/journal/transaction.ts'
import { createHome, skillText, type TestHome } from './home.ts'

export function deskOf(home: TestHome) {
  return locateDesk({}, home.env)
}

export function createDesk(prefix?: string) {
  const home = createHome(prefix)
  return { home, desk: deskOf(home) }
}

export const read = (path: string) => readFileSync(path, 'utf8')

export function baseAt(path: string) {
  return { name: /^name: (\S+)/m.exec(read(path))?.[1] ?? basename(dirname(path)), path, text: read(path) }
}

export function draftOf(name: string, more: Partial<NewCandidate> = {}): NewCandidate {
  const evidence = [{ at: new Date().toISOString(), sessionId: 'session-1', turn: 1, task: `Do ${name}` }]
  return { kind: 'new', origin: 'drafted', reason: 'It recurs.', evidence, skills: [{ name, text: skillText(name) }], ...more }
}

export function updateOf(path: string, text: string, more: Partial<NewCandidate> = {}): NewCandidate {
  const target = baseAt(path)
  return draftOf(target.name, { kind: 'update', skills: [{ name: target.name, text, target }], ...more })
}

/** Files a draft as the plugin would, and returns the candidate with the path of its first SKILL.md. */
export async function propose(home: TestHome, draft: NewCandidate) {
  const { candidate, outcome } = await fileCandidate(deskOf(home), draft)
  return { ...candidate, outcome, file: candidateFile(deskOf(home), candidate, candidate.proposals[0]) }
}

/** Every file and link below `folder`, with its content. */
export function snapshot(folder: string): Record<string, string> {
  const files: Record<string, string> = {}
  const visit = (prefix: string) => {
    for (const name of readdirSync(join(folder, prefix)).sort()) {
      const path = join(folder, prefix, name)
      const stats = lstatSync(path)
      // Node keeps the CLI's compiled code there, whatever the command does.
      if (path.endsWith(join('skill-desk', 'cache', 'code'))) continue
      if (stats.isDirectory()) visit(`${prefix}${name}/`)
      else files[prefix + name] = stats.isSymbolicLink() ? `-> ${readlinkSync(path)}` : read(path)
    }
  }
  if (existsSync(folder)) visit('')
  return files
}

/** The list is read under the lock, so that a decision that the editor is still writing is not in it. */
export async function rejectAllPending(desk: Desk) {
  for (const { id } of await transact(desk, () => listPending(desk))) await rejectCandidate(desk, id)
}

/** For `assert.rejects`. */
export function refusal(code: Refusal['code'], message = /./) {
  return { name: 'Refusal', code, message }
}
