import assert from 'node:assert/strict'
import { appendFileSync, existsSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { prepareTurn } from '../../../core/features/learning/prepare-turn.ts'
import { reviseCandidate } from '../../../core/features/learning/revise.ts'
import { acceptCandidate } from '../../../core/features/review/accept.ts'
import { planAccept } from '../../../core/features/review/plan.ts'
import { findRisks } from '../../../core/features/review/risks.ts'
import { rejectCandidate, restoreCandidate } from '../../../core/features/review/settle.ts'
import { read, snapshot } from '../../support/desk.ts'
import { skillText, tempDir, writeFile } from '../../support/home.ts'
import { DraftingDesk, rawTurn } from './desk.ts'

const FLUSH = skillText('fix-cache', { body: 'Flush the price cache.' })
const BUMP = skillText('fix-cache', { body: 'Never flush. Bump the generation on all shards.' })
const call = (input, result = '', tool = 'bash') => ({ tool, arguments: input, result, failed: false })

describe('learning from a conversation', () => {
  let rig: DraftingDesk
  beforeEach(() => (rig = new DraftingDesk()))
  const texts = () => rig.pending.map(({ text }) => text)

  describe('a correction', () => {
    beforeEach(() => rig.draft(FLUSH))

    it('replaces the pending draft, which the model has read in full', async () => {
      await rig.draft(BUMP)
      assert.deepEqual([texts(), rig.pending[0].evidence.length, rig.prompts[1].user.includes(FLUSH.trim())], [[BUMP], 2, true])
    })

    it('replaces it under another name', async () => {
      const renamed = skillText('bump-generation', { body: 'Bump it.' })
      await rig.draft(`REPLACES: fix-cache\nREASON: Flushing was wrong.\n${renamed}`)
      assert.deepEqual(texts(), [renamed])
    })

    it('withdraws it, but only from its own session, and it can be restored', async () => {
      const [{ id }] = rig.pending
      await rig.draft('WITHDRAW: fix-cache\nREASON: Wrong.', { sessionId: 'session-b' })
      assert.deepEqual(texts(), [FLUSH])
      assert.equal((await rig.draft('WITHDRAW: fix-cache\nREASON: Wrong.')).outcome, 'withdrawn')
      assert.deepEqual(texts(), [])
      await restoreCandidate(rig.desk, id)
      assert.deepEqual(texts(), [FLUSH])
    })

    it('marks a draft that the person has edited, and leaves the edit', async () => {
      appendFileSync(rig.pending[0].file, 'Mine.\n')
      await rig.draft(`REASON: Flushing overloads the database.\n${BUMP}`, { request: 'No, never flush' })
      const [risk] = findRisks(rig.desk, planAccept(rig.desk, rig.pending[0]))
      assert.deepEqual([texts(), risk.code], [[`${FLUSH}Mine.\n`], 'overruled'])
      assert.match(risk.message, /never flush.*overloads/)
    })

    it('is filed if a rejection asked for it, while the rejected text stays out', async () => {
      await rejectCandidate(rig.desk, rig.pending[0].id, 'It must cover the shards')
      assert.equal((await rig.draft(FLUSH.replace('Flush the', 'Flush our'))).outcome, 'rejected-before')
      assert.equal((await rig.draft(BUMP)).outcome, 'drafted')
    })
  })

  describe('files', () => {
    const HELPER = '#!/usr/bin/env node\nconsole.log(`a\\tb`,  1)\n\n// end\n'
    const WAYS = {
      'a here-document': [call({ command: `mkdir out; cat > out/check.js <<'E'\n${HELPER}E\nnode out/check.js` })],
      'write and edit': [call({ file_path: 'out/check.js', content: HELPER.replace('1', '0') }, '', 'write'), call({ file_path: 'out/check.js', old_string: '0', new_string: '1' }, '', 'edit')],
    }
    for (const [way, steps] of Object.entries(WAYS)) {
      it(`carries a helper that was made by ${way} byte for byte`, async () => {
        await rig.draft(`${FLUSH}=== scripts/check.js ===\nCOPY: out/check.js\n`, { steps })
        const helper = join(dirname(rig.pending[0].file), 'scripts/check.js')
        assert.deepEqual([read(helper), statSync(helper).mode & 0o100], [HELPER, 0o100])
      })
    }

    it('changes the reference that the turn read, and no file that it did not', async () => {
      const skill = rig.addSkill(FLUSH)
      const folder = dirname(skill.path)
      writeFile(join(folder, 'references/hosts.md'), 'Use eu-1.\r\n')
      writeFile(join(folder, 'references/unread.md'), 'Unread.\n')
      const reply = (path) => `REASON: It moved.\nEDIT: fix-cache\n=== references/${path} ===\nUse eu-2.\n`
      await rig.draft([reply('unread.md'), reply('hosts.md')], { loaded: [skill], steps: [call({ command: `cat ${folder}/references/hosts.md` })] })
      assert.deepEqual(['Use eu-1.', 'Unread.'].map((text) => rig.prompts[0].user.includes(text)), [true, false])
      await acceptCandidate(rig.desk, rig.pending[0].id)
      assert.deepEqual(snapshot(folder), { 'SKILL.md': FLUSH, 'references/hosts.md': 'Use eu-2.\r\n', 'references/unread.md': 'Unread.\n' })
    })

    it('lets a revision add a file', async () => {
      await rig.draft(`${FLUSH}=== notes.md ===\nKept.\n`)
      await reviseCandidate(rig.answering(`${FLUSH}=== scripts/run.sh ===\n\`\`\`sh\necho run\n\`\`\`\nDone!`), rig.pending[0].id, 'Add a script')
      assert.deepEqual(snapshot(dirname(rig.pending[0].file)), { 'SKILL.md': FLUSH, 'notes.md': 'Kept.\n', 'scripts/run.sh': 'echo run\n' })
    })

    it('keeps a line in the skill’s own code that looks like a file’s', async () => {
      const text = skillText('sums', { body: 'It prints:\n\n```\n=== sums.txt ===\n42\n```\n\nCheck it.' })
      await rig.draft(text)
      assert.deepEqual(texts(), [text])
    })
  })

  for (const junk of ['\nLet me know if you want changes!', '\n---\n\nI hope this helps.', 'REASON: It recurs.', '<|im_end|>', '<｜end▁of▁sentence｜>', '```']) {
    it(`strips ${JSON.stringify(junk)} after a skill`, async () => {
      await rig.draft(FLUSH + junk)
      assert.deepEqual(texts(), [FLUSH])
    })
  }
  for (const junk of [`\n${skillText('second')}`, '```sh\nflush --all', '=== ../out.sh ===\necho', '=== .env ===\nA=1', '=== a.sh ===\nCOPY: /etc/hosts']) {
    it(`sends back a skill with ${JSON.stringify(junk.slice(0, 24))} after it`, async () => {
      await rig.draft([FLUSH + junk, BUMP])
      assert.deepEqual(texts(), [BUMP])
    })
  }

  it('accepts a project’s lesson into that project, and keeps two projects’ drafts of one name apart', async () => {
    const projects = [rig.home.workspace, tempDir()]
    for (const [index, cwd] of projects.entries()) await rig.draft(`SHELF: project\n${[FLUSH, BUMP][index]}`, { cwd, sessionId: `session-${index}` })
    for (const { id } of rig.pending) await acceptCandidate(rig.desk, id)
    assert.deepEqual([...projects.map((cwd) => read(join(cwd, '.dsh/skills/fix-cache/SKILL.md'))), existsSync(rig.home.userRoot)], [FLUSH, BUMP, false])
  })

  it('cuts nothing while there is room, and keeps the error in the middle of a log that must be cut', () => {
    const log = (lines) => Array.from({ length: lines }, (_, index) => (index === lines / 2 ? 'not ok - rounds tax\n  expected: 12' : 'ok - handles an error')).join('\n')
    const outputOf = (lines) => prepareTurn(rawTurn({ steps: [call({ command: 'test' }, log(lines))] }), []).steps[0].output
    assert.equal(outputOf(1000), log(1000))
    assert.match(outputOf(20_000), /characters cut[^]*not ok - rounds tax\n {2}expected: 12[^]*characters cut/)
  })
})
