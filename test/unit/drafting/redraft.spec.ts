import assert from 'node:assert/strict'
import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import { listRequests } from '../../../core/library/activity/requests.ts'
import { requestDraft, requestEvolution, requestRevision } from '../../../core/features/learning/ask.ts'
import { draftEvolution } from '../../../core/features/learning/evolve.ts'
import { reviseCandidate } from '../../../core/features/learning/revise.ts'
import { describeSourceTurn, expireSavedTurns, readSavedTurn } from '../../../core/features/learning/saved-turns.ts'
import { markSkill } from '../../../core/library/skills/records.ts'
import { requireSkill } from '../../../core/library/skills/skill.ts'
import { acceptCandidate } from '../../../core/features/review/accept.ts'
import { rejectCandidate } from '../../../core/features/review/settle.ts'
import { EXAMPLE_TOOL } from '../../../core/features/tool-skills/drafted-tool.ts'
import { madeUp } from '../../fixtures/secret-forms.ts'
import { taskSkill } from '../../fixtures/task-skills.ts'
import { skillText } from '../../support/home.ts'
import { DraftingDesk } from './desk.ts'

const CSV = taskSkill('sum-csv')
const LOGS = taskSkill('rotate-logs')
const TOKEN = `ghp_${madeUp('redraft', 36)}`
const DAY = 24 * 60 * 60_000

