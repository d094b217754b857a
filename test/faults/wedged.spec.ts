import assert from 'node:assert/strict'
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { listRequests } from '../../core/library/activity/requests.ts'
import { readUses } from '../../core/library/activity/uses.ts'
import { readJournal } from '../../core/store/journal/entry.ts'
import { openDesk } from '../../core/store/journal/transaction.ts'
import { listRecords } from '../../core/library/skills/records.ts'
import { sessionRoots } from '../../core/library/skills/roots.ts'
import { acceptCandidate } from '../../core/features/review/accept.ts'
import { listPending } from '../../core/library/candidate.ts'
import { deleteSkill } from '../../core/features/shelves/edit.ts'
import { listDamagedFiles } from '../../core/store/damaged.ts'
import { writeState } from '../../core/store/state-file.ts'
import { recordAgentWrite, revertAgentWrite } from '../../core/features/upkeep/agent-writes.ts'
import { purgeCandidate } from '../../core/features/upkeep/purge.ts'
import { createDesk, draftOf, propose, refusal } from '../support/desk.ts'
import { writeFile, writeSkill } from '../support/home.ts'

describe('state that must not get stuck', () => {
  let home, desk
  beforeEach(() => ({ home, desk } = createDesk()))
  const accept = async (name) => acceptCandidate(desk, (await propose(home, draftOf(name))).id)

  /** Leaves the state as a process does that dies just before it journals a delete. */
  async function dieDeleting(path) {
    const entry = await deleteSkill(desk, path)
    rmSync(join(home.stateDir, 'journal'), { recursive: true })
    writeState(desk, join(home.stateDir, 'intent.json'), { pid: 0, journaled: true, entry })
  }

  it('rolls back the rest of a change where a folder now stands in a file’s place', async () => {
    const path = writeSkill(home.userRoot, 'a')
    const notes = writeFile(join(home.userRoot, 'a', 'notes'), 'notes')
    await dieDeleting(path)
    writeFile(join(notes, 'mine.md'), 'mine')
    await openDesk(desk)
    assert.deepEqual([existsSync(path), existsSync(join(notes, 'mine.md'))], [true, true])
    await accept('b')
  })

  it('sets aside and reports a change that can never be rolled back', async () => {
    await dieDeleting(writeSkill(home.userRoot, 'a'))
    rmSync(join(home.stateDir, 'blobs'), { recursive: true })
    await accept('b')
    assert.match(listDamagedFiles(desk).join(), /intent\.json$/)
  })

  it('takes no notice of what file managers and sync tools leave in its folders', async () => {
    await accept('a')
    const { id } = await propose(home, draftOf('b'))
    copyFileSync(join(home.stateDir, 'pending', `${id}.json`), join(home.stateDir, 'pending', `${id} (conflicted copy).json`))
    for (const area of ['lock', 'pending', 'settled', 'records', 'requests', 'journal', 'blobs', 'uses', 'turns', 'running', 'sessions', 'damaged']) {
      for (const name of ['.DS_Store', '._1234567890.json', '@eaDir/thumb']) writeFile(join(home.stateDir, area, name), '\0')
    }
    mkdirSync(join(home.stateDir, 'sessions', '100%', 'skills'), { recursive: true })
    assert.deepEqual([listPending(desk).length, [...listRecords(desk)].length, listRequests(desk), await readUses(desk), sessionRoots(desk)], [1, 1, [], [], []])
    await acceptCandidate(desk, id)
    await purgeCandidate(desk, id)
    assert.deepEqual([listPending(desk), listDamagedFiles(desk)], [[], []])
  })

  for (const [what, lose] of [
    ['set aside', () => writeFile(join(home.stateDir, 'journal', '00000001.json'), '{')],
    ['deleted', () => rmSync(join(home.stateDir, 'journal'), { recursive: true })],
  ] as const) {
    it(`takes no other change for the agent’s write once its entry is ${what}`, async () => {
      const path = writeSkill(home.projectRoot, 'mine')
      const before = readFileSync(path)
      await recordAgentWrite(desk, writeSkill(home.projectRoot, 'mine', { body: 'Changed.' }), before, 's')
      lose()
      assert.deepEqual([...readJournal(desk)], [])
      assert.equal((await accept('other')).entry.id, what === 'set aside' ? 2 : 1)
      await assert.rejects(revertAgentWrite(desk, path), refusal('not-found'))
    })
  }
})
