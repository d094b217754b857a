import assert from 'node:assert/strict'
import { existsSync, readFileSync } from 'node:fs'
import { TRIAL_TURNS } from '../../fixtures/prompt-trial/turns.ts'
import { projectPath } from '../../support/project.ts'
import { DraftingDesk } from './desk.ts'

/** For each turn, the queue afterwards, and what the candidate must and must not say. */
const EXPECTED: [queue: string, has?: RegExp, lacks?: RegExp][] = [
  ['new release-sdk', /sdk-v<version>/, /3\.8\.2|PAY-4471/],
  [''],
  ['new monthly-store-report', /退款要单独一列/, /202610|2026-10/],
  [''],
  ['update deploy-staging', /make migrate/, /REDACTED/],
  [''],
  ['new sync-translations'],
  [''],
  ['new regenerate-api-client', /client-retry\.patch/, /502|jq/],
  ['new setup-local-dev', /SEED_TOKEN/, /devfix|ghp_|REDACTED/],
  ['promote sync-translations'],
  ['update restart-service', /handover ledger[^]*## users/],
  ['new validate-bin-code', /validate_bin_code/, /2291|registerTool/],
]

describe('model-written replies to the drafting prompt', () => {
  TRIAL_TURNS.forEach((turn, index) => {
    const [queue, has = /^/, lacks = /(?!)/] = EXPECTED[index]!
    it(`${turn.title}: ${queue || 'nothing'}`, async () => {
      const desk = new DraftingDesk()
      await desk.playTrial(turn, readFileSync(projectPath(`test/fixtures/prompt-trial/${String(index + 1).padStart(2, '0')}.model-written.txt`), 'utf8'))
      assert.equal(desk.pending.map(({ kind, name }) => `${kind} ${name}`).join(), queue)
      for (const { text, file, evidence } of desk.pending) {
        assert.match(text, has)
        assert.doesNotMatch(text, lacks)
        assert.equal(evidence.at(-1)?.sessionId, 'session-a')
        assert.equal(existsSync(file.replace('SKILL.md', 'plugin.js')), turn.title.includes('deterministic'))
      }
    })
  })
})
