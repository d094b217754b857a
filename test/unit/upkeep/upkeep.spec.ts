import assert from 'node:assert/strict'
import { existsSync, readFileSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { logActivity } from '../../../core/library/activity/log-activity.ts'
import { recordUse } from '../../../core/library/activity/uses.ts'
import { markSkill, readRecord } from '../../../core/library/skills/records.ts'
import { listRoots } from '../../../core/library/skills/roots.ts'
import { loadedSkills, scanLibrarySync } from '../../../core/library/skills/scan.ts'
import { rejectCandidate } from '../../../core/features/review/settle.ts'
import { readTextBeforeAgent, recordAgentWrite, revertAgentWrite } from '../../../core/features/upkeep/agent-writes.ts'
import { dismissOverlap } from '../../../core/library/skills/dismissed.ts'
import { reviewLibrary } from '../../../core/features/upkeep/review-library.ts'
import { suggestEvolutions } from '../../../core/features/learning/suggestions.ts'
import { baseAt, createDesk, draftOf, propose, read } from '../../support/desk.ts'
import { skillText, writeFile, writeSkill } from '../../support/home.ts'
import { renameSkill } from '../../../core/features/shelves/rename.ts'

const SUMS = { description: 'Total the numeric columns of a CSV file.', body: 'Read the CSV header, sum each numeric column, print the totals.' }

describe('upkeep', () => {
  let home, desk
  beforeEach(() => ({ home, desk } = createDesk()))
  const library = () => scanLibrarySync(listRoots(desk))

  it('reverts what the agent wrote to the text before its first write, or to nothing', async () => {
    const path = writeSkill(home.projectRoot, 'deploy')
    for (const body of ['First.', 'Second.']) {
      const before = readFileSync(path)
      await recordAgentWrite(desk, writeSkill(home.projectRoot, 'deploy', { body }), before, 's')
    }
    assert.equal(readTextBeforeAgent(desk, path), skillText('deploy'))
    await revertAgentWrite(desk, path)
    assert.deepEqual([read(path), readRecord(desk, path).unreviewedSince], [skillText('deploy'), undefined])
    const created = writeSkill(home.projectRoot, 'junk')
    await recordAgentWrite(desk, created, undefined, 's')
    await revertAgentWrite(desk, created)
    assert.equal(existsSync(created), false)
  })

  it('takes the mark off once the agent has put the reviewed text back', async () => {
    const path = writeSkill(home.projectRoot, 'deploy')
    const marks = []
    for (const body of ['First.', 'Second.', 'First.', undefined]) {
      const before = readFileSync(path)
      await recordAgentWrite(desk, writeSkill(home.projectRoot, 'deploy', { body }), before, 's')
      marks.push(readRecord(desk, path).unreviewedSince)
    }
    assert.deepEqual(marks, [1, 1, 1, undefined])
  })

  it('lists broken, overlapping, costly and unused skills, but not what is dismissed, pinned or in use', async () => {
    writeFile(join(home.userRoot, 'broken.md'), 'no front matter')
    const twins = ['sum-csv', 'csv-totals'].map((name) => writeSkill(home.userRoot, name, SUMS))
    writeSkill(home.userRoot, 'manual', { description: 'Explains turbines.', body: 'Inspect the turbine blade. '.repeat(3000) })
    const [, pinned, used] = ['poetry', 'chess', 'baking'].map((name) => {
      const path = writeSkill(home.userRoot, name, { description: name, body: name })
      utimesSync(path, new Date(0), new Date(0))
      return path
    })
    await markSkill(desk, pinned, { pinned: true })
    recordUse(desk, { skillId: readRecord(desk, used).id, how: 'loaded', sessionId: 's' })
    const found = async () => (await reviewLibrary(desk, library())).map(({ kind, skill }) => `${kind} ${skill.name}`)
    assert.deepEqual(await found(), ['broken broken', 'overlapping csv-totals', 'costly manual', 'unused poetry'])
    await dismissOverlap(desk, twins[0], twins[1])
    await renameSkill(desk, twins[0], 'csv-sums')
    assert.deepEqual(await found(), ['broken broken', 'costly manual', 'unused poetry'])
  })

  describe('suggested evolutions', () => {
    let turns = 0
    const use = (paths, task, how = 'loaded') => {
      const at = { sessionId: `s${++turns}`, turn: 1 }
      logActivity(desk, { outcome: 'loaded', task, ...at })
      for (const path of paths) recordUse(desk, { skillId: readRecord(desk, path).id, how, ...at })
    }
    const suggested = async () => (await suggestEvolutions(desk, loadedSkills(library()))).map(({ kind, skills }) => [kind, ...skills.map(({ name }) => name)])

    it('merges near-copies once both are in use, and never asks twice', async () => {
      const twins = ['csv-totals', 'sum-csv'].map((name) => writeSkill(home.userRoot, name, SUMS))
      for (let count = 0; count < 3; count++) use([twins[0]], 'Total this file')
      assert.deepEqual(await suggested(), [])
      use([twins[1]], 'Total that file')
      assert.deepEqual(await suggested(), [['merge', 'csv-totals', 'sum-csv']])
      await rejectCandidate(desk, (await propose(home, draftOf('csv', { kind: 'merge', sources: twins.map(baseAt) }))).id)
      assert.deepEqual(await suggested(), [])
    })

    it('composes skills that keep being loaded together, but not those injected together', async () => {
      const pair = ['changelog', 'tagging'].map((name) => writeSkill(home.userRoot, name, { description: name, body: name }))
      for (let count = 0; count < 3; count++) use(pair, 'Release', 'injected')
      assert.deepEqual(await suggested(), [])
      for (let count = 0; count < 3; count++) use(pair, 'Release')
      assert.deepEqual(await suggested(), [['compose', 'changelog', 'tagging']])
    })

    it('splits a skill that serves unrelated tasks', async () => {
      const path = writeSkill(home.userRoot, 'chores')
      for (const task of ['Rotate the logs', 'Zip old logs', 'Logs are too big', 'Send an invoice', 'Invoice for March']) use([path], task)
      assert.deepEqual(await suggested(), [])
      use([path], 'Resend both invoices')
      assert.deepEqual(await suggested(), [['split', 'chores']])
    })
  })
})