describe('drafts that the person asks for', () => {
  let desk: DraftingDesk
  beforeEach(() => (desk = new DraftingDesk()))
  const install = (...texts: string[]) => texts.map((text) => requireSkill(desk.desk, desk.addSkill(text).path))

  describe('a request', () => {
    it('is masked, and left once however often it is made', async () => {
      const id = await desk.addPending(CSV)
      for (let click = 0; click < 2; click++) await requestRevision(desk.desk, id, `Use ${TOKEN}`)
      assert.deepEqual(listRequests(desk.desk).map(({ ask }) => ask), [{ type: 'revise', candidateId: id, instruction: 'Use [REDACTED]' }])
    })

    it('is refused at once where it could not be served', async () => {
      const id = await desk.addPending(taskSkill('cut-release'))
      const [a, b] = install(CSV, LOGS).map(({ path }) => path) as [string, string]
      await markSkill(desk.desk, b, { pinned: true })
      await assert.rejects(requestDraft(desk.desk, ' '), /not a session id/)
      await assert.rejects(requestRevision(desk.desk, id, ' '), /Say what/)
      await assert.rejects(requestRevision(desk.desk, id, 'x'.repeat(5000)), /limit/)
      await assert.rejects(requestRevision(desk.desk, '../x', 'Shorter'), /no candidate/)
      await assert.rejects(requestEvolution(desk.desk, 'merge', [a, a]), /at least two/)
      await assert.rejects(requestEvolution(desk.desk, 'split', [a, b]), /one skill/)
      await assert.rejects(requestEvolution(desk.desk, 'merge', [a, b]), /pinned/)
      assert.deepEqual(listRequests(desk.desk), [])
    })
  })

  describe('a revision', () => {
    it('starts from the person’s edits, and keeps the tool, the evidence and the earlier text', async () => {
      await desk.draft(`${CSV}=== plugin.js ===\n${EXAMPLE_TOOL}`)
      const first = desk.pending[0]!
      appendFileSync(first.file, `My own line with ${TOKEN}\n`)
      await reviseCandidate(desk.answering(`REASON: Shorter now.\n${CSV}My own line with [REDACTED]\nThe end.`), first.id, 'Shorter')
      assert.match(desk.prompts[1]!.user, /My own line with \[REDACTED-/)
      const [revised, ...others] = desk.pending
      assert.deepEqual([revised!.text, revised!.evidence, revised!.reason, others], [`${CSV}My own line with ${TOKEN}\nThe end.\n`, first.evidence, 'Shorter now.', []])
      assert.equal(readFileSync(revised!.file.replace('SKILL.md', 'plugin.js'), 'utf8'), EXAMPLE_TOOL)
      assert.match(readFileSync(first.file, 'utf8'), /My own line/)
    })

    it('can change the tool alone', async () => {
      await desk.draft(`${CSV}=== plugin.js ===\n${EXAMPLE_TOOL.replace('count_words', 'first_name')}`)
      await reviseCandidate(desk.answering(`${CSV}=== plugin.js ===\n${EXAMPLE_TOOL}`), desk.pending[0]!.id, 'Rename the tool')
      assert.match(desk.prompts[1]!.user, /first_name/)
      assert.equal(readFileSync(desk.pending[0]!.file.replace('SKILL.md', 'plugin.js'), 'utf8'), EXAMPLE_TOOL)
    })

    it('brings a merge up to date with a source that has changed', async () => {
      const skills = install(CSV, LOGS)
      const merged = skillText('chores')
      await draftEvolution(desk.answering(merged), { kind: 'merge', skills })
      appendFileSync(skills[0]!.path, 'A later edit.\n')
      await assert.rejects(acceptCandidate(desk.desk, desk.pending[0]!.id), /Revise/)
      await reviseCandidate(desk.answering(`${merged}A later edit.`), desk.pending[0]!.id, 'Take in the edit')
      assert.match(desk.prompts[1]!.user, /A later edit/)
      await acceptCandidate(desk.desk, desk.pending[0]!.id)
    })

    it('leaves the candidate alone when the model declines or changes nothing', async () => {
      const id = await desk.addPending(CSV)
      for (const [reply, outcome] of [['SKIP: cannot', 'model-skipped'], [CSV, 'nothing-new']]) {
        assert.equal((await reviseCandidate(desk.answering(reply!), id, 'Better')).outcome, outcome)
      }
      assert.deepEqual(desk.pending.map((candidate) => candidate.id), [id])
    })
  })

  describe('an evolution', () => {
    const CASES = [
      ['merge', [CSV, LOGS], skillText('chores'), [false, false]],
      ['split', [CSV], `${skillText('read-csv')}=== SKILL.md ===\n${skillText('add-up')}`, [false]],
      ['replace', [CSV], skillText('sum-table'), [false]],
      ['compose', [CSV, LOGS], skillText('month-end'), [true, true]],
    ] as const
    for (const [kind, texts, reply, remain] of CASES) {
      it(`files a ${kind} from the whole skills, which can be accepted`, async () => {
        const skills = install(...texts)
        await draftEvolution(desk.answering(reply), { kind, skills, instruction: 'Keep it short' })
        for (const part of [...texts, 'Keep it short']) assert.ok(desk.prompts[0]!.user.includes(part))
        assert.equal(desk.pending[0]!.kind, kind)
        const { plan } = await acceptCandidate(desk.desk, desk.pending[0]!.id)
        assert.deepEqual([plan.skills.length, skills.map(({ path }) => existsSync(path))], [kind === 'split' ? 2 : 1, remain])
      })
    }

    it('asks again for a split into one part, and for a composition that would overwrite a part', async () => {
      await assert.rejects(draftEvolution(desk.answering(CSV, CSV), { kind: 'split', skills: install(CSV) }), /two or more/)
      await assert.rejects(draftEvolution(desk.answering(CSV, CSV), { kind: 'compose', skills: install(CSV, LOGS) }), /another name/)
      assert.deepEqual([desk.prompts.length, desk.pending], [4, []])
    })

    it('gives a long skill the room to be written out again', async () => {
      await draftEvolution(desk.answering('SKIP: fine'), { kind: 'replace', skills: install(taskSkill('sum-csv', { extra: 'One more detail.\n'.repeat(2000) })) })
      assert.ok(desk.prompts[0]!.maxTokens > 8000)
    })
  })

  it('keeps a saved turn until 30 days after its candidate is settled', async () => {
    await desk.draft(CSV, { request: 'Sum it' })
    await desk.draft('SKIP: no')
    const { id, evidence: [source] } = desk.pending[0]!
    await expireSavedTurns(desk.desk, Date.now() + 400 * DAY)
    await rejectCandidate(desk.desk, id)
    await expireSavedTurns(desk.desk, Date.now() + 29 * DAY)
    assert.match(describeSourceTurn(desk.desk, source!), /Sum it[^]*command: ls[^]*Done\./)
    await expireSavedTurns(desk.desk, Date.now() + 31 * DAY)
    assert.equal(readSavedTurn(desk.desk, source!.turnId), undefined)
    assert.match(describeSourceTurn(desk.desk, source!), /^Sum it\n\nThe rest of this turn is not kept/)
  })
})
