import assert from 'node:assert/strict'
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { readActivity } from '../../core/library/activity/activity.ts'
import { readLastRun } from '../../core/library/activity/plugin-status.ts'
import { listRequests } from '../../core/library/activity/requests.ts'
import { readUsage } from '../../core/library/activity/uses.ts'
import { readSavedTurn } from '../../core/features/learning/saved-turns.ts'
import { readJournal } from '../../core/store/journal/entry.ts'
import { openDesk } from '../../core/store/journal/transaction.ts'
import { undo } from '../../core/features/upkeep/undo.ts'
import { readRecord } from '../../core/library/skills/records.ts'
import { sessionRoots } from '../../core/library/skills/roots.ts'
import { scanLibrarySync } from '../../core/library/skills/scan.ts'
import { isSameCode, readSkillCode } from '../../core/library/skills/skill-code.ts'
import { readOptions } from '../../core/library/options/saved-options.ts'
import { acceptCandidate } from '../../core/features/review/accept.ts'
import { listPending, listSettled } from '../../core/library/candidate.ts'
import { readSelection } from '../../core/library/selection/selection.ts'
import { disabledRoots } from '../../core/features/shelves/move.ts'
import { readSessionInfo } from '../../core/library/skills/session-info.ts'
import { listDamagedFiles } from '../../core/store/damaged.ts'
import { readTextBeforeAgent } from '../../core/features/upkeep/agent-writes.ts'
import { readDismissedOverlaps } from '../../core/library/skills/dismissed.ts'
import { cliJson, runCli } from '../support/cli.ts'
import { createDesk, read, snapshot } from '../support/desk.ts'
import { tempDir, writeFile } from '../support/home.ts'
import { projectPath } from '../support/project.ts'

// The fixture is what that release wrote. Never edit it: a new format gets a migration, and a fixture of its own.
describe('a home written by release 0.1.0', () => {
  let home, desk
  const at = (name) => join(home.userRoot, name, 'SKILL.md')
  const namesIn = (roots) => scanLibrarySync(roots).skills.map(({ name }) => name)
  beforeEach(async () => {
    ({ home, desk } = createDesk())
    cpSync(projectPath('test/fixtures/released-homes/0.1.0'), home.dshHome, { recursive: true })
    await openDesk(desk)
  })
  afterEach(() => assert.deepEqual(listDamagedFiles(desk), []))

  it('has its queue, with the saved turn and the waiting request', async () => {
    const [pending] = listPending(desk)
    assert.equal(readSavedTurn(desk, pending.evidence[0].turnId).request, 'Deploy with a retry')
    assert.deepEqual(listRequests(desk).map(({ ask }) => ask), [{ type: 'revise', candidateId: pending.id, instruction: 'Shorter, please' }])
    assert.deepEqual(listSettled(desk).map(({ name, settled }) => `${name} ${settled.reason ?? settled.as}`),
      ['deploy accepted', 'migrate accepted', 'shout accepted', 'private-notes accepted', 'narrow Too narrow'])
    await acceptCandidate(desk, pending.id)
    assert.match(read(at('deploy')), /Third version/)
  })

  it('has its selection, options, shelves, marks, approvals and logs', async () => {
    const { mode, skills } = readSelection(desk)
    assert.deepEqual([mode, skills.map(({ path }) => path)], ['start-only', [at('deploy'), at('migrate')]])
    const { minToolCalls, language } = readOptions(desk).values
    assert.deepEqual([minToolCalls, language], [5, 'Chinese'])
    assert.deepEqual([namesIn(sessionRoots(desk)), namesIn(disabledRoots(desk))], [['private-notes'], ['paused']])
    assert.equal(readSessionInfo(desk, 'session-1').title, '周报')
    const { pinned, loadWhenRelevant, parents } = readRecord(desk, at('migrate'))
    assert.deepEqual([pinned, loadWhenRelevant, parents.map(({ name }) => name)], [true, true, ['dump', 'load']])
    assert.ok(isSameCode(readRecord(desk, at('shout')).approvedCode, readSkillCode(join(home.userRoot, 'shout')).hashes))
    assert.ok(readDismissedOverlaps(desk)(at('migrate'), at('deploy')))
    assert.match(readTextBeforeAgent(desk, at('scratch')), /Steps of scratch/)
    assert.equal((await readUsage(desk)).get(readRecord(desk, at('deploy')).id).count, 1)
    assert.deepEqual([readActivity(desk).map(({ outcome }) => outcome), readLastRun(desk).version], [['drafted'], '0.1.0'])
  })

  it('can have every change undone', async () => {
    for (const { id, action } of [...readJournal(desk)]) if (action !== 'agent-write') await undo(desk, id)
    assert.deepEqual(Object.keys(snapshot(home.userRoot)),
      ['deploy/SKILL.md', 'dump/SKILL.md', 'load/SKILL.md', 'old/SKILL.md', 'old/notes.txt', 'paused/SKILL.md', 'scratch/SKILL.md'])
    assert.match(read(at('deploy')), /Steps of deploy/)
  })
})

describe('a home in which release 0.1.0 imported skills with scripts', () => {
  let home, desk
  const script = (name) => join(home.userRoot, name, 'scripts/run.sh')
  beforeEach(() => {
    ({ home, desk } = createDesk())
    cpSync(projectPath('test/fixtures/released-homes/0.1.0-with-files'), home.dshHome, { recursive: true })
  })
  afterEach(() => assert.deepEqual(listDamagedFiles(desk), []))

  it('shows the files of its pending candidate, and accepts them', async () => {
    const [{ id }] = listPending(desk)
    assert.match((await runCli(home, ['diff', id])).stdout, /^\+Notes\.$[^]*^-echo backup two\n\+echo backup three$/m)
    await cliJson(home, ['accept', id])
    assert.deepEqual([read(script('backup')), readSelection(desk).skills.map(({ name }) => name)], ['echo backup three\n', ['backup']])
  })

  it('undoes each accept with its scripts', async () => {
    await undo(desk)
    assert.equal(read(script('backup')), 'echo backup one\n')
    for (let step = 0; step < 2; step++) await undo(desk)
    assert.deepEqual(snapshot(home.userRoot), {})
  })

  it('restores the text of an earlier version, and keeps the files', async () => {
    await cliJson(home, ['restore', 'backup', '1'])
    assert.deepEqual([read(join(home.userRoot, 'backup/SKILL.md')).includes('twice'), read(script('backup'))], [false, 'echo backup two\n'])
  })

  it('merges a later import with an edit by hand', async () => {
    const source = join(tempDir(), 'deploy')
    cpSync(join(home.userRoot, 'deploy'), source, { recursive: true })
    writeFile(join(source, 'scripts/run.sh'), read(script('deploy')).replace('one', 'two'))
    writeFile(script('deploy'), read(script('deploy')).replace('end', 'mine'))
    await cliJson(home, ['import', source])
    await cliJson(home, ['accept', listPending(desk).find(({ name }) => name === 'deploy')!.id])
    assert.equal(read(script('deploy')), 'echo deploy two\n\necho middle\n\necho mine\n')
  })
})
