import { join } from 'node:path'
import { markSkill, readRecord } from '../../core/library/records.ts'
import { acceptCandidate } from '../../core/review/accept.ts'
import type { Draft } from '../../core/review/file-candidate.ts'
import { statePath } from '../../core/state/desk.ts'
import { appendToLog } from '../../core/state/state-log.ts'
import { baseAt, deskOf, draftOf, propose, read, updateOf } from '../../test/support/desk.ts'
import { skillText, type TestHome, writeSkill } from '../../test/support/home.ts'

const DAY_MS = 86_400_000
const USES_A_DAY = [1, 0, 0, 2, 1, 0, 0, 0, 1, 3, 2, 0, 1, 0, 0, 2, 4, 1, 2, 0, 0, 1, 3, 2, 5, 0, 0, 3, 2]

const USER_SKILLS = {
  'bisect-regression': 'Find the commit that broke something with git bisect and a one-line test.',
  'resize-images': 'Resize and compress a folder of images for the web, keeping the originals.',
  'review-checklist': 'What to look at in a pull request, in order. Use when asked for a review.',
  'weekly-report': '汇总本周的提交和工单，写成周报。用户要求写周报时使用。',
}

function stepsFor(description: string): { description: string; body: string } {
  return { description, body: `# Steps\n\n1. Say what you are about to do.\n2. ${description}\n3. Check the result, and report what changed.` }
}

/** Gives the demo home a made-up past: more skills, a merge with later versions, and a month of use. */
export async function addHistory(home: TestHome): Promise<void> {
  const desk = deskOf(home)
  const accept = async (draft: Draft): Promise<unknown> => acceptCandidate(desk, (await propose(home, draft)).id)
  for (const [name, description] of Object.entries(USER_SKILLS)) writeSkill(home.userRoot, name, stepsFor(description))
  writeSkill(home.projectRoot, 'api-conventions', stepsFor('Names, paging and error codes of the shop’s HTTP API.'))

  const name = 'safe-migration'
  const path = join(home.projectRoot, name, 'SKILL.md')
  await accept(draftOf(name, {
    kind: 'merge',
    evidence: [{ at: new Date().toISOString(), sessionId: 'sample', task: 'Add a currency column to orders' }],
    sources: ['back-up-db', 'apply-sql'].map((source) => baseAt(writeSkill(home.projectRoot, source))),
    skills: [{ name, text: skillText(name, stepsFor('Change the database schema with a backup, a dry run and a way back.')) }],
  }))
  for (const step of ['4. Run it on a copy first.', '5. Keep the backup for a week.']) await accept(updateOf(path, `${read(path)}${step}\n`))
  await markSkill(desk, path, { pinned: true })

  const skillId = readRecord(desk, path).id
  USES_A_DAY.forEach((count, day) => {
    const at = new Date(Date.now() - (USES_A_DAY.length - day) * DAY_MS).toISOString()
    const log = statePath(desk, 'uses', `${at.slice(0, 7)}.jsonl`)
    for (let use = 0; use < count; use++) appendToLog(desk, log, { at, skillId, how: use === 2 ? 'invoked' : 'loaded', sessionId: 'sample' })
  })
}
