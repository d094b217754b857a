import { join } from 'node:path'
import { mock } from 'node:test'
import { recordUse } from '../../../core/library/activity/uses.ts'
import { markSkill, readRecord } from '../../../core/library/skills/records.ts'
import { acceptCandidate } from '../../../core/features/review/accept.ts'
import type { NewCandidate } from '../../../core/features/review/file-candidate.ts'
import { baseAt, deskOf, draftOf, propose, read, updateOf } from '../desk.ts'
import { type SkillParts, skillText, type TestHome, writeSkill } from '../home.ts'
import { playScripted } from './demo-home.ts'

const DAY_MS = 86_400_000
const USES_A_DAY = [1, 0, 0, 2, 1, 0, 0, 0, 1, 3, 2, 0, 1, 0, 0, 2, 4, 1, 2, 0, 0, 1, 3, 2, 5, 0, 0, 3, 2]
const STEP_ADDED_ON_DAY: Record<number, string> = { 9: '4. Run it on a copy first.', 24: '5. Keep the backup for a week.' }

const SKILLS = {
  'bisect-regression': 'Find the commit that broke something with git bisect and a one-line test.',
  'code-review': 'What to look at in a pull request, in order. Use when asked for a review.',
  'compress-images': 'Resize and compress a folder of images for the web, keeping the originals.',
  'daily-report': '汇总今天的提交和工单，写成日报。用户要求写日报时使用。',
}
const CHORES = [
  'monitor',
  'patch',
  'profile',
  'restart',
  'restore',
  'scale',
  'secure',
  'test',
  'trace',
  'tune',
  'upgrade',
  'verify',
]
const SERVICES = [
  'billing',
  'cache',
  'checkout',
  'gateway',
  'inventory',
  'mailer',
  'payments',
  'queue',
  'search',
  'shipping',
  'storefront',
]

function stepsFor(description: string): SkillParts {
  return {
    description,
    body: `# Steps\n\n1. Say what you are about to do.\n2. ${description}\n3. Check the result, and report what changed.`,
  }
}

/** Enough skills to pass the catalog's budget. */
function fillShelves(home: TestHome): void {
  for (const [name, description] of Object.entries(SKILLS)) writeSkill(home.userRoot, name, stepsFor(description))
  writeSkill(home.projectRoot, 'api-conventions', stepsFor('Names, paging and error codes of the shop’s HTTP API.'))
  for (const chore of CHORES) {
    for (const service of SERVICES) {
      const description = `How to ${chore} the ${service} service, with the checks to make before and after. Use when asked to ${chore} it.`
      writeSkill(home.userRoot, `${chore}-${service}`, stepsFor(description))
    }
  }
}

/** Two skills are merged, and the result is used and updated, under a clock that starts a month ago. */
async function liveAMonth(home: TestHome): Promise<void> {
  const desk = deskOf(home)
  const accept = async (draft: NewCandidate): Promise<unknown> => acceptCandidate(desk, (await propose(home, draft)).id)
  const name = 'safe-migration'
  const path = join(home.projectRoot, name, 'SKILL.md')

  mock.timers.enable({ apis: ['Date'], now: Date.now() - USES_A_DAY.length * DAY_MS })
  await accept(
    draftOf(name, {
      kind: 'merge',
      evidence: [{ at: new Date().toISOString(), sessionId: 'sample', task: 'Add a currency column to orders' }],
      sources: ['back-up-db', 'apply-sql'].map((source) => baseAt(writeSkill(home.projectRoot, source))),
      skills: [{ name, text: skillText(name, stepsFor('Change the database schema with a backup, a dry run and a way back.')) }],
    }),
  )
  for (const [day, uses] of USES_A_DAY.entries()) {
    if (STEP_ADDED_ON_DAY[day]) await accept(updateOf(path, `${read(path)}${STEP_ADDED_ON_DAY[day]}\n`))
    for (let use = 0; use < uses; use++)
      recordUse(desk, { skillId: readRecord(desk, path).id, how: 'loaded', sessionId: 'sample' })
    mock.timers.tick(DAY_MS)
  }
  mock.timers.reset()
  await markSkill(desk, path, { pinned: true })
}

/** Gives the demo home a made-up past, and one more real turn that leaves no draft. */
export async function addHistory(home: TestHome): Promise<void> {
  fillShelves(home)
  await liveAMonth(home)
  await playScripted(home, {
    title: 'Dropping a column',
    prompt: 'Is it safe to drop the zone column from orders?',
    steps: [{ tool: 'skill_load', args: { name: 'safe-migration' } }, { text: 'Yes, after a backup and a dry run.' }],
    draft: 'SKIP: a question',
  })
}
