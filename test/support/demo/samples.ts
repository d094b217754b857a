import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Reply } from '../dsh/model.ts'
import type { TestHome } from '../home.ts'

/** A task for DSH. A scripted model plays `steps` and then drafts `draft` for `reason`; a real one gets only the prompt. */
export interface SampleTurn {
  title: string
  prompt: string
  steps: Reply[]
  draft: string
  reason?: string
}

const samplePath = (...segments: string[]): string => join(import.meta.dirname, 'files', ...segments)
const bash = (description: string, command: string): Reply => ({ tool: 'bash', args: { description, command } })
const write = (path: string, ...lines: string[]): Reply => ({
  tool: 'write',
  args: { file_path: path, content: `${lines.join('\n')}\n` },
})

export const NEW_SKILL_TURN: SampleTurn = {
  title: 'Revenue by region',
  prompt: 'Total the revenue by region in data/orders.csv, without refunds, and write it as a table to revenue.md.',
  steps: [
    bash('Look at the columns', 'head -n 3 data/orders.csv'),
    bash('List the statuses', 'cut -d, -f4 data/orders.csv | sort | uniq -c'),
    bash(
      'Sum by region',
      `awk -F, 'NR > 1 && $4 == "paid" { sum[$2] += $3 } END { for (r in sum) print r, sum[r] }' data/orders.csv`,
    ),
    write('revenue.md', '| Region | Revenue |', '| --- | --- |', '| West | 310.00 |', '| North | 120.50 |', '| South | 104.75 |'),
    { text: 'The totals are in revenue.md. Two refunded orders were left out.' },
  ],
  draft: readFileSync(samplePath('drafts/csv-group-totals.md'), 'utf8'),
  reason: 'Totals by group come up for any export, and forgetting the status column gives wrong sums.',
}

export const UPDATE_TURN: SampleTurn = {
  title: 'Release notes for 1.4',
  prompt: '/release-notes Write NOTES.md for 1.4 from changes.txt. Always put breaking changes first, with how to migrate.',
  steps: [
    bash('Read the changes', 'cat changes.txt'),
    bash('Find the breaking ones', "grep '!:' changes.txt"),
    write(
      'NOTES.md',
      '# 1.4',
      '',
      '## Breaking',
      '- Pass `--region` where you passed `--zone`.',
      '',
      '## Added',
      '- Export orders as CSV.',
      '',
      '## Fixed',
      '- Totals leave out refunded orders.',
    ),
    { text: 'NOTES.md is written, with the renamed flag first.' },
  ],
  draft: readFileSync(samplePath('drafts/release-notes.md'), 'utf8'),
  reason: 'You asked for breaking changes to always come first, and the skill did not mention them.',
}

/** A few user skills, one of which DSH drops, and a small project with a skill of its own. */
export function writeSamples(home: TestHome): void {
  cpSync(samplePath('skills'), home.userRoot, { recursive: true })
  cpSync(samplePath('workspace'), home.workspace, { recursive: true })
}
